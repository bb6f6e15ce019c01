// The worker's first script. Chrome keeps a worker's scripts across a restart, even when an upgrade
// has replaced the files, and old scripts do not fit a new module. A reload reads them again.
import "./worker.js";

// The build writes the same version here as in the manifest.
if (chrome.runtime.getManifest().version !== "$BUILD") chrome.runtime.reload();
