// The seats of a live table, as everyone sees them.

import { cardRow } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { words } from "../lib/format.js";
import { shortMoney } from "../lib/money.js";
import { actionName } from "../lib/terms.js";
import { netAmount } from "../lib/widgets.js";

function doing({ result, decisions = [], blind }) {
  const last = decisions.at(-1);
  if (result) return [h("span", last?.action === "fold" ? "Folded" : words(result.category)), netAmount(result.net)];
  if (last) return h("b", actionName(last.action), last.timed_out && " (timed out)");
  return blind && h("b", "Played blind");
}

function takenSeat({ seat, player, you }, ...content) {
  const name = h("span.seat-name", h("small", seat), h("bdi", player));
  return h("li.seat", { class: you && "you", "aria-label": `Seat ${seat}` }, name, content);
}

function spotSeat(rules, spot) {
  const placed = rules.bets.filter((bet) => spot.bets?.[bet.name]);
  const lines = placed.map((bet) => `${bet.label} ${shortMoney(spot.bets[bet.name])}`);
  if (spot.offer) lines.push(`Would bank ${shortMoney(spot.offer)}`);
  return takenSeat(
    spot,
    spot.cards && cardRow(spot.cards, { size: "small" }),
    h("span.seat-bets", lines.length ? lines.map((line) => h("span", line)) : "No bet"),
    h("span.seat-doing", doing(spot)),
  );
}

function bankSeat(bank) {
  const net = h("span.seat-doing", "net" in bank && netAmount(bank.net));
  return takenSeat(bank, h("span.bank-button", "Bank"), h("b.seat-bets", shortMoney(bank.amount)), net);
}

/** Who is where: the `hand` on the felt, if any, over the players who are seated now. */
export function seatsView(rules, { seat_count: count = 0, seats = [], bank }, hand, sitButton) {
  const views = new Map();
  for (const seat of seats) {
    views.set(seat.seat, seat.seat === bank?.seat ? bankSeat({ ...seat, ...bank }) : spotSeat(rules, seat));
    for (const extra of seat.extra_spots ?? []) {
      views.set(extra.seat, spotSeat(rules, { ...extra, player: seat.player, you: seat.you, blind: true }));
    }
  }
  for (const spot of hand?.seats ?? []) views.set(spot.seat, spotSeat(rules, spot));
  if (hand?.bank) views.set(hand.bank.seat, bankSeat(hand.bank));
  for (let seat = 1; seat <= count; seat++) {
    if (!views.has(seat))
      views.set(seat, h("li.seat.vacant", { "aria-label": `Seat ${seat}` }, sitButton(seat) || `Seat ${seat}`));
  }
  return h(
    "ol.seats",
    { "aria-label": "Seats" },
    [...views].sort(([a], [b]) => a - b).map(([, view]) => view),
  );
}
