// A solo table. The server holds the hand, so a reload only has to ask for it.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { dealSolo, sawHand } from "../lib/kept.js";
import { money } from "../lib/money.js";
import { Requests } from "../lib/widgets.js";
import { refreshSession, session, sessionEvents } from "../session.js";
import { t } from "../text/table.js";
import { betNotes, hint, reasonNotToBet, refusalView } from "./betting.js";
import { Coach } from "./coach.js";
import { Decisions, hasMoreMoney } from "./decisions.js";
import { Draft } from "./draft.js";
import { feltView } from "./felt.js";
import { showTable } from "./layout.js";
import { noticeView, timeOutNotice } from "./notices.js";
import { optionsPanel } from "./options.js";
import { rulePanels } from "./panels.js";
import { ownSeat, rulesOf, stakeOf } from "./rules.js";
import { resultSummary, settlementPanel } from "./settlement.js";

// These mean that the page is behind: another tab has played, or the table or the account has changed.
const STALE = [
  "hand_open",
  "hand_over",
  "wrong_street",
  "illegal_action",
  "terms_changed",
  "table_closed",
  "excluded",
  "suspended",
];

const isSolo = (/** @type {Hand} */ hand) => !hand.fairness.round_id;

/** @returns {Promise<Hand | undefined>} */
export async function openSoloHand() {
  return (await api.get("/hands?status=open")).results.find(isSolo);
}

/** @type {(visit: Visit, table: Table, me: Me) => Promise<void>} */
export async function soloTable({ show, signal }, table, me) {
  let rules = await rulesOf(table.ruleset);
  let handRules = rules;
  /** @type {Hand | null} The latest one here. */
  let hand = null;
  /** @type {Hand | undefined} */
  let openElsewhere;
  /** @type {unknown} */
  let caughtUpOn;
  let betting = true;
  const requests = new Requests(draw);
  const draft = new Draft(me.id, table, rules, changeBet);
  const decisions = new Decisions(requests, take);
  const coach = new Coach(draw);

  function changeBet() {
    betting = true;
    requests.problem = null;
    draw();
  }

  async function take(/** @type {Hand} */ latest) {
    sawHand(me.id, latest);
    [handRules] = await Promise.all([rulesOf(latest.ruleset), refreshSession()]);
    hand = latest;
    betting = false;
    draft.follow(ownSeat(hand)?.bets);
  }

  /** Finds the open hand, or else the last one. A result stays on the felt if it is of this session. */
  async function resume() {
    const [open, last] = await Promise.all([openSoloHand(), api.get(`/hands?table=${table.slug}&limit=1`)]);
    openElsewhere = open?.table === table.slug ? undefined : open;
    const latest = open?.table === table.slug ? open : last.results.find(isSolo);
    if (!latest || (latest.id === hand?.id && hand?.status !== "open")) return;
    await take(latest);
    betting = Boolean(latest.ended_at) && Date.parse(latest.ended_at) < Date.parse(me.session.started_at);
  }

  async function catchUp() {
    [table] = await Promise.all([api.get(`/tables/${table.slug}`), refreshSession()]);
    rules = await rulesOf(table.ruleset);
    draft.fitTo(table, rules);
    if (hand?.status !== "open") betting = true;
    await resume();
    draw();
  }

  async function deal() {
    const body = { table: table.slug, bets: draft.checked(), terms: table.terms };
    await take(await dealSolo(me.id, (seed) => api.post("/hands", { ...body, client_seed: seed })));
    draft.markPlaced();
  }

  /** Why no hand can be dealt here just now, if so. */
  function reasonToWait() {
    if (table.out_of_order) return t("wait.outOfOrder");
    if (table.status === "closed" || table.mode !== "solo") return t("closedToSolo");
    const link = openElsewhere && h("a", { href: `#/table/${openElsewhere.table}` }, t("finishItFirst"));
    return link ? [t("openElsewhere"), " ", link] : reasonNotToBet();
  }

  function controls() {
    const seat = ownSeat(hand);
    if (hand?.status === "open" && seat) return decisions.view(table, handRules, hand, seat);
    const result = !betting && [resultSummary(handRules, hand), coach.view(table, hand)];
    const waiting = reasonToWait();
    if (waiting) return { messages: result, buttons: h("p.prompt", waiting) };
    const label = [t(betting ? "deal" : "rebetAndDeal"), h("small", money(stakeOf(rules, draft.bets)))];
    const invitation = !hand && hint(h("a", { href: `#/learn/${rules.slug}` }, t("newHere")));
    return {
      messages: result || [betNotes(rules, table, draft), invitation],
      buttons: h(
        "div.buttons",
        { "data-key": betting ? "betting" : "over" },
        betting ? draft.rack() : requests.button("button.action", t("changeBet"), changeBet),
        requests.button("button.action.primary", label, deal, { "data-resume": true }),
      ),
    };
  }

  function draw() {
    if (STALE.includes(requests.problem?.code ?? "") && caughtUpOn !== requests.problem) {
      caughtUpOn = requests.problem;
      catchUp();
    }
    const { messages, buttons } = controls();
    const shownRules = betting ? rules : handRules;
    showTable(show, {
      title: table.name,
      subtitle: shownRules.name,
      felt: feltView(betting ? { rules, draft: reasonToWait() ? null : draft } : { rules: handRules, hand }),
      messages: [refusalView(requests, draft), noticeView([timeOutNotice(hand)]), messages],
      buttons,
      panels: [
        settlementPanel(handRules, hand, { title: betting ? "lastHand" : "title" }),
        rulePanels(shownRules, table),
        optionsPanel(table.advice ? ["coach", "fourColours"] : ["fourColours"], draw),
      ],
    });
  }

  /** Money that arrives during a hand may bring a raise within reach. */
  async function sessionChanged() {
    draw();
    const waiting = hand;
    if (requests.busy || !waiting || !hasMoreMoney(ownSeat(waiting))) return;
    const latest = await api.get(`/hands/${waiting.id}`);
    if (hand !== waiting) return;
    hand = latest;
    draw();
  }

  await Promise.all([resume(), refreshSession()]);
  draw();
  sessionEvents.addEventListener("change", () => session.me && sessionChanged(), { signal });
}
