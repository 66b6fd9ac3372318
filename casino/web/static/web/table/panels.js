// Beside the felt: the rules, the rake and the paytables.

import { h } from "../lib/dom.js";
import { allOf, either, percent } from "../lib/format.js";
import { money, shortMoney } from "../lib/money.js";
import { labelText, oddsText, streetName } from "../lib/terms.js";
import { facts, panel } from "../lib/widgets.js";
import { t } from "../text/rules.js";
import { labelOf, qualifierText } from "./rules.js";

/** @type {(rules: RuleSet, bet: Bet) => HTMLElement} */
export function paytable(rules, bet) {
  const isSide = bet.kind === "side";
  const otherwise = bet.pays ? oddsText(bet.pays) : t(isSide ? "paytable.loses" : "paytable.pushes");
  const edge = rules.figures?.side_bets[bet.name];
  const judged = t.optional(`judge.${bet.judge}`) ?? t("judge.other");
  const terms = isSide ? `${judged} ${t(`onFold.${bet.on_fold ?? "play"}`)}` : t("paytable.whenWon");
  return h(
    "div",
    h("h3", labelText(bet)),
    facts([...bet.lines.map((line) => [labelText(line), oddsText(line.odds)]), [t("paytable.otherwise"), otherwise]]),
    h("p.muted.small", terms, edge !== undefined && ` ${t("paytable.edge", { edge: percent(edge) })}`),
  );
}

function howToPlay(/** @type {RuleSet} */ rules) {
  const streets = rules.streets.map((street, index) => {
    const raisedEarlier = rules.streets.slice(0, index).some((earlier) => earlier.bet === street.bet);
    const sizes = either(street.raises.map((multiple) => `${multiple}×`));
    const choice = t(`how.or.${street.otherwise}`, { sizes, bet: labelOf(rules, street.bet) });
    const values = { street: h("b", streetName(street.name)), choice };
    return h("li", t.parts(raisedEarlier ? "how.streetUnraised" : "how.street", values));
  });
  const unqualified = rules.bets
    .filter((bet) => bet.unqualified !== "plays")
    .map((bet) => t(bet.unqualified === "win" ? "how.wins" : "how.pushes", { bet: labelText(bet) }));
  return h(
    "details.panel",
    h("summary", t("how.title")),
    h("p", t("how.intro")),
    h("ol", streets),
    h("p", `${qualifierText(rules)}. `, unqualified.length > 0 && t("how.otherwise", { outcomes: allOf(unqualified) })),
    rules.figures && h("p", t("how.edge", { edge: percent(rules.figures.house_edge, 3) })),
    h("p", h("a", { href: `#/learn/${rules.slug}` }, t("how.learn"))),
  );
}

function rakePanel(/** @type {Table} */ { rake = [] }) {
  const lines = rake.map((line) => [t("rake.from", { amount: shortMoney(line.from) }), money(line.rake)]);
  return lines.length > 0 && panel(t("rake.title"), facts(lines), h("p.muted.small", t("rake.about")));
}

/** @type {(rules: RuleSet, table: Table) => unknown[]} */
export function rulePanels(rules, table) {
  const offered = rules.bets.filter((bet) => bet.lines.length && (bet.kind !== "side" || table.limits[bet.name]));
  const paytables = offered.map((bet) => paytable(rules, bet));
  return [howToPlay(rules), rakePanel(table), panel(t("paytables"), h("div.paytables", paytables))];
}
