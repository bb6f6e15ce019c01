// Starts the Rust behind the welcome, popup and options pages.
import init, { start } from "../popup.js";

init().then(start);
