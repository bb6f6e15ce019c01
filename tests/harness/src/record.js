{
  // Taken now, because some pages overwrite built-ins.
  const { XMLHttpRequest, navigator } = window;
  const { stringify } = JSON;
  window.record = (entry) => {
    const text = typeof entry === "string" ? entry : stringify(entry);
    try {
      const request = new XMLHttpRequest();
      request.open("POST", "/__record", false);
      request.send(text);
    } catch {
      navigator.sendBeacon("/__record", text);
    }
  };
}
