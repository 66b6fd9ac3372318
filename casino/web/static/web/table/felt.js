// The felt: the dealer, the board, and the player's cards and betting spots.

import { cardRow } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { words } from "../lib/format.js";
import { money, moneyRange } from "../lib/money.js";
import { netAmount } from "../lib/widgets.js";
import { chipView } from "./draft.js";
import { ownNet, ownSeat, qualifierText, withMatching } from "./rules.js";

function dealerView(hand, name) {
  const result = hand?.dealer_result;
  const made = result && words(result.category) + (result.qualifies ? "" : ", does not qualify");
  return h(
    "div.holding",
    h("p.caption", h("bdi", name), made && h("b", made)),
    cardRow(hand?.dealer ?? [], { label: "Dealer's cards", places: 2 }),
  );
}

function spotView(bet, stake, caption, onclick) {
  const ring = h("span.ring", stake ? chipView(stake) : onclick && "+");
  const content = [ring, h("span.spot-name", bet.label), h("small", caption)];
  if (!onclick) return h("div.spot", { class: bet.kind }, content);
  const label = `${bet.label}: ${money(stake ?? 0)}. Add a chip`;
  return h("button.spot", { type: "button", class: bet.kind, "aria-label": label, onclick }, content);
}

function draftSpots(rules, draft) {
  const stakes = withMatching(rules, draft.bets);
  return rules.bets.map((bet) => {
    if (bet.kind === "raise") return spotView(bet);
    if (bet.kind === "matching") return spotView(bet, stakes[bet.name], "= Ante", () => draft.add("ante"));
    const limit = draft.limits[bet.name];
    return limit && spotView(bet, stakes[bet.name], moneyRange(limit), () => draft.add(bet.name));
  });
}

function placedSpots(rules, seat) {
  const outcomeOf = ({ outcome, stake, returned }) =>
    returned === stake ? words(outcome) : netAmount(returned - stake);
  return rules.bets.map((bet) => {
    const settled = seat.result?.bets[bet.name];
    return spotView(bet, seat.bets[bet.name], settled && outcomeOf(settled));
  });
}

function verdict(hand) {
  if (hand?.status === "void") return h("span.verdict", "Void: every stake was returned");
  const involved = hand?.bank?.you || hand?.seats.some((seat) => seat.you);
  if (hand?.status !== "settled" || !involved) return null;
  const net = ownNet(hand);
  const text = net === 0 ? "You break even" : `You ${net > 0 ? "win" : "lose"} ${money(Math.abs(net))}`;
  return h("span.verdict", { class: net > 0 && "won" }, text);
}

/** With a `draft`, the spots take chips. `seats` is a live table's row of seats. */
export function feltView({ rules, hand, draft, seats, banker = hand?.bank?.player }) {
  const own = ownSeat(hand);
  const best = (own?.result ?? hand?.dealer_result)?.best_five;
  const folded = own?.decisions.some((decision) => decision.action === "fold");
  const made = [own?.result && words(own.result.category), folded && "folded"].filter(Boolean).join(", ");
  return h(
    "section.felt",
    { "aria-label": "Table", class: [seats && "shared", draft && "drafting"] },
    dealerView(hand, banker ? `Bank: ${banker}` : "Dealer"),
    cardRow(hand?.board ?? [], { label: "Board", places: 5, best }),
    h("p.printed", { role: "status" }, verdict(hand) ?? qualifierText(rules)),
    h(
      "div.own",
      (own || draft) && [
        h(
          "div.holding",
          cardRow(own?.cards ?? [], { label: "Your cards", places: 2, best }),
          h("p.caption", "You", made && h("b", made)),
        ),
        h(
          "div.spots",
          { role: "group", "aria-label": "Your bets" },
          draft ? draftSpots(rules, draft) : placedSpots(rules, own),
        ),
      ],
    ),
    seats,
  );
}
