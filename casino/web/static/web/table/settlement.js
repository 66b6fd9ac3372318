// How a hand was settled, bet by bet.

import { cardRow } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { money } from "../lib/money.js";
import { categoryName, labelText, outcomeName } from "../lib/terms.js";
import { pageLink } from "../lib/urls.js";
import { facts, grid, netAmount, panel } from "../lib/widgets.js";
import { t } from "../text/settlement.js";
import { betReason, showdownReason, voidReason } from "./reasons.js";
import { ownSeat } from "./rules.js";

/** @type {(name: string, made: { category: string, best_five: Card[] }) => HTMLElement} */
function bestFive(name, made) {
  return h(
    "div.spread",
    h("span", `${name}: ${categoryName(made.category)}`),
    cardRow(made.best_five, { size: "mini" }),
  );
}

/** @type {(rules: RuleSet, seat: HandSeat) => HTMLElement | null} */
export function spotSettlement(rules, spot) {
  const { seat, blind, result, reasons } = spot;
  if (!result) return null;
  const rows = rules.bets
    .filter((bet) => result.bets[bet.name])
    .map((bet) => {
      const { stake, outcome, returned } = result.bets[bet.name];
      const why = reasons?.[bet.name] && h("small.why", betReason(bet, reasons[bet.name]));
      return [
        [labelText(bet), why],
        money(stake),
        h("span", { class: outcome }, outcomeName(outcome)),
        money(returned),
      ];
    });
  const total = [h("b", t("total")), money(result.staked), netAmount(result.net), money(result.returned)];
  const columns = [t("bet"), [t("stake"), "number"], [t("result"), "number"], [t("back"), "number"]];
  return h(
    "div.stack",
    { class: money(Math.max(result.staked, result.returned)).length > 7 && "long-amounts" },
    bestFive(blind ? t("blindSeat", { seat }) : t("you"), result),
    h("p.small", showdownReason(spot)),
    grid(columns, [...rows, total]),
  );
}

/**
 * @param {RuleSet} rules
 * @param {Hand | null} hand
 * @param {{ title?: "title" | "lastHand" | "lastRound", withReplay?: boolean, coach?: unknown }} options
 */
export function settlementPanel(rules, hand, { title = "title", withReplay = true, coach } = {}) {
  if (!hand || hand.status === "open") return null;
  const links = h(
    "p.links",
    withReplay && h("a", { href: `#/hand/${hand.id}` }, t("replay")),
    h("a", pageLink("fair", `#${hand.id}`), t("check")),
  );
  if (!hand.dealer_result) return panel(t(title), h("p", voidReason(hand)), links);
  const { bank } = hand;
  return panel(
    t(title),
    bestFive(t(bank?.you ? "youAsBank" : "dealer"), hand.dealer_result),
    hand.seats.filter((seat) => seat.you).map((seat) => spotSettlement(rules, seat)),
    bank &&
      facts([
        [t("bank"), money(bank.amount)],
        [t("rake"), money(bank.rake ?? 0)],
        [t("banksNet"), netAmount(bank.net ?? 0)],
      ]),
    coach,
    links,
  );
}

/**
 * The reasons in a few lines under the felt, where the screen has no room for the panel.
 *
 * @type {(rules: RuleSet, hand: Hand | null) => unknown}
 */
export function resultSummary(rules, hand) {
  if (hand?.status === "void") return h("p.hint.summary", voidReason(hand));
  const seat = ownSeat(hand);
  const reasons = seat?.result && seat.reasons;
  if (!reasons) return null;
  // Bets that ended for the same reason share a line.
  const bets = rules.bets.filter((bet) => reasons[bet.name]);
  const texts = bets.map((bet) => betReason(bet, reasons[bet.name]));
  const line = (text) => {
    const names = bets.filter((_, index) => texts[index] === text).map(labelText);
    return h("p", h("b", `${names.join(", ")}: `), text);
  };
  return h("div.hint.summary", h("p.showdown", showdownReason(seat)), [...new Set(texts)].map(line));
}
