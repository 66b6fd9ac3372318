// The reader's language, and the catalogues that hold every text in it.

import { recall, remember } from "./storage.js";

export const LANGUAGES = { en: "English", es: "Español", de: "Deutsch" };

/** @typedef {keyof typeof LANGUAGES} Language */
/** @typedef {string | { one: string, other: string }} Message Plural forms are chosen by the value `count`. */

/** Sends `change`. */
export const languageEvents = new EventTarget();

/** The locale that the operator launched with, if any, and then the browser's. @returns {string[]} */
const browserTags = () => [recall("locale"), ...(globalThis.navigator?.languages ?? [])].filter(Boolean);
const languageOf = (/** @type {string} */ tag) => tag.split("-")[0].toLowerCase();

/** @returns {Language} */
function firstOffered(/** @type {unknown[]} */ codes) {
  return /** @type {Language} */ (codes.find((code) => Object.hasOwn(LANGUAGES, String(code))) ?? "en");
}

let current = firstOffered([recall("language"), ...browserTags().map(languageOf)]);

/** The player's choice, or else the browser's, or else English. */
export const language = () => current;

/** The tag for `Intl`: the language, with the browser's region if it names one, as in `de-CH`. */
export const locale = () => browserTags().find((tag) => languageOf(tag) === current) ?? current;

/** @param {string} code */
export function chooseLanguage(code) {
  current = firstOffered([code, current]);
  remember("language", current);
  languageEvents.dispatchEvent(new Event("change"));
}

/**
 * Makes the function that words one screen's messages. Call it while drawing, since the language can change.
 *
 * - `t(key, values)` gives a string, with each `{name}` filled in.
 * - `t.parts(key, values)` gives children for `h`, so a value may be an element.
 * - `t.optional(key, values)` is for a key that comes from the API. It gives undefined if there is no such message.
 *
 * @template {string} Key
 * @param {{ en: Record<Key, Message> } & Record<Language, Record<NoInfer<Key>, Message>>} messages
 */
export function catalogue(messages) {
  /** @type {(key: Key, values?: Record<string, any>) => any[]} */
  const parts = (key, values = {}) => {
    const message = messages[current][key];
    const text =
      typeof message === "string"
        ? message
        : (message[new Intl.PluralRules(current).select(values.count)] ?? message.other);
    return text.split(/\{(\w+)\}/).map((piece, index) => (index % 2 ? values[piece] : piece));
  };
  /** @type {(key: Key, values?: Record<string, unknown>) => string} */
  const t = (key, values) => parts(key, values).join("");
  /** @type {(key: string, values?: Record<string, unknown>) => string | undefined} */
  const optional = (key, values) => (Object.hasOwn(messages.en, key) ? t(/** @type {Key} */ (key), values) : undefined);
  return Object.assign(t, { parts, optional, messages });
}
