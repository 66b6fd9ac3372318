// Amounts as people read and type them. An amount is a whole number of the currency's smallest unit until it is text.

import { locale } from "./language.js";

const MINUS = "−";

let ownExponent = 2;

/** Sets how many decimals the player's currency has. Each function here also takes another currency's. */
export function setExponent(/** @type {number} */ exponent) {
  ownExponent = exponent;
}

/** How many of the smallest unit make one whole unit: 100 for a currency with cents. */
export const wholeUnit = (exponent = ownExponent) => 10 ** exponent;

/** @type {(amount: number, exponent: number, options?: Intl.NumberFormatOptions) => string} */
function format(amount, exponent, options) {
  const formatter = new Intl.NumberFormat(locale(), { minimumFractionDigits: exponent, ...options });
  // Intl reads a string as an exact decimal, where a division could round.
  return formatter.format(/** @type {`${number}`} */ (`${amount}e-${exponent}`)).replace("-", MINUS);
}

/** @typedef {(amount: number, exponent?: number) => string} MoneyFormat */

/** @type {MoneyFormat} */
export const money = (amount, exponent = ownExponent) => format(amount, exponent);

/** With a plus sign for a gain. @type {MoneyFormat} */
export const signedMoney = (amount, exponent = ownExponent) => format(amount, exponent, { signDisplay: "exceptZero" });

/** Without the decimals of a whole amount, or with over three of them, without the last zeros. @type {MoneyFormat} */
export const shortMoney = (amount, exponent = ownExponent) =>
  exponent > 3
    ? format(amount, exponent, { minimumFractionDigits: 0, maximumFractionDigits: exponent })
    : format(amount, exponent, { trailingZeroDisplay: "stripIfInteger" });

/** As short as it can be, with a plus sign for a gain. @type {MoneyFormat} */
export const shortSignedMoney = (amount, exponent = ownExponent) =>
  (amount > 0 ? "+" : "") + shortMoney(amount, exponent);

export const moneyRange = (/** @type {{ min: number, max: number }} */ { min, max }) =>
  `${shortMoney(min)}–${shortMoney(max)}`;

/**
 * Reads an amount written as the reader's language writes it, or gives null.
 * A thousands separator must stand before three digits, so in English "1,50" is never read as 150.
 *
 * @param {string} text
 */
export function parseMoney(text, exponent = ownExponent) {
  const point = new Intl.NumberFormat(locale()).format(0.5).includes(",") ? "," : ".";
  const separator = `[${point === "," ? "." : ","}\\s'’]`;
  const whole = `\\d*|[1-9]\\d{0,2}(?:${separator}\\d{2,3})*${separator}\\d{3}`;
  const [, units = "", decimals = ""] = new RegExp(`^(${whole})(?:[${point}](\\d*))?$`).exec(text.trim()) ?? [];
  if (!(units || decimals) || decimals.length > exponent) return null;
  const amount = Number(units.replace(/\D/g, "") + decimals.padEnd(exponent, "0"));
  return Number.isSafeInteger(amount) ? amount : null;
}
