// Two lists to put in order: one by HTML5 drag and drop, and one by pointer events.
import Sortable from "sortablejs";

function list(id, names, options) {
  const element = document.createElement("ul");
  element.id = id;
  element.innerHTML = names.map((name) => `<li data-id="${name}">${name}</li>`).join("");
  document.querySelector("main").append(element);
  return Sortable.create(element, { animation: 150, ...options });
}

document.querySelector("main").innerHTML =
  "<style>li { width: 200px; padding: 12px; border: 1px solid; cursor: grab }</style>";
const html5 = list("html5", ["Apple", "Mango", "Plum"], {});
const pointer = list("pointer", ["Lagos", "Lima", "Oslo"], { forceFallback: true });

window.state = () => ({ html5: html5.toArray(), pointer: pointer.toArray() });
