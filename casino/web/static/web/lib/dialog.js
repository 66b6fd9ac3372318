import { byId, h } from "./dom.js";

const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));

export const dialogIsOpen = () => dialog.open;
export const closeDialog = () => dialog.close();

/**
 * Asks a question, and resolves to whether the answer was `yes`. Escape answers `no`.
 *
 * @param {string} title
 * @param {unknown} content
 * @param {{ no: string, yes: string }} labels
 * @returns {Promise<boolean>}
 */
export function ask(title, content, { no, yes }) {
  const answer = (selector, label, value) => h(selector, { type: "button", onclick: () => dialog.close(value) }, label);
  const answers = h("div.buttons", answer("button", no, "no"), answer("button.danger", yes, "yes"));
  dialog.replaceChildren(h("div.panel", h("h2", { id: "dialog-title" }, title), content, answers));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "yes");
  });
}
