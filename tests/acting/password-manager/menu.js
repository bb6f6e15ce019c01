// Shows a frame of its own, inside a closed shadow root: at load, and whenever a field is focused.
function showMenu() {
  const host = document.createElement("div");
  const frame = document.createElement("iframe");
  frame.src = chrome.runtime.getURL("menu.html");
  frame.style.cssText = "position: fixed; bottom: 0";
  host.attachShadow({ mode: "closed" }).append(frame);
  document.body.append(host);
}

showMenu();
document.addEventListener("focusin", (event) => event.target.matches("input") && showMenu());
