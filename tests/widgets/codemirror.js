// A code editor that indents, closes brackets, and draws only the lines in view.
import { javascript } from "@codemirror/lang-javascript";
import { EditorView, basicSetup } from "codemirror";

const view = new EditorView({
  parent: document.querySelector("main"),
  doc: "function greet() {\n  return 1;\n}",
  extensions: [
    basicSetup,
    javascript(),
    EditorView.contentAttributes.of({ "aria-label": "Code" }),
    EditorView.theme({ "&": { height: "300px" } }),
  ],
});

window.editor = view;
window.state = () => ({ text: view.state.doc.toString() });
