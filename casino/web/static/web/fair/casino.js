// What the casino wrote into this page about itself. A saved copy keeps it as it was on that day.

import { setExponent } from "../lib/money.js";

export const isServed = location.protocol.startsWith("http");

const { keys = [], chain = null, exponents = {} } = JSON.parse(document.getElementById("casino")?.textContent ?? "{}");

/** @type {import("../verifier/verify.js").Trusted} */
export const trusted = { keys, chain, current: isServed };

const known = new Map([["FUN", 2], ...Object.entries(exponents)]);

/** A proof does not say how many decimals its currency has, so this page may not know. */
export const knowsCurrency = (/** @type {string} */ currency) => known.has(currency);

/** Amounts are shown with this currency's decimals until the next call, or in minor units if those are unknown. */
export const showAmountsIn = (/** @type {string} */ currency) => setExponent(known.get(currency) ?? 0);
