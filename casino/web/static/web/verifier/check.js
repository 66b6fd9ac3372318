// How one check of a proof ends.

import { t } from "../text/proof-checks.js";

/** @typedef {keyof typeof t.messages.en} Key */
/**
 * @typedef {object} Check
 * @property {string} name
 * @property {"passed" | "failed" | "waiting" | "unchecked"} state `waiting` is for the reveal of the server seed,
 *   and `unchecked` for what this browser cannot check.
 * @property {string} detail In the reader's language.
 */

/** Something in a proof that cannot be true. */
export class Untrue extends Error {}
export class NotYet extends Error {}
export class CannotCheck extends Error {}

/** @type {(holds: unknown, otherwise: Key, values?: Record<string, unknown>) => void} */
export const insist = (holds, otherwise, values) => {
  if (!holds) throw new Untrue(t(otherwise, values));
};

/** JSON with sorted keys and no spaces, which is what a digest is taken of. */
export function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const names = Object.keys(value).sort();
  return `{${names.map((name) => `${JSON.stringify(name)}:${canonical(value[name])}`).join(",")}}`;
}

export const same = (a, b) => canonical(a ?? null) === canonical(b ?? null);

/**
 * Insists that the proof states what is due.
 *
 * @param {string} what
 * @param {(value: any) => string} show Words either value for the reader.
 */
export function compare(what, stated, due, show = String) {
  if (same(stated, due)) return;
  const worded = (value) => (value === null || value === undefined ? t("nothing") : show(value).slice(0, 150));
  throw new Untrue(t("differs", { what, stated: worded(stated), due: worded(due) }));
}

/** @type {(name: string, check: () => string | Promise<string>) => Promise<Check>} */
export const run = async (name, check) => {
  try {
    return { name, state: "passed", detail: await check() };
  } catch (error) {
    if (error instanceof Untrue) return { name, state: "failed", detail: error.message };
    if (error instanceof NotYet) return { name, state: "waiting", detail: error.message };
    if (error instanceof CannotCheck) return { name, state: "unchecked", detail: error.message };
    throw error;
  }
};
