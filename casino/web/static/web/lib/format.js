// Times, shares and lists in the reader's language. Amounts are in money.js, and the words of the game in terms.js.

import { locale } from "./language.js";

export function percent(/** @type {number} */ fraction, digits = 2) {
  return new Intl.NumberFormat(locale(), { style: "percent", minimumFractionDigits: digits }).format(fraction);
}

export const number = (/** @type {number} */ value) => value.toLocaleString(locale());

/** The date and time in the reader's own time zone. */
export const when = (/** @type {string | number} */ time) =>
  new Date(time).toLocaleString(locale(), { dateStyle: "medium", timeStyle: "short" });

/**
 * Such as "3 days".
 *
 * @param {number} count
 * @param {"second" | "minute" | "hour" | "day" | "week" | "month" | "year"} unit
 * @param {"long" | "short" | "narrow"} unitDisplay
 */
export function timeSpan(count, unit, unitDisplay = "long") {
  return new Intl.NumberFormat(locale(), { style: "unit", unit, unitDisplay }).format(count);
}

/**
 * In hours and whole minutes.
 *
 * @param {number} seconds
 * @param {"long" | "short" | "narrow"} display
 */
export function duration(seconds, display = "long") {
  const minutes = Math.floor(seconds / 60);
  const hours = minutes >= 60 ? `${timeSpan(Math.floor(minutes / 60), "hour", display)} ` : "";
  return hours + timeSpan(minutes % 60, "minute", display);
}

/** "a, b or c" */
export const either = (/** @type {string[]} */ items) =>
  new Intl.ListFormat(locale(), { type: "disjunction" }).format(items);

/** "a, b and c" */
export const allOf = (/** @type {string[]} */ items) => new Intl.ListFormat(locale()).format(items);

/** The last resort for a name from the API that no catalogue has: `two_pair` becomes "Two pair". */
export const words = (/** @type {string} */ name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
