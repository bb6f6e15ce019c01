// What the commands work on, beside the controls that every page gets.
document.getElementById("bench-field").insertAdjacentHTML(
  "afterend",
  `<input type=checkbox id=box><input type=file id=file>
   <select id=size><option>Small<option>Large</select>
   <a id=export href=/commands/export download>Export</a>
   <b id=card draggable=true>Card</b> <b id=tray>Tray</b>`,
);
document.body.insertAdjacentHTML("beforeend", "<p id=end style='margin-top: 5000px'>The end");
document.getElementById("tray").addEventListener("dragover", (event) => event.preventDefault());
for (const type of ["click", "dblclick", "mouseover", "mouseup", "wheel", "keydown", "keyup", "focusin", "change", "drop"]) {
  addEventListener(type, () => (window.seen[type] = (window.seen[type] ?? 0) + 1));
}
