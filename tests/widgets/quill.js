// A rich-text editor with a model of its own.
import Quill from "quill";
import "quill/dist/quill.snow.css";

document.querySelector("main").innerHTML = `<h1>Message</h1><div id="editor"><p>First draft</p></div>`;
const quill = new Quill("#editor", { theme: "snow", placeholder: "Write here" });

window.editor = quill;
window.state = () => ({ text: quill.getText(), contents: quill.getContents().ops });
