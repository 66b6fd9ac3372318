// What a rule set means for the player. Nothing in the client knows a game by name.

import { api } from "../lib/api.js";
import { categoryName, labelText, rankName, ranksName } from "../lib/terms.js";
import { t } from "../text/rules.js";

/** @type {Map<string, RuleSet>} */
const loaded = new Map();

/**
 * A rule set never changes once it is solved, so it is then read only once.
 *
 * @returns {Promise<RuleSet>}
 */
export async function rulesOf(/** @type {string} */ slug) {
  const known = loaded.get(slug);
  const rules = known?.figures ? known : await api.get(`/rulesets/${slug}`);
  loaded.set(slug, rules);
  return rules;
}

export const sum = (/** @type {number[]} */ amounts) => amounts.reduce((total, amount) => total + amount, 0);

/** The spot for which the reader decides. */
export const ownSeat = (/** @type {Hand | null | undefined} */ hand) =>
  hand?.seats.find((seat) => seat.you && !seat.blind);

export const hasFolded = (/** @type {{ decisions?: Decision[] }} */ { decisions = [] }) =>
  decisions.some((decision) => decision.action === "fold");

/** @type {(rules: RuleSet, name: string) => string} */
export const labelOf = (rules, name) => labelText(rules.bets.find((bet) => bet.name === name) ?? { label: name });

/** The bet on which a spot that is played blind raises in advance. */
export const blindRaiseBet = (/** @type {RuleSet} */ { streets }) => streets[streets.length - 1].bet;

/** Over the reader's spots and bank. */
export function ownNet(/** @type {Hand} */ hand) {
  const spots = hand.seats.filter((seat) => seat.you).map((seat) => seat.result?.net ?? 0);
  return sum(spots) + (hand.bank?.you ? (hand.bank.net ?? 0) : 0);
}

export function qualifierText(/** @type {RuleSet} */ { qualifier }) {
  if (!qualifier) return t("qualifier.none");
  const { category, rank } = qualifier;
  if (category === "pair")
    return rank === "2" ? t("qualifier.pair") : t("qualifier.pairOf", { ranks: ranksName(rank) });
  return t("qualifier.other", { hand: categoryName(category) + (rank === "2" ? "" : ` (${rankName(rank)})`) });
}

export function gameSummary(/** @type {RuleSet} */ rules) {
  const { streets } = rules;
  const most = Math.max(...streets.flatMap((street) => street.raises));
  let play = t("summary.byStreet");
  if (streets.length === 1) play = t(`summary.oneDecision.${streets[0].otherwise}`, { most });
  else if (streets.every((street) => street.bet === streets[0].bet)) play = t("summary.oneRaise", { most });
  return `${play} ${rules.player_banked ? t("summary.playersBank") : qualifierText(rules)}.`;
}

/**
 * The Ante, the bets that match it, and the side bets.
 *
 * @type {(rules: RuleSet, bets: Bets) => Bets}
 */
export function withMatching(rules, bets) {
  const matching = rules.bets.filter((bet) => bet.kind === "matching" && bets.ante);
  return { ...bets, ...Object.fromEntries(matching.map((bet) => [bet.name, bets.ante])) };
}

/** @type {(rules: RuleSet, bets: Bets) => number} */
export const stakeOf = (rules, bets) => sum(Object.values(withMatching(rules, bets)));

/** @type {(bet: Bet, stake: number) => number} */
function topWin(bet, stake) {
  const prices = [bet.pays ?? "0:1", ...bet.lines.map((line) => line.odds)].map((odds) => odds.split(":").map(Number));
  return Math.max(...prices.map(([won, risked]) => Math.floor((stake * won) / risked)));
}

/**
 * The most that a spot can win, with every bet at its top odds. `capped` is the part that a Max Payout covers.
 *
 * @param {RuleSet} rules
 * @param {Table} table
 * @param {Bets} bets
 */
export function topPayout(rules, table, bets, raiseAntes = rules.max_raise_antes) {
  const stakes = withMatching(rules, bets);
  const wins = (...kinds) =>
    sum(rules.bets.filter((bet) => kinds.includes(bet.kind)).map((bet) => topWin(bet, stakes[bet.name] ?? 0)));
  const raises = rules.bets.filter((bet) => bet.kind === "raise");
  const raise = Math.max(0, ...raises.map((bet) => topWin(bet, raiseAntes * (bets.ante ?? 0))));
  const [main, side] = [wins("ante", "matching") + raise, wins("side")];
  return table.max_payout_covers === "all" ? { capped: main + side, uncapped: 0 } : { capped: main, uncapped: side };
}
