// What a rule set means for the player. Nothing in the client knows a game by name.

import { api } from "../lib/api.js";
import { words } from "../lib/format.js";
import { rankName } from "../lib/terms.js";

const loaded = new Map();

export async function rulesOf(slug) {
  if (!loaded.get(slug)?.figures) loaded.set(slug, await api.get(`/rulesets/${slug}`));
  return loaded.get(slug);
}

export const sum = (amounts) => amounts.reduce((total, amount) => total + amount, 0);
export const ownSeat = (hand) => hand?.seats.find((seat) => seat.you && !seat.blind);
export const multipleOf = (action) => Number(/\d+/.exec(action)?.[0] ?? 0);
export const labelOf = (rules, name) => rules.bets.find((bet) => bet.name === name).label;
export const either = (items) => new Intl.ListFormat("en", { type: "disjunction" }).format(items);

/** Over the reader's spots and bank. */
export function ownNet(hand) {
  const spots = hand.seats.filter((seat) => seat.you).map((seat) => seat.result?.net ?? 0);
  return sum(spots) + (hand.bank?.you ? (hand.bank.net ?? 0) : 0);
}

export function qualifierText({ qualifier }) {
  if (!qualifier) return "The dealer always plays";
  const category = words(qualifier.category).toLowerCase();
  const least = qualifier.rank === "2" ? category : `${category} of ${rankName(qualifier.rank)}s`;
  return `The dealer qualifies with a ${least} or better`;
}

export function gameSummary(rules) {
  const { streets } = rules;
  const most = Math.max(...streets.flatMap((street) => street.raises));
  let play = "Raise street by street.";
  if (streets.length === 1) play = `One decision: bet ${most}× or ${streets[0].otherwise}.`;
  else if (streets.every((street) => street.bet === streets[0].bet))
    play = `Raise once: the earlier, the more, up to ${most}×.`;
  return `${play} ${rules.player_banked ? "Players take turns to bank" : qualifierText(rules)}.`;
}

/** The Ante, the bets that match it, and the side bets. */
export function withMatching(rules, bets) {
  const matching = rules.bets.filter((bet) => bet.kind === "matching" && bets.ante);
  return { ...bets, ...Object.fromEntries(matching.map((bet) => [bet.name, bets.ante])) };
}

function topWin(bet, stake) {
  const prices = [bet.pays, ...bet.lines.map((line) => line.odds)].filter(Boolean).map((odds) => odds.split(":"));
  return Math.max(0, ...prices.map(([won, risked]) => Math.floor((stake * won) / risked)));
}

/** The most that a spot can win, with every bet at its top odds. `main` is the part that a Max Payout caps. */
export function topPayout(rules, bets, raiseAntes = rules.max_raise_antes) {
  const stakes = withMatching(rules, bets);
  const wins = (...kinds) =>
    sum(rules.bets.filter((bet) => kinds.includes(bet.kind)).map((bet) => topWin(bet, stakes[bet.name] ?? 0)));
  const raise = rules.bets.find((bet) => bet.kind === "raise");
  return { main: wins("ante", "matching") + topWin(raise, raiseAntes * (bets.ante ?? 0)), side: wins("side") };
}
