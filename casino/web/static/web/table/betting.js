// What a player is told while they bet, at a solo table or a live one.

import { siteButton } from "../embed/host.js";
import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { money, shortMoney } from "../lib/money.js";
import { isLaunched, recall } from "../lib/storage.js";
import { refreshSession, session } from "../session.js";
import { t } from "../text/betting.js";
import { t as frameText } from "../text/frame.js";
import { t as launchText } from "../text/launch.js";
import { topPayout } from "./rules.js";

/** @import { Requests } from "../lib/widgets.js" */
/** @import { Draft } from "./draft.js" */

/** A line under the felt. On a small screen, hints give way to a refusal. */
export const hint = (/** @type {unknown} */ content, { warning = false } = {}) =>
  content && h("p.hint", { class: warning && "warning" }, content);

/** Why this player may not bet, if so. The banner above says until when. */
export function reasonNotToBet() {
  if (session.me?.excluded_until) return t("blocked.excluded");
  if (session.me?.status === "suspended") return t("blocked.suspended");
  return isLaunched && recall("paused") ? launchText("paused") : null;
}

/**
 * Mistakes in the draft, the hold and the cap.
 *
 * @param {RuleSet} rules
 * @param {Table} table
 * @param {Draft} draft
 * @param {Bets | null} [placed] The bet that the server holds.
 */
export function betNotes(rules, table, draft, placed) {
  const ante = (placed ?? draft.bets).ante ?? 0;
  const amount = money(rules.reserve_antes * ante);
  const { max_payout: cap, max_payout_covers: covers = "main" } = table;
  const { capped } = topPayout(rules, table, draft.bets);
  const cut = cap !== null && capped > cap;
  const capNote = cap !== null && t(cut ? "cap.cuts" : `cap.${covers}`, { cap: shortMoney(cap), top: money(capped) });
  return [
    hint([...draft.mistakes.values()].join(" "), { warning: true }),
    hint(ante ? rules.reserve_antes > 0 && t(placed ? "isHeld" : "willBeHeld", { amount }) : t("anteFirst")),
    hint(capNote, { warning: cut }),
  ];
}

/** The way to more money, if there is one: a top-up of play money, or the operator's cashier. */
export function moreMoney(/** @type {Requests} */ requests) {
  if (!session.me?.top_up) return !session.me?.guest && siteButton("cashier", ".quiet.more-money");
  const topUp = () => api.post("/wallet/top-up").finally(refreshSession);
  return requests.button("button.quiet.more-money", frameText("topUp"), topUp);
}

/**
 * The last refusal, with a button for the Ante that would fit, and for more money if that is what is short.
 *
 * @param {Requests} requests
 * @param {Draft} draft
 */
export function refusalView(requests, draft) {
  const { problem } = requests;
  const ante = problem?.values.largest_ante;
  const fix = { type: "button", onclick: () => draft.set("ante", ante) };
  return h(
    "div.refusal",
    h("p.alert", { role: "alert" }, problem?.message),
    ante > 0 && h("button.quiet", fix, t("useAnte", { amount: money(ante) })),
    problem?.code === "insufficient_funds" && moreMoney(requests),
  );
}
