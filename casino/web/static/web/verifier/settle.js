// What every bet returns. Amounts are whole cents, and are worked in BigInt so that none is rounded by accident.

import { bestHand, JUDGES, reaches } from "./poker.js";

// biome-ignore lint/complexity/useMathMinMax: Math.min refuses a BigInt.
const smaller = (a, b) => (a < b ? a : b);
const total = (amounts) => amounts.reduce((sum, amount) => sum + amount, 0n);

/** The bet's odds and paytable line for this hand, or null if it pays nothing. */
function price(rules, bet, cards) {
  const paytable = Object.hasOwn(rules.paytables, bet.name) ? rules.paytables[bet.name] : {};
  const line = bet.judge && JUDGES[bet.judge](cards).find((name) => Object.hasOwn(paytable, name));
  const odds = line ? paytable[line] : bet.pays;
  return odds ? { odds, line: line || null } : null;
}

/** The outcome, and the reason for it. Like a `cut`, a reason is worded by `why.…` in text/fair-steps.js. */
function verdict(bet, paid, { folded, lead, qualifies }) {
  if (folded && (bet.kind !== "side" || bet.on_fold === "lose")) return ["lose", "folded"];
  if (bet.judge === "bad_beat" && lead === 0) return ["lose", "tie"];
  if (bet.kind === "side") return paid ? ["win", "on_paytable"] : ["lose", "off_paytable"];
  const winning = (why) => (paid ? ["win", why] : ["push", `${why}_unpaid`]);
  if (!qualifies && bet.unqualified === "push") return ["push", "unqualified"];
  if (!qualifies && bet.unqualified === "win") return winning("unqualified");
  if (lead === 0) return ["push", "tie"];
  return lead > 0 ? winning("higher") : ["lose", "lower"];
}

/** Each bet's `gain` is what the player wins, or if negative loses, before any cap or bank. */
function playSpot(rules, spot, { board, dealer, dealerHand, qualifies }) {
  const hand = bestHand([...spot.hole, ...board]);
  const showdown = { folded: spot.folded, lead: hand.strength - dealerHand.strength, qualifies };
  const bets = rules.bets
    .filter((bet) => spot.stakes.has(bet.name))
    .map((bet) => {
      const stake = BigInt(spot.stakes.get(bet.name));
      const paid = price(rules, bet, { hole: spot.hole, board, dealer });
      const [outcome, why] = verdict(bet, paid, showdown);
      if (outcome !== "win" || !paid) return { bet, stake, outcome, why, gain: outcome === "lose" ? -stake : 0n };
      const [won, risked] = paid.odds.split(":").map(BigInt);
      return { bet, stake, outcome, why, ...paid, gain: (stake * won) / risked };
    });
  return { ...spot, hand, bets };
}

/** The cap pays the raises as they were made, the Ante, the Blind, and then any side bets in the rules' order. */
function applyCap(spot, cap, covers) {
  const placed = [...spot.stakes.keys()];
  const wins = (kind) => spot.bets.filter(({ bet, outcome }) => bet.kind === kind && outcome === "win");
  const raises = wins("raise").sort((a, b) => placed.indexOf(a.bet.name) - placed.indexOf(b.bet.name));
  let room = BigInt(cap);
  for (const win of [...raises, ...wins("ante"), ...wins("matching"), ...(covers === "all" ? wins("side") : [])]) {
    if (win.gain > room) Object.assign(win, { gain: room, cut: "capped" });
    room -= win.gain;
  }
}

function applyBank(spots, bank, chart) {
  const wagered = total(spots.flatMap((spot) => spot.bets.map((bet) => bet.stake)));
  const step = chart.findLast((line) => BigInt(line.from) <= wagered);
  const rake = BigInt(step?.rake ?? 0);
  const clockwise = [...spots.filter((s) => s.seat > bank.seat), ...spots.filter((s) => s.seat < bank.seat)];
  const live = clockwise.flatMap((spot) => spot.bets).filter((bet) => bet.outcome !== "push");
  let action = BigInt(bank.amount) - rake;
  for (const bet of live) {
    const sign = bet.outcome === "lose" ? -1n : 1n;
    const covered = smaller(sign * bet.gain, action);
    if (action === 0n) Object.assign(bet, { outcome: "no_action", cut: "bank_empty" });
    else if (covered < sign * bet.gain) bet.cut = "bank_short";
    bet.gain = sign * covered;
    action -= covered;
  }
  return { wagered: Number(wagered), rake: Number(rake), net: Number(-rake - total(live.map((bet) => bet.gain))) };
}

/** In the form that a proof states it. */
function resultOf({ hand, bets }) {
  const staked = total(bets.map((bet) => bet.stake));
  const net = total(bets.map((bet) => bet.gain));
  const lines = bets.map(({ bet, stake, outcome, gain }) => [
    bet.name,
    { stake: Number(stake), outcome, returned: Number(stake + gain) },
  ]);
  return {
    category: hand.category,
    best_five: hand.five,
    bets: Object.fromEntries(lines),
    staked: Number(staked),
    returned: Number(staked + net),
    net: Number(net),
  };
}

/** `spots` come from `followSpot`. `hand` has the cards and terms, named as in a proof. */
export function settle(rules, hand, spots) {
  const { board, dealer, max_payout: cap = null, bank = null, rake = [] } = hand;
  const dealerHand = bestHand([...dealer, ...board]);
  const qualifies = !rules.qualifier || reaches(dealerHand, rules.qualifier);
  const played = spots.map((spot) => playSpot(rules, spot, { board, dealer, dealerHand, qualifies }));
  played.sort((a, b) => a.seat - b.seat);
  if (cap !== null) played.forEach((spot) => applyCap(spot, cap, hand.max_payout_covers));
  const banked = bank && applyBank(played, bank, rake);
  return { dealerHand, qualifies, bank: banked, spots: played.map((spot) => ({ ...spot, result: resultOf(spot) })) };
}
