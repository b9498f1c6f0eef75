// Building the page. Strings become text nodes, so a name is never read as HTML.

import { atEnd } from "./scope.js";

export const byId = (id) => document.getElementById(id);

/** Looks up ids in one page or dialog only, so late work cannot reach the copy that replaced it. */
export const partsOf = (root) => (id) => root.querySelector(`#${id}`);

export const copyOf = (name) => document.importNode(byId(`${name}-template`).content.firstElementChild, true);

/** An element from `tag.class.class`, its properties and its children. Empty children are left out. */
export function h(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const { style, ...rest } = properties;
  const element = Object.assign(document.createElement(tag), rest);
  element.classList.add(...classes);
  Object.assign(element.style, style);
  fill(element, ...children);
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat().filter(Boolean));
}

/** Fill an element for as long as a scope lasts. */
export function fillDuring(signal, element, ...children) {
  signal.throwIfAborted();
  fill(element, ...children);
  atEnd(signal, () => fill(element));
}

export const reveal = (element) => element.scrollIntoView({ block: "nearest" });

/** A name keeps its own direction of writing. */
export const bdi = (name) => h("bdi", {}, name);

export const note = (title, ...body) => h("p.note", {}, h("strong", {}, title), ...body);

export function counted(count, one, many = `${one}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

/** An image that shows a blob once it comes, and becomes a crossed-out tile if it cannot be shown. */
export function image(blob, alt = "") {
  const element = h("img", { alt });
  Promise.resolve(blob)
    .then(async (data) => {
      element.src = URL.createObjectURL(data);
      await element.decode().finally(() => URL.revokeObjectURL(element.src));
    })
    .catch(() => (element.src = "static/console/no-picture.svg"));
  return element;
}
