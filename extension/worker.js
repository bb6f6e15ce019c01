// Starts the engine. Chrome only delivers events to listeners that were added before the worker's
// first await, so this adds them all and holds events until the WASM is ready.
import init, { on_event as onEvent, start } from "./engine.js";

const events = {
  "alarms.onAlarm": chrome.alarms.onAlarm,
  "debugger.onDetach": chrome.debugger.onDetach,
  "debugger.onEvent": chrome.debugger.onEvent,
  "runtime.onInstalled": chrome.runtime.onInstalled,
  "runtime.onStartup": chrome.runtime.onStartup,
  "tabs.onActivated": chrome.tabs.onActivated,
  "tabs.onRemoved": chrome.tabs.onRemoved,
  "tabs.onReplaced": chrome.tabs.onReplaced,
  "webNavigation.onCreatedNavigationTarget": chrome.webNavigation.onCreatedNavigationTarget,
  "windows.onFocusChanged": chrome.windows.onFocusChanged,
};

/** @type {[string, unknown[]][] | undefined} */
let held = [];

for (const [name, event] of Object.entries(events)) {
  event.addListener((/** @type {unknown[]} */ ...args) => {
    if (held) held.push([name, args]);
    else onEvent(name, args);
  });
}

init()
  .then(start)
  .then(() => {
    const early = held ?? [];
    held = undefined;
    for (const [name, args] of early) onEvent(name, args);
  });
