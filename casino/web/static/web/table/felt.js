// The felt: the dealer, the board, and the player's cards and betting spots.

import { cardRow } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { money } from "../lib/money.js";
import { categoryName, labelText, outcomeName } from "../lib/terms.js";
import { netAmount } from "../lib/widgets.js";
import { t } from "../text/table.js";
import { bestHand } from "../verifier/poker.js";
import { chipView } from "./chips.js";
import { hasFolded, ownNet, ownSeat, qualifierText, withMatching } from "./rules.js";

/** @import { Draft } from "./draft.js" */

const SPOTS_IN_A_ROW = 6;

/** @type {(hand: Hand | null | undefined, name: string, clock: unknown) => HTMLElement} */
function dealerView(hand, name, clock) {
  const result = hand?.dealer_result;
  const made = result && [categoryName(result.category), !result.qualifies && t("unqualified")];
  return h(
    "div.dealer",
    h("p.caption", h("bdi", name), made && h("b", made.filter(Boolean).join(", "))),
    cardRow(hand?.dealer ?? [], { label: t("dealersCards"), places: 2 }),
    clock,
  );
}

const nameView = (/** @type {Bet} */ bet, attributes = {}) =>
  h("span.spot-name", { title: labelText(bet), ...attributes }, labelText(bet));

/** @type {(bet: Bet, stake?: number, caption?: unknown) => HTMLElement} */
function fixedSpot(bet, stake, caption) {
  return h(
    "div.spot",
    { class: bet.kind },
    h("span.ring", stake && chipView(stake)),
    nameView(bet),
    h("small", caption),
  );
}

/**
 * Spots that take chips. What the server holds is a solid chip, and a draft that differs from it is an outline.
 *
 * @type {(rules: RuleSet, draft: Draft, placed: Bets) => unknown[]}
 */
function draftSpots(rules, draft, placed) {
  const drafted = withMatching(rules, draft.bets);
  return rules.bets.map((bet) => {
    if (bet.kind === "raise") return fixedSpot(bet);
    const target = bet.kind === "matching" ? "ante" : bet.name;
    if (!draft.limits[target]) return null;
    const [held, wanted] = [placed[bet.name] ?? 0, drafted[bet.name] ?? 0];
    const state = held === wanted ? "spot.held" : held ? "spot.changed" : "spot.draft";
    const label = t(state, { bet: labelText(bet), held: money(held), wanted: money(wanted) });
    const chips = [held > 0 && chipView(held), held !== wanted && chipView(wanted, { draft: true })];
    return h(
      "div.spot",
      { class: bet.kind },
      h(
        "button",
        { type: "button", onclick: () => draft.addChip(target) },
        h("span.ring", { "aria-hidden": true }, held || wanted ? chips : "+"),
        nameView(bet, { "aria-hidden": true }),
        h("span.spoken", label),
      ),
      bet.kind === "matching" ? h("small", t("equalsAnte")) : draft.field(bet.name),
    );
  });
}

/** @type {(rules: RuleSet, bets: Bets, result?: SeatResult | null) => unknown[]} */
function placedSpots(rules, bets, result) {
  const outcomeOf = (/** @type {BetResult} */ { outcome, stake, returned }) =>
    returned === stake ? outcomeName(outcome) : netAmount(returned - stake);
  return rules.bets
    .filter((bet) => bet.kind !== "side" || bets[bet.name])
    .map((bet) => fixedSpot(bet, bets[bet.name], result?.bets[bet.name] && outcomeOf(result.bets[bet.name])));
}

/** What the player holds while the hand is open. Before the flop, only a pair is worth naming. */
function categorySoFar(/** @type {(Card | null)[]} */ [first, second], /** @type {Card[]} */ board) {
  if (!first || !second) return null;
  if (board.length) return bestHand([first, second, ...board]).category;
  return first[0] === second[0] ? "pair" : null;
}

function verdict(/** @type {Hand | null | undefined} */ hand) {
  if (hand?.status === "void") return h("span.verdict", t("verdict.void"));
  const involved = hand?.bank?.you || hand?.seats.some((seat) => seat.you);
  if (hand?.status !== "settled" || !involved) return null;
  const net = ownNet(hand);
  const text =
    net === 0 ? t("verdict.even") : t(net > 0 ? "verdict.win" : "verdict.lose", { amount: money(Math.abs(net)) });
  return h("span.verdict", { class: net > 0 && "won" }, text);
}

/**
 * @param {object} felt
 * @param {RuleSet} felt.rules
 * @param {Hand | null} [felt.hand]
 * @param {Draft | null} [felt.draft] With one, the spots take chips.
 * @param {Bets | null} [felt.placed] The bet that the server holds for a hand that is not dealt yet.
 * @param {unknown} [felt.seats] A live table's row of seats.
 * @param {unknown} [felt.clock]
 * @param {string} [felt.banker]
 */
export function feltView({ rules, hand, draft, placed, seats, clock, banker = hand?.bank?.player }) {
  const own = ownSeat(hand);
  const best = (own?.result ?? hand?.dealer_result)?.best_five;
  const category = own?.result?.category ?? categorySoFar(own?.cards ?? [], hand?.board ?? []);
  const made = [category && categoryName(category), own && hasFolded(own) && t("folded")].filter(Boolean);
  const bets = own?.bets ?? placed;
  const spots = draft ? draftSpots(rules, draft, placed ?? {}) : bets && placedSpots(rules, bets, own?.result);
  const crowded = (spots ?? []).filter(Boolean).length > SPOTS_IN_A_ROW;
  return h(
    "section.felt",
    { "aria-label": t("table"), class: [seats && "shared", draft && "drafting", crowded && "crowded"] },
    seats,
    dealerView(hand, banker ? t("bankedBy", { player: banker }) : t("dealer"), clock),
    h("div.board", cardRow(hand?.board ?? [], { label: t("board"), places: 5, best })),
    h("p.printed", { role: "status" }, verdict(hand) ?? qualifierText(rules)),
    h(
      "div.own",
      spots && [
        h(
          "div.holding",
          cardRow(own?.cards ?? [], { label: t("yourCards"), places: 2, best }),
          h("p.caption", made.length ? h("b", made.join(", ")) : t("you")),
        ),
        h("div.spots", { role: "group", "aria-label": t("yourBets") }, spots),
      ],
    ),
  );
}
