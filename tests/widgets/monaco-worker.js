// Not a page: the worker that monaco.js starts.
import "monaco-editor/editor/editor.worker";
