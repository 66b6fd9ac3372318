// The check of a proof's rule set: a built-in game must be the published one, and any other must be a possible game.

import { labelText, oddsText } from "../lib/terms.js";
import { t } from "../text/proof-checks.js";
import { BOARD_SIZE } from "./betting.js";
import { compare, insist, same } from "./check.js";
import { CATEGORIES } from "./poker.js";
import { PUBLISHED } from "./published.js";

// The lines of a paytable, for each judge that has others than the categories.
const LINES = {
  bad_beat: CATEGORIES.filter((category) => category !== "royal_flush"),
  flop_hand: [...CATEGORIES, "pair_of_aces"],
  hole_bonus: ["aa_vs_aa", "aa", "ak_suited", "aq_aj_suited", "ak", "kk_qq_jj", "aq_aj", "low_pair"],
  hole_pocket: ["red_aces", "aa", "ace_face_suited", "ace_face", "pair"],
};

const LINE_LABELS = new Map([
  ["pair_of_aces", "Pair of aces"],
  ["aa_vs_aa", "AA against the dealer's AA"],
  ["aa", "AA"],
  ["ak_suited", "AK suited"],
  ["aq_aj_suited", "AQ or AJ suited"],
  ["ak", "AK"],
  ["kk_qq_jj", "KK, QQ or JJ"],
  ["aq_aj", "AQ or AJ"],
  ["low_pair", "22 to TT"],
  ["red_aces", "A♥ A♦"],
  ["ace_face_suited", "AK, AQ or AJ suited"],
  ["ace_face", "AK, AQ or AJ"],
]);

export const allDifferent = (values) => new Set(values).size === values.length;
export const rising = (numbers) => numbers.every((number, index) => index === 0 || numbers[index - 1] < number);

export const isBuiltIn = (rules) => PUBLISHED.has(rules.slug);
export const betLabel = (rules, name) => labelText(rules.bets.find((bet) => bet.name === name) ?? { label: name });
export const lineName = (line) => labelText({ label: LINE_LABELS.get(line) ?? line });

function checkPublished(rules, published) {
  for (const [bet, lines] of Object.entries(published.paytables)) {
    const stated = new Map(Object.entries(rules.paytables[bet] ?? {}));
    for (const [line, odds] of Object.entries(lines)) {
      const what = t("what.odds", { bet: betLabel(published, bet), line: lineName(line) });
      compare(what, stated.get(line), odds, oddsText);
    }
  }
  insist(same(rules, published), "rules.not_published", { game: published.name });
}

function checkPossible({ bets, streets, paytables, blind_spot_raises: blindRaises }) {
  const named = (kind) => bets.filter((bet) => bet.kind === kind).map((bet) => bet.name);
  const judged = ({ kind, judge }) => (kind === "side" ? judge : !judge || (kind !== "raise" && judge === "best_hand"));
  const priced = ([name, lines]) => {
    const judge = bets.find((bet) => bet.name === name)?.judge;
    return judge && Object.keys(lines).every((line) => (LINES[judge] ?? CATEGORIES).includes(line));
  };
  insist(allDifferent(bets.map((bet) => bet.name)) && same(named("ante"), ["ante"]), "rules.bets");
  insist(bets.every(judged) && Object.entries(paytables).every(priced), "rules.paytables");
  const inOrder = rising(streets.map((street) => BOARD_SIZE[street.name]));
  const raisable = streets.every((street) => named("raise").includes(street.bet) && allDifferent(street.raises));
  insist(inOrder && raisable && allDifferent(blindRaises), "rules.streets");
}

export function checkRules({ ruleset }) {
  if (isBuiltIn(ruleset)) checkPublished(ruleset, PUBLISHED.get(ruleset.slug));
  else checkPossible(ruleset);
  return isBuiltIn(ruleset) ? t("rules.published", { game: ruleset.name }) : t("rules.own");
}
