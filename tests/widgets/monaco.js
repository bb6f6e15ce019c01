// A code editor whose focused element is only a proxy for its text.
import * as monaco from "monaco-editor/editor";
import "monaco-editor/features/register.all";
import "monaco-editor/languages/definitions/python/register";

window.MonacoEnvironment = {
  getWorker: () => new Worker("/widgets/monaco-worker.js", { type: "module" }),
};

const main = document.querySelector("main");
main.style.height = "300px";
const editor = monaco.editor.create(main, {
  value: "def greet():\n    return 1",
  language: "python",
  ariaLabel: "Code",
});
editor.render(true);

window.editor = editor;
window.state = () => ({ text: editor.getValue() });
