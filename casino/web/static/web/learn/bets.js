// Each bet of a game: how it is placed, and what it does in each outcome.

import { h } from "../lib/dom.js";
import { allOf } from "../lib/format.js";
import { labelText, oddsText, streetName } from "../lib/terms.js";
import { facts, panel } from "../lib/widgets.js";
import { paytable } from "../table/panels.js";
import { t } from "../text/learn.js";

/** @type {(bet: Bet) => string} */
function onAWin({ lines, pays }) {
  if (lines.length) return t("outcome.paytable");
  return pays ? t("outcome.pays", { odds: oddsText(pays) }) : t("outcome.pushes");
}

/** @type {(rules: RuleSet, bet: Bet) => HTMLElement} */
function outcomes(rules, bet) {
  const unqualified = { plays: t("outcome.plays"), push: t("outcome.pushes"), win: onAWin(bet) };
  // A raise can be lost to a fold only if a fold is still possible after it.
  const placedAt = rules.streets.findIndex((street) => street.bet === bet.name);
  const mayFold = rules.streets
    .slice(placedAt + 1)
    .some(({ otherwise, bet: name }) => otherwise === "fold" && name !== bet.name);
  return facts([
    [t("when.higher"), onAWin(bet)],
    [t("when.tie"), t("outcome.pushes")],
    [t("when.lower"), t("outcome.loses")],
    rules.qualifier && [t("when.unqualified"), unqualified[bet.unqualified]],
    mayFold && [t("when.fold"), t("outcome.loses")],
  ]);
}

/** @type {(rules: RuleSet, bet: Bet) => HTMLElement} */
function betView(rules, bet) {
  const streets = rules.streets.filter((street) => street.bet === bet.name).map((street) => streetName(street.name));
  const placing = h("p.muted", t.optional(`placing.${bet.kind}`, { streets: allOf(streets) }));
  if (bet.kind === "side") return h("div.bet-guide", paytable(rules, bet), placing);
  return h(
    "div.bet-guide",
    h("h3", labelText(bet)),
    placing,
    outcomes(rules, bet),
    bet.lines.length > 0 && h("div.untitled", paytable(rules, bet)),
  );
}

export function betsPanel(/** @type {RuleSet} */ rules) {
  return panel(
    t("bets"),
    rules.qualifier && h("p.muted", t("unqualifiedFirst")),
    h(
      "div.bet-guides",
      rules.bets.map((bet) => betView(rules, bet)),
    ),
  );
}
