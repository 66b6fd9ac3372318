// Building and updating the page. Strings only ever become text nodes, so no data is parsed as HTML.

// A child that is left out keeps its place, so that its siblings are not rebuilt when it comes and goes.
function nodesOf(children) {
  return children.flat(Infinity).map((child) => {
    if (child instanceof Node) return child;
    return document.createTextNode(child === null || child === undefined || child === false ? "" : child);
  });
}

/**
 * `h("p.note", {id: "a", onclick}, "text", child)`. The attributes are optional.
 *
 * @param {string} selector
 * @param {...any} children
 */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  const { class: more, ...attributes } = children[0]?.constructor === Object ? children.shift() : {};
  const className = [...classes, more].flat().filter(Boolean).join(" ");
  if (className) element.className = className;
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (name.startsWith("aria-") && typeof value === "boolean") element.setAttribute(name, String(value));
    else if (value !== false && value !== null && value !== undefined)
      element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...nodesOf(children));
  return element;
}

const HANDLERS = ["onclick", "onsubmit", "onchange", "oninput", "onkeydown"];

function update(old, fresh) {
  if (old.nodeName !== fresh.nodeName || old.dataset?.key !== fresh.dataset?.key) return old.replaceWith(fresh);
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  for (const name of old.getAttributeNames()) {
    const openedByReader = name === "open";
    if (!fresh.hasAttribute(name) && !openedByReader) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (name !== "open" && old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  for (const handler of HANDLERS) old[handler] = fresh[handler];
  patch(old, ...fresh.childNodes);
}

/** Changes only what differs, which keeps the focus and what has been typed. A new `data-key` replaces its element. */
export function patch(parent, ...children) {
  const [before, after] = [[...parent.childNodes], nodesOf(children)];
  after.forEach((node, index) => (before[index] ? update(before[index], node) : parent.append(node)));
  before.slice(after.length).forEach((node) => node.remove());
}

/** An element that the page's template has. */
export const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** A submit handler that gets the form's values by name. */
export function withValues(handle) {
  return (event) => {
    event.preventDefault();
    handle(Object.fromEntries(new FormData(event.target)), event.target);
  };
}
