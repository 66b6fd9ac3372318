// A new password: its field, and what the server's validators say about it.

import { t } from "../text/account.js";
import { api, Problem } from "./api.js";
import { h } from "./dom.js";
import { field, refuse } from "./widgets.js";

const TYPING_PAUSE_MS = 400;
const SHORTEST = 8;

const weaknessText = (/** @type {string[]} */ codes) =>
  codes.map((code) => t.optional(`weak.${code}`) ?? t("weak.other")).join(" ");

/** A field for a new password, which warns of a weak one once the typing pauses. */
export class NewPassword {
  /** @type {string[]} */
  weaknesses = [];
  #timer = 0;

  constructor(/** @type {() => void} */ draw) {
    this.draw = draw;
  }

  /** @type {(input: HTMLInputElement, username?: string) => void} */
  checkSoon(input, username) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => input.isConnected && this.#check(input, username), TYPING_PAUSE_MS);
  }

  async #check(input, username) {
    const password = input.value;
    const body = { password, username: username?.trim() || null };
    const answer = password && (await api.post("/password/check", body, { retry: false, token: null }));
    if (input.value !== password) return;
    this.weaknesses = answer ? answer.weaknesses : [];
    this.draw();
  }

  /** @type {(label: string, attributes: object) => HTMLElement} */
  view(label, attributes) {
    const input = { type: "password", required: true, autocomplete: "new-password", minlength: SHORTEST };
    return h(
      "div",
      field(label, { ...input, ...attributes }, t("passwordHint", { count: SHORTEST })),
      h("p.weakness", { role: "status" }, weaknessText(this.weaknesses)),
    );
  }
}

/** The field in which a new password is typed a second time. */
export const repeatField = () =>
  field(t("again"), { name: "again", type: "password", required: true, autocomplete: "new-password" });

/** Runs `send` if the form's two new passwords agree, and words a refusal of either password. */
export async function sendNewPassword({ new_password: password, again }, send) {
  if (password !== again) refuse(t("differ"));
  try {
    await send(password);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    if (error.values.weaknesses) refuse(`${t("weak.refused")} ${weaknessText(error.values.weaknesses)}`);
    if (error.errors.old_password) refuse(t("wrongPassword"));
    throw error;
  }
}
