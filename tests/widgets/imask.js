// Fields that rewrite what is typed into them.
import IMask from "imask";

const masks = {
  phone: { mask: "(000) 000-0000" },
  date: { mask: Date, lazy: false },
  amount: { mask: Number, thousandsSeparator: ",", radix: ".", scale: 2 },
};

document.querySelector("main").innerHTML = `
  <p><label>Phone <input id="phone"></label></p>
  <p><label>Date <input id="date"></label></p>
  <p><label>Amount <input id="amount"></label></p>`;
const fields = Object.entries(masks).map(([id, mask]) => [id, IMask(document.getElementById(id), mask)]);

window.state = () =>
  Object.fromEntries(fields.map(([id, field]) => [id, { shown: field.value, bare: field.unmaskedValue }]));
