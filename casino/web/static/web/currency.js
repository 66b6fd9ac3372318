// Which currency the amounts on the screen are in, and how many decimals it has.

import { api } from "./lib/api.js";
import { setExponent } from "./lib/money.js";

export const PLAY_MONEY = "FUN";

/** @type {Map<string, number>} */
const exponents = new Map([[PLAY_MONEY, 2]]);

/** Reads the list of currencies if this one is new to the page. */
export async function learnCurrency(/** @type {string} */ code) {
  if (exponents.has(code)) return;
  const { results } = await api.get("/currencies?limit=1000", { token: null });
  for (const each of results) exponents.set(each.code, each.exponent);
}

/** Amounts are shown and read in this currency until the next call. Call `learnCurrency` first. */
export const showAmountsIn = (/** @type {string} */ code) => setExponent(exponents.get(code) ?? 2);
