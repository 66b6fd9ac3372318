// An example hand, from the bets to the settlement. The server has played it under the game's own rules.

import { cardRow } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { allOf } from "../lib/format.js";
import { money } from "../lib/money.js";
import { categoryName, labelText, multipleOf, streetName } from "../lib/terms.js";
import { panel } from "../lib/widgets.js";
import { labelOf } from "../table/rules.js";
import { spotSettlement } from "../table/settlement.js";
import { t } from "../text/learn.js";

/** @type {(text: unknown, cards: Card[], label: string) => HTMLElement} */
const step = (text, cards, label) =>
  h("li", h("p", text), cards.length > 0 && cardRow(cards, { size: "small", label }));

/** @type {(rules: RuleSet, hand: WorkedHand, decision: WorkedHand["decisions"][0]) => HTMLElement} */
function decisionStep(rules, hand, { street: name, action }) {
  const street = /** @type {Street} */ (rules.streets.find((each) => each.name === name));
  const multiple = multipleOf(action);
  const text = t.parts(multiple ? "worked.raise" : "worked.check", {
    street: h("b", streetName(name)),
    multiple,
    amount: money(multiple * hand.bets.ante),
    bet: labelOf(rules, street.bet),
  });
  return step(text, hand.board.slice(0, street.board), t("term.board"));
}

/** @type {(rules: RuleSet, hand: WorkedHand) => HTMLElement} */
export function workedHandPanel(rules, hand) {
  const stakes = rules.bets
    .filter((bet) => bet.kind !== "raise" && hand.bets[bet.name])
    .map((bet) => `${labelText(bet)} ${money(hand.bets[bet.name])}`);
  const reasons = Object.values(hand.reasons);
  const qualifies = reasons.every(({ code }) => code !== "dealer_not_qualified");
  const dealer = [
    t("worked.dealer", { hand: categoryName(reasons[0].dealer_hand) }),
    rules.qualifier && qualifies && t("worked.qualifies"),
  ];
  return panel(
    t("worked"),
    h(
      "ol.worked",
      step(t("worked.deal", { stakes: allOf(stakes) }), hand.cards, t("term.hole")),
      hand.decisions.map((decision) => decisionStep(rules, hand, decision)),
      step(t("worked.board"), hand.board, t("term.board")),
      step(dealer.filter(Boolean).join(" "), hand.dealer, t("worked.dealersCards")),
    ),
    spotSettlement(rules, hand),
  );
}
