// Nothing outside the browser can start a worker that Chrome has stopped. Connecting to it does.
function connect() {
  chrome.runtime.connect({ name: "reviver" }).onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    setTimeout(connect, 50);
  });
}

connect();
