// Runs in the page's own world. These calls open something outside the page, which DevTools can
// neither see nor close, so each first asks the probe. Unless that objects, they work as ever.
(() => {
  /**
   * @param {any} owner
   * @param {string} name
   * @param {string} kind
   */
  const watch = (owner, name, kind) => {
    owner[name] = new Proxy(owner[name], {
      apply(original, self, args) {
        const asking = new CustomEvent("tabwire:prompt", { detail: kind, cancelable: true });
        // A file input's picker is a file chooser, which DevTools does intercept.
        const mayOpen = self?.type === "file" || dispatchEvent(asking);
        return mayOpen ? Reflect.apply(original, self, args) : undefined;
      },
    });
  };
  watch(window, "print", "print");
  watch(HTMLInputElement.prototype, "showPicker", "picker");
  watch(HTMLSelectElement.prototype, "showPicker", "picker");
  watch(Geolocation.prototype, "getCurrentPosition", "geolocation");
  watch(Geolocation.prototype, "watchPosition", "geolocation");
})();
