// The seats of a live table, as everyone sees them.

import { cardRow } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { shortMoney, shortSignedMoney } from "../lib/money.js";
import { actionName, categoryName, labelText, multipleOf } from "../lib/terms.js";
import { netAmount } from "../lib/widgets.js";
import { t } from "../text/table.js";
import { hasFolded, sum } from "./rules.js";

/** @typedef {{ seat: number, player: string, you: boolean }} Occupant */
/** @typedef {Occupant & Partial<Omit<HandSeat, "bets">> & { bets: Bets | null, offer?: number | null }} Spot */

/** The style sheet shows one of the two, by the room that the felt has. */
const longOrShort = (/** @type {unknown} */ long, /** @type {unknown} */ short) => [
  h("span.seat-detail", long),
  h("span.seat-brief", short),
];

const netView = (/** @type {number} */ net) =>
  longOrShort(netAmount(net), h("span", { class: [net > 0 && "up", net < 0 && "down"] }, shortSignedMoney(net)));

function doing(/** @type {Spot} */ spot) {
  const { result, decisions = [], blind } = spot;
  const last = decisions.at(-1);
  if (result)
    return [h("span.seat-detail", hasFolded(spot) ? t("folded") : categoryName(result.category)), netView(result.net)];
  if (!last) return blind && h("span", t("seat.blind"));
  const [name, multiple] = [actionName(last.action), multipleOf(last.action)];
  return longOrShort([h("b", name), last.timed_out && h("span", t("timedOut"))], multiple ? `${multiple}×` : name);
}

/** @type {(occupant: Occupant, folded: boolean, ...content: unknown[]) => HTMLElement} */
function takenSeat({ seat, player, you }, folded, ...content) {
  const name = h("span.seat-name", h("small", seat), h("bdi", player));
  return h("li.seat", { class: [you && "you", folded && "folded"], "aria-label": t("seat", { seat }) }, name, content);
}

/**
 * Each bet is listed where there is room, which is on a large felt before the deal. Otherwise there is the total.
 *
 * @type {(rules: RuleSet, spot: Spot) => HTMLElement}
 */
function spotSeat(rules, spot) {
  const bets = spot.bets ?? {};
  const lines = rules.bets
    .filter((bet) => bets[bet.name])
    .map((bet) => `${labelText(bet)} ${shortMoney(bets[bet.name])}`);
  if (spot.offer) lines.push(t("seat.wouldBank", { amount: shortMoney(spot.offer) }));
  return takenSeat(
    spot,
    hasFolded(spot),
    spot.cards && cardRow(spot.cards, { size: "small" }),
    h("span.seat-bets.seat-detail", lines.length ? lines.map((line) => h("span", line)) : t("seat.noBet")),
    h("span.seat-total", spot.bets ? shortMoney(sum(Object.values(bets))) : "–"),
    h("span.seat-doing", doing(spot)),
  );
}

function bankSeat(/** @type {Occupant & { amount: number, net?: number }} */ bank) {
  const net = h("span.seat-doing", bank.net !== undefined && netView(bank.net));
  return takenSeat(bank, false, h("span.bank-button", t("bank")), h("b", shortMoney(bank.amount)), net);
}

/**
 * Who is where: the `hand` on the felt, if any, over the players who are seated now.
 *
 * @param {RuleSet} rules
 * @param {Partial<LiveTable>} table
 * @param {Hand | null} hand
 * @param {(seat: number) => unknown} [sitButton]
 */
export function seatsView(rules, { seat_count: count = 0, seats = [], bank }, hand, sitButton) {
  /** @type {Map<number, HTMLElement>} */
  const views = new Map();
  for (let seat = 1; seat <= count; seat++) {
    const name = t("seat", { seat });
    views.set(seat, h("li.seat.vacant", { "aria-label": name }, sitButton?.(seat) || name));
  }
  for (const seat of seats) {
    views.set(seat.seat, seat.seat === bank?.seat ? bankSeat({ ...seat, ...bank }) : spotSeat(rules, seat));
    for (const extra of seat.extra_spots ?? []) {
      views.set(extra.seat, spotSeat(rules, { ...extra, player: seat.player, you: seat.you, blind: true }));
    }
  }
  for (const spot of hand?.seats ?? []) views.set(spot.seat, spotSeat(rules, spot));
  if (hand?.bank) views.set(hand.bank.seat, bankSeat(hand.bank));
  const inOrder = [...views].sort(([a], [b]) => a - b).map(([, view]) => view);
  return h("ol.seats", { "aria-label": t("seats") }, inOrder);
}
