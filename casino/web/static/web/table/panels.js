// Beside the felt: the settlement, the paytables and the rules.

import { cardRow } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { percent, words } from "../lib/format.js";
import { money, shortMoney } from "../lib/money.js";
import { oddsText } from "../lib/terms.js";
import { facts, grid, netAmount, panel } from "../lib/widgets.js";
import { either, labelOf, qualifierText } from "./rules.js";

const JUDGED_ON = {
  best_hand: "your best five cards",
  flop_hand: "your cards and the flop",
  hole_bonus: "your two cards",
  hole_pocket: "your two cards",
};

function bestFive(name, result) {
  return h("div.spread", h("span", `${name}: ${words(result.category)}`), cardRow(result.best_five, { size: "mini" }));
}

function spotSettlement(rules, { seat, blind, result }) {
  const rows = rules.bets
    .filter((bet) => result.bets[bet.name])
    .map(({ name, label }) => {
      const { stake, outcome, returned } = result.bets[name];
      return [label, money(stake), h("span.outcome", { class: outcome }, words(outcome)), money(returned)];
    });
  const total = [h("b", "Total"), money(result.staked), netAmount(result.net), money(result.returned)];
  return h(
    "div.stack",
    bestFive(blind ? `Seat ${seat}, blind` : "You", result),
    grid(["Bet", ["Stake", "number"], ["Result", "number"], ["Back", "number"]], [...rows, total]),
  );
}

export function settlementPanel(rules, hand, { title = "Settlement", linked = true } = {}) {
  if (!hand || hand.status === "open") return null;
  const links = h(
    "p.links",
    linked && h("a", { href: `#/hand/${hand.id}` }, "Replay"),
    h("a", { href: `/fair#${hand.id}` }, "Check this hand"),
  );
  if (hand.status === "void") return panel(title, h("p", "This hand was voided: ", h("bdi", hand.void_reason)), links);
  const { bank } = hand;
  return panel(
    title,
    bestFive(bank?.you ? "You, as the bank" : "Dealer", hand.dealer_result),
    hand.seats.filter((seat) => seat.you).map((seat) => spotSettlement(rules, seat)),
    bank &&
      facts([
        ["Bank", money(bank.amount)],
        ["Rake", money(bank.rake)],
        ["The bank's net", netAmount(bank.net)],
      ]),
    links,
  );
}

function paytable(rules, bet) {
  const otherwise = bet.pays ? oddsText(bet.pays) : bet.kind === "side" ? "loses" : "pushes";
  const edge = rules.figures?.side_bets[bet.name];
  const terms =
    bet.kind === "side" ? `On ${JUDGED_ON[bet.judge] ?? "your cards"}, even if you fold.` : "Paid when the hand wins.";
  return h(
    "div",
    h("h3", bet.label),
    facts([...bet.lines.map((line) => [line.label, oddsText(line.odds)]), ["Anything else", otherwise]]),
    h("p.muted.small", terms, edge !== undefined && ` Edge ${percent(edge)}.`),
  );
}

function howToPlay(rules) {
  const streets = rules.streets.map((street, index) => {
    const unraised = rules.streets.slice(0, index).some((earlier) => earlier.bet === street.bet);
    const sizes = either(street.raises.map((multiple) => `${multiple}×`));
    const choice = `bet ${sizes} the Ante on ${labelOf(rules, street.bet)}, or ${street.otherwise}.`;
    return h("li", h("b", words(street.name)), unraised ? ", if you have not raised: " : ": ", choice);
  });
  const unqualified = rules.bets
    .filter((bet) => bet.unqualified !== "plays")
    .map((bet) => `the ${bet.label} ${bet.unqualified === "win" ? "wins" : "pushes"}`);
  return h(
    "details.panel",
    h("summary", "How to play"),
    h("p", "Your two cards and the board make your best five, against the dealer's. Pick a chip, then a spot, to bet."),
    h("ol", streets),
    h("p", `${qualifierText(rules)}.`, unqualified.length > 0 && ` Otherwise ${unqualified.join(" and ")}.`),
    rules.figures &&
      h("p", `With the best play, the house edge is ${percent(rules.figures.house_edge, 3)} of the Ante.`),
  );
}

function rakePanel({ rake }) {
  return panel(
    "Rake",
    facts(rake.map((line) => [`Total bet from ${shortMoney(line.from)}`, money(line.rake)])),
    h("p.muted.small", "The bank pays it, once a round."),
  );
}

export function rulePanels(rules, table) {
  const offered = rules.bets.filter((bet) => bet.lines.length && (bet.kind !== "side" || table.limits[bet.name]));
  return [
    howToPlay(rules),
    table.rake?.length > 0 && rakePanel(table),
    panel(
      "Paytables",
      h(
        "div.paytables",
        offered.map((bet) => paytable(rules, bet)),
      ),
    ),
  ];
}
