// What the casino wrote into this page about itself. A saved copy keeps it as it was on that day.

import { setExponent } from "../lib/money.js";

export const isServed = location.protocol.startsWith("http");

const { keys = [], chain = null, exponents = {} } = JSON.parse(document.getElementById("casino")?.textContent ?? "{}");

/** @type {import("../verifier/verify.js").Trusted} */
export const trusted = { keys, chain, current: isServed };

/** Amounts are shown with this currency's decimals until the next call. */
export const showAmountsIn = (currency) => setExponent(Object.hasOwn(exponents, currency) ? exponents[currency] : 2);
