//! The only code that calls the chrome.* APIs.
