// Saved pages have no scripts, so every page gets the same few working controls, above all else.
{
  const panel = document.createElement("div");
  panel.style.cssText = "position: fixed; top: 0; left: 0; z-index: 2147483647; background: white";
  panel.innerHTML = `
    <button id="bench-button">Bench button</button>
    <input id="bench-field" aria-label="Bench field">
    <a id="bench-mark" href="#">Mark</a>
    <p id="bench-result">Not pressed</p>`;
  document.body.prepend(panel);
  let presses = 0;
  panel.querySelector("button").addEventListener("click", (event) => {
    if (event.isTrusted) panel.querySelector("p").textContent = `Pressed ${++presses} times`;
  });
}
