// Why a hand and each of its bets ended as they did, worded from the API's reasons.

import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { money } from "../lib/money.js";
import { categoryName, labelText, oddsText, rankName } from "../lib/terms.js";
import { t } from "../text/reasons.js";

export function voidReason(/** @type {Hand} */ { fairness: { beacon, nonce }, void_reason: reason }) {
  if (beacon?.signature === null) return t("void.noBeacon", { round: number(beacon.round) });
  return t.parts("void.byStaff", { nonce, reason: h("bdi", reason) });
}

/** What decided between the spot's hand and the dealer's, if that mattered to any bet. */
export function showdownReason(/** @type {HandSeat} */ { reasons }) {
  const {
    code,
    hand,
    dealer_hand: dealerHand,
    decided_by: decider,
  } = Object.values(reasons ?? {}).find((reason) => reason.decided_by) ?? {};
  if (!decider || !hand || !dealerHand) return null;
  return t(`${code === "lower_hand" ? "lost" : "won"}.${decider.by}`, {
    hand: categoryName(hand),
    dealerHand: categoryName(dealerHand),
    rank: decider.rank && rankName(decider.rank),
    dealerRank: decider.dealer_rank && rankName(decider.dealer_rank),
  });
}

/**
 * Such as "Flush, 3 to 2", followed by whatever cut the amount.
 *
 * @type {(bet: Bet, reason: Reason) => string}
 */
export function betReason(bet, { code, odds, line, lowest_line: lowest, timed_out: timedOut, cuts }) {
  const lineName = (name) => labelText(bet.lines.find((each) => each.name === name) ?? { label: categoryName(name) });
  const cause = t.optional(code === "folded" && timedOut ? "timedOut" : `bet.${code}`, {
    lowest: lowest && lineName(lowest),
  });
  // A paytable line says more than that the hand won, but not that the dealer did not qualify.
  const saysMore = line && code !== "dealer_not_qualified";
  const why = [!saysMore && cause, line && lineName(line), odds && oddsText(odds)].filter(Boolean).join(", ");
  const cutText = ({ code: cut, limit, before, after }) =>
    t.optional(`cut.${cut}`, { limit: money(limit), before: money(before), after: money(after) });
  return [why, ...cuts.map(cutText)].filter(Boolean).join(". ");
}
