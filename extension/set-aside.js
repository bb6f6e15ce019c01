// Takes out the frames for which Chrome keeps the debugger from a tab: another extension's, such as
// a password manager's menu, and those that launch another program. It runs when the probe cannot.
{
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) {
      const shadow = element instanceof HTMLElement && chrome.dom.openOrClosedShadowRoot(element);
      if (shadow) roots.push(shadow);
      const source = element instanceof HTMLIFrameElement ? element.src : "";
      if (!/^$|^(https?|about|blob|data|file|javascript):/.test(source)) element.remove();
    }
  }
  // Attaching replays focus events, which would open the menu again. The engine's next
  // message ends this.
  const hush = new AbortController();
  const options = { capture: true, signal: hush.signal };
  for (const type of ["focus", "focusin", "blur", "focusout"]) {
    addEventListener(type, (event) => event.stopImmediatePropagation(), options);
  }
  chrome.runtime.onMessage.addListener(function unhush() {
    hush.abort();
    chrome.runtime.onMessage.removeListener(unhush);
  });
}
