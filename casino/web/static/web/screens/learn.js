// A game's page for newcomers. All of it is drawn from the rule set and its guide.

import { betsPanel } from "../learn/bets.js";
import { workedHandPanel } from "../learn/worked-hand.js";
import { api, everyPage } from "../lib/api.js";
import { cardRow } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { either, number, percent } from "../lib/format.js";
import { actionName, categoryName, labelText, streetName } from "../lib/terms.js";
import { facts, panel } from "../lib/widgets.js";
import { gameSummary, labelOf, qualifierText, rulesOf } from "../table/rules.js";
import { t } from "../text/learn.js";
import { t as rulesText } from "../text/rules.js";

const EDGE_DIGITS = 3;

function streetStep(/** @type {RuleSet} */ rules, /** @type {Street} */ street, /** @type {number} */ index) {
  const raisedEarlier = rules.streets.slice(0, index).some((earlier) => earlier.bet === street.bet);
  const sizes = either(street.raises.map((multiple) => `${multiple}×`));
  const choice = rulesText(`how.or.${street.otherwise}`, { sizes, bet: labelOf(rules, street.bet) });
  const board = street.board ? t("play.boardCards", { count: street.board }) : t("play.noBoard");
  const name = [h("b", streetName(street.name)), ` (${board})`];
  return h("li", rulesText.parts(raisedEarlier ? "how.streetUnraised" : "how.street", { street: name, choice }));
}

function playPanel(/** @type {RuleSet} */ rules) {
  return panel(
    t("play"),
    h("p", t("play.aim")),
    h(
      "ol",
      h("li", t("play.deal")),
      rules.streets.map((street, index) => streetStep(rules, street, index)),
      h("li", t("play.showdown"), ` ${qualifierText(rules)}.`),
    ),
    rules.player_banked && h("p", t("play.banked")),
  );
}

function rankingsPanel(/** @type {Guide["rankings"]} */ rankings) {
  const ranking = ({ category, cards }) =>
    h(
      "li.spread",
      h("div", h("b", categoryName(category)), h("small", t.optional(`hand.${category}`))),
      cardRow(cards, { size: "mini", label: categoryName(category) }),
    );
  return panel(t("rankings"), h("ol.rankings", rankings.map(ranking)), h("p.muted", t("rankings.ties")));
}

/** Only the terms that this game uses. */
function termsPanel(/** @type {RuleSet} */ rules) {
  const offers = (otherwise) => rules.streets.some((street) => street.otherwise === otherwise);
  const terms = [
    ["ante", "hole", "board", "raise"],
    offers("check") && "check",
    offers("fold") && "fold",
    rules.qualifier && "qualify",
    ["kicker", "push", "odds"],
    rules.bets.some((bet) => bet.kind === "side") && "side",
    rules.player_banked && ["bank", "rake"],
    rules.blind_spot_raises.length > 0 && "extraSpot",
    ["maxPayout", "edge"],
  ];
  const entry = (term) => h("div", h("dt", t.optional(`term.${term}`)), h("dd", t.optional(`means.${term}`)));
  return panel(t("terms"), h("dl.terms", terms.flat().filter(Boolean).map(entry)));
}

function strategyPanel(/** @type {Guide["simple_strategy"]} */ strategy) {
  if (!strategy) return null;
  const rule = ({ street, action, otherwise, when }) =>
    h(
      "div",
      h("h3", t("strategy.rule", { street: streetName(street), action: actionName(action) })),
      h(
        "ul",
        Object.entries(when).map(([code, english]) => h("li", t.optional(`with.${code}`) ?? english)),
      ),
      h("p.muted", t("strategy.otherwise", { action: actionName(otherwise) })),
    );
  return panel(
    t("strategy"),
    h("p", t("strategy.edge", { edge: percent(strategy.house_edge, EDGE_DIGITS) })),
    strategy.rules.map(rule),
  );
}

function edgesPanel(/** @type {RuleSet} */ { figures, bets }) {
  if (!figures) return panel(t("edges"), h("p", t("edges.unknown")));
  const edge = (fraction) => percent(fraction, EDGE_DIGITS);
  const sideBets = bets.filter((bet) => bet.name in figures.side_bets);
  return panel(
    t("edges"),
    facts([
      [t("edges.ante"), edge(figures.house_edge)],
      [t("edges.wagered"), edge(figures.element_of_risk)],
      figures.blind_spot !== null && [t("edges.extraSpot"), edge(figures.blind_spot)],
      ...sideBets.map((bet) => [t("edges.side", { bet: labelText(bet) }), edge(figures.side_bets[bet.name])]),
      [t("edges.folds"), percent(figures.fold_rate, 1)],
    ]),
    h("p.muted", t("edges.note", { deals: number(figures.deals) })),
  );
}

/** @param {Visit} visit */
export async function learnScreen({ show, id }) {
  /** @type {[RuleSet, Guide, Table[]]} */
  const [rules, guide, tables] = await Promise.all([
    rulesOf(id),
    api.get(`/rulesets/${id}/guide`),
    everyPage("/tables"),
  ]);
  const open = tables.filter((table) => table.ruleset === rules.slug && table.status === "open");
  const tableLink = (table) => h("a.button", { href: `#/table/${table.slug}` }, table.name);
  show(
    rules.name,
    h("h1", rules.name),
    h(
      "div.stack.learn",
      h("p.muted", gameSummary(rules)),
      open.length > 0 && h("nav.links", { "aria-label": t("tables") }, open.map(tableLink)),
      h("div.columns", h("div.stack", playPanel(rules), rankingsPanel(guide.rankings)), termsPanel(rules)),
      betsPanel(rules),
      h(
        "div.columns",
        workedHandPanel(rules, guide.worked_hand),
        h("div.stack", strategyPanel(guide.simple_strategy), edgesPanel(rules)),
      ),
      open.length > 0 && panel(t("tables"), h("div.links", open.map(tableLink))),
    ),
  );
}
