// Web components, with their controls inside open shadow roots.
import "@shoelace-style/shoelace/dist/themes/light.css";
import "@shoelace-style/shoelace/dist/components/button/button.js";
import "@shoelace-style/shoelace/dist/components/checkbox/checkbox.js";
import "@shoelace-style/shoelace/dist/components/details/details.js";
import "@shoelace-style/shoelace/dist/components/dialog/dialog.js";
import "@shoelace-style/shoelace/dist/components/input/input.js";
import "@shoelace-style/shoelace/dist/components/option/option.js";
import "@shoelace-style/shoelace/dist/components/radio/radio.js";
import "@shoelace-style/shoelace/dist/components/radio-group/radio-group.js";
import "@shoelace-style/shoelace/dist/components/range/range.js";
import "@shoelace-style/shoelace/dist/components/select/select.js";
import "@shoelace-style/shoelace/dist/components/switch/switch.js";
import "@shoelace-style/shoelace/dist/components/tab/tab.js";
import "@shoelace-style/shoelace/dist/components/tab-group/tab-group.js";
import "@shoelace-style/shoelace/dist/components/tab-panel/tab-panel.js";
import "@shoelace-style/shoelace/dist/components/textarea/textarea.js";

const main = document.querySelector("main");
main.innerHTML = `
  <h1>Order</h1>
  <sl-input id="name" label="Name" help-text="As on the parcel"></sl-input>
  <sl-textarea id="note" label="Note" rows="2"></sl-textarea>
  <sl-select id="fruit" label="Fruit" placeholder="Choose one">
    <sl-option value="apple">Apple</sl-option>
    <sl-option value="mango">Mango</sl-option>
    <sl-option value="plum">Plum</sl-option>
  </sl-select>
  <sl-radio-group id="size" label="Size" value="small">
    <sl-radio value="small">Small</sl-radio>
    <sl-radio value="large">Large</sl-radio>
  </sl-radio-group>
  <sl-checkbox id="gift">Gift wrap</sl-checkbox>
  <sl-switch id="express">Express</sl-switch>
  <sl-range id="amount" label="Amount" min="1" max="10" value="3"></sl-range>
  <sl-tab-group>
    <sl-tab slot="nav" panel="delivery">Delivery</sl-tab>
    <sl-tab slot="nav" panel="returns">Returns</sl-tab>
    <sl-tab-panel name="delivery">It takes two days.</sl-tab-panel>
    <sl-tab-panel name="returns">Returns are free.</sl-tab-panel>
  </sl-tab-group>
  <sl-details summary="Terms">Fruit is sold as seen.</sl-details>
  <sl-button id="review">Review</sl-button>
  <sl-dialog id="dialog" label="Review the order">
    Is it all correct?
    <sl-button id="confirm" slot="footer" variant="primary">Confirm</sl-button>
  </sl-dialog>`;

const element = (id) => document.getElementById(id);
let confirmed = 0;
element("review").addEventListener("click", () => element("dialog").show());
element("confirm").addEventListener("click", () => {
  confirmed += 1;
  element("dialog").hide();
});

await Promise.all([...main.querySelectorAll("*")].map((node) => node.updateComplete));
window.state = () => ({
  name: element("name").value,
  note: element("note").value,
  fruit: element("fruit").value,
  size: element("size").value,
  gift: element("gift").checked,
  express: element("express").checked,
  amount: element("amount").value,
  confirmed,
});
