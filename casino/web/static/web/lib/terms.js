// The API's names for the parts of a game, in the reader's language.

import { t } from "../text/terms.js";
import { number, words } from "./format.js";

const nameIn = (/** @type {string} */ group) => (/** @type {string} */ name) =>
  t.optional(`${group}.${name}`) ?? words(name);

export const categoryName = nameIn("category");
export const streetName = nameIn("street");
export const outcomeName = nameIn("outcome");
export const rankName = nameIn("rank");
/** In the plural, as in "a pair of Kings". */
export const ranksName = (/** @type {string} */ rank) => t.optional(`ranks.${rank}`) ?? rank;

/** How many Antes an action such as `bet_4x` costs. */
export const multipleOf = (/** @type {string} */ action) => Number(/\d+/.exec(action)?.[0] ?? 0);

export function actionName(/** @type {string} */ action) {
  return multipleOf(action) ? t("action.bet", { multiple: multipleOf(action) }) : nameIn("action")(action);
}

/** "3:2" as "3 to 2". */
export function oddsText(/** @type {string} */ odds) {
  const [won, staked] = odds.split(":").map((side) => number(Number(side)));
  return t("odds", { won, staked });
}

/** The label of a rule set's bet or paytable line. One that has no translation, such as an operator's own, stays. */
export function labelText(/** @type {{ label: string }} */ { label }) {
  const category = `category.${label.toLowerCase().replaceAll(" ", "_")}`;
  return t.optional(`label.${label}`) ?? t.optional(category) ?? label;
}
