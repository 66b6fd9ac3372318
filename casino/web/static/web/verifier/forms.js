// Building blocks that describe the form of a JSON document.
// A form takes a value and its path. It returns the value as it is to be checked, or throws if it does not fit.

import { either } from "../lib/format.js";
import { t } from "../text/proof-form.js";

export class NotAProof extends Error {}

/** @type {(key: keyof typeof t.messages.en, values?: Record<string, unknown>) => never} */
export const notAProof = (key, values) => {
  throw new NotAProof(t(key, values));
};

/** @param {keyof typeof t.messages.en} expected */
export function form(expected, fits, values = () => ({})) {
  return (value, path) => (fits(value) ? value : notAProof("must_be", { path, expected: t(expected, values()) }));
}

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const inside = (path, name) => (path ? `${path}.` : "") + String(name).slice(0, 40);
const object = form("object", isObject);

export const text = form("text", (value) => typeof value === "string" && !/\p{Cs}/u.test(value));
export const flag = form("flag", (value) => typeof value === "boolean");
export const integer = form("integer", Number.isSafeInteger);
export const matching = (expected, pattern) => form(expected, (v) => typeof v === "string" && pattern.test(v));
export const orNull = (check) => (value, path) => (value === null ? null : check(value, path));

export function oneOf(...choices) {
  const named = () => ({ choices: either(choices.map(String)) });
  return form("choice", (value) => choices.includes(value), named);
}

export function between(least, most = Number.MAX_SAFE_INTEGER) {
  const fits = (value) => Number.isInteger(value) && least <= value && value <= most;
  return form("range", fits, () => ({ least, most }));
}

export function list(check, least, most) {
  const fits = (value) => Array.isArray(value) && least <= value.length && value.length <= most;
  const sized = form("list", fits, () => ({ least, most }));
  return (value, path) => sized(value, path).map((item, index) => check(item, inside(path, index)));
}

/** An object with any names. */
export function named(check) {
  const entry = (path, [name, item]) => [name, check(item, inside(path, name))];
  return (value, path) => Object.fromEntries(Object.entries(object(value, path)).map((each) => entry(path, each)));
}

/**
 * An object with these fields and no other.
 *
 * @param {Record<string, Function>} checks
 * @param {{ filled?: object, omitted?: object }} defaults Of the fields that may be left out. A proof's digest covers
 *   a `filled` one with its default, and an `omitted` one only where it has another value.
 */
export function fields(checks, { filled = {}, omitted = {} } = {}) {
  return (value, path) => {
    const given = { ...filled, ...omitted, ...object(value, path) };
    const read = Object.entries(checks).map(([name, check]) => {
      if (!Object.hasOwn(given, name)) notAProof("missing", { path: inside(path, name) });
      return [name, check(given[name], inside(path, name))];
    });
    const unknown = Object.keys(given).find((name) => !Object.hasOwn(checks, name));
    if (unknown !== undefined) notAProof("unknown", { path: inside(path, unknown) });
    return Object.fromEntries(read.filter(([name, item]) => item !== omitted[name]));
  };
}

const TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.(\d{1,9}))?(Z|[+-]\d\d:[0-5]\d)$/i;

/** Any way to write an instant, returned as the server writes it: in UTC, with six decimals or none. */
export function time(value, path) {
  const [, day, clock, decimals = "", zone] = TIME.exec(matching("time", TIME)(value, path)) ?? [];
  const instant = new Date(`${day}T${clock}${zone.toUpperCase()}`);
  // Date takes 30 February and 24:00 as the day after.
  const exists = new Date(`${day}T${clock}Z`).toJSON()?.startsWith(`${day}T${clock}`) && instant.toJSON();
  form("time", () => exists)(value, path);
  const microseconds = decimals.padEnd(6, "0").slice(0, 6);
  return `${instant.toJSON().slice(0, 19)}${Number(microseconds) ? `.${microseconds}` : ""}Z`;
}
