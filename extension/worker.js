// Starts the engine, and starts it again if it crashes. Chrome only delivers events to listeners
// that were added before the worker's first await, so this adds them all and holds events until
// the WASM is ready.
import init, { __wbg_reset_state as reset, on_event as onEvent, start } from "./engine.js";

const events = {
  "alarms.onAlarm": chrome.alarms.onAlarm,
  "debugger.onDetach": chrome.debugger.onDetach,
  "debugger.onEvent": chrome.debugger.onEvent,
  "notifications.onClicked": chrome.notifications.onClicked,
  "runtime.onConnect": chrome.runtime.onConnect,
  "runtime.onInstalled": chrome.runtime.onInstalled,
  "runtime.onMessage": chrome.runtime.onMessage,
  "runtime.onStartup": chrome.runtime.onStartup,
  "storage.local.onChanged": chrome.storage.local.onChanged,
  "tabs.onActivated": chrome.tabs.onActivated,
  "tabs.onRemoved": chrome.tabs.onRemoved,
  "tabs.onReplaced": chrome.tabs.onReplaced,
  "tabs.onUpdated": chrome.tabs.onUpdated,
  "webNavigation.onCreatedNavigationTarget": chrome.webNavigation.onCreatedNavigationTarget,
  "windows.onFocusChanged": chrome.windows.onFocusChanged,
};

/** @type {[string, unknown[]][] | undefined} */
let held = [];
/** @type {string | undefined} */
let panic;

// What the engine leaves here outlives it.
Object.assign(globalThis, {
  openPorts: new Set(),
  notePanic: (/** @type {string} */ place) => (panic = place),
});

/**
 * @param {string} name
 * @param {unknown[]} args
 */
function deliver(name, args) {
  try {
    if (held) held.push([name, args]);
    else onEvent(name, args);
  } catch (error) {
    // Chrome would swallow it.
    reportError(error);
  }
}

/** @param {string} [crash] What ended the last engine. */
async function run(crash) {
  try {
    await start(crash);
  } catch (error) {
    // Chrome can refuse a call while it starts, and this has the engine try again.
    return reportError(error);
  }
  const early = held ?? [];
  held = undefined;
  for (const [name, args] of early) deliver(name, args);
}

for (const [name, event] of Object.entries(events)) {
  event.addListener((/** @type {unknown[]} */ ...args) => {
    deliver(name, args);
    // This tells Chrome that a message's answer will come later.
    return name === "runtime.onMessage" || undefined;
  });
}

// A trap or an exception that passes through the engine leaves its memory in no known state.
addEventListener("error", ({ message }) => {
  // The last engine's timers are still due, and wasm-bindgen refuses to run them.
  if (message.includes("previous WASM instance")) return;
  const crash = panic ?? message;
  // One that crashes as it starts must not spin.
  const pause = held ? 1000 : 0;
  [held, panic] = [[], undefined];
  reset();
  setTimeout(() => run(crash), pause);
});

init().then(() => run());
