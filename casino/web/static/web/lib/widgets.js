// Pieces that several screens share.

import { t } from "../text/frame.js";
import { Problem } from "./api.js";
import { h } from "./dom.js";
import { chooseLanguage, LANGUAGES, language } from "./language.js";
import { signedMoney } from "./money.js";

export const panel = (title, ...content) => h("section.panel", { "aria-label": title }, h("h2", title), content);
export const alertLine = (message) => h("p.alert", { role: "alert" }, message);
export const netAmount = (/** @type {number} */ amount) =>
  h("span.net", { class: [amount > 0 && "up", amount < 0 && "down"] }, signedMoney(amount));

export function field(label, attributes, hint) {
  return h("label.field", h("span", label), h("input", attributes), hint && h("small", hint));
}

export function facts(pairs) {
  return h(
    "dl.facts",
    pairs.filter(Boolean).map(([name, value]) => h("div", h("dt", name), h("dd", value))),
  );
}

/** A column is a heading, or a heading and its cells' class. */
export function grid(columns, rows) {
  const described = columns.map((column) => [column].flat());
  return h(
    "table.grid",
    h(
      "thead",
      h(
        "tr",
        described.map(([title, kind]) => h("th", { scope: "col", class: kind }, title)),
      ),
    ),
    h(
      "tbody",
      rows.map((cells) =>
        h(
          "tr",
          cells.map((cell, index) => h("td", { class: described[index][1] }, cell)),
        ),
      ),
    ),
  );
}

/** Runs what the player asks for, one thing at a time, and holds on to the refusal if there is one. */
export class Requests {
  busy = false;
  /** @type {Problem | null} */
  problem = null;

  constructor(draw) {
    this.draw = draw;
  }

  async run(work) {
    if (this.busy) return;
    Object.assign(this, { busy: true, problem: null });
    this.draw();
    try {
      await work();
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      this.problem = error;
    } finally {
      this.busy = false;
      this.draw();
    }
  }

  /** Not `disabled` while busy, which would drop the keyboard's focus. */
  button(selector, label, work, attributes) {
    // The next button may appear under the pointer between the halves of a double click.
    const onclick = (event) => event.detail > 1 || this.run(work);
    return h(selector, { type: "button", "aria-disabled": this.busy, onclick, ...attributes }, label);
  }

  alert() {
    return alertLine(this.problem?.message);
  }
}

/** @type {(message: string) => never} */
export function refuse(message) {
  throw new Problem({ code: "invalid" }, message);
}

export function languagePicker() {
  const option = ([code, name]) => h("option", { value: code, lang: code, selected: code === language() }, name);
  return h(
    "select.language",
    { "aria-label": t("language"), onchange: ({ target }) => chooseLanguage(target.value) },
    Object.entries(LANGUAGES).map(option),
  );
}
