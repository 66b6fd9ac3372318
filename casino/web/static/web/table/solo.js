// A solo table. The server holds the hand, so a reload only has to ask for it.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { keep, keptFor, recordOf, seedToSend } from "../lib/kept.js";
import { money } from "../lib/money.js";
import { Requests, refuse } from "../lib/widgets.js";
import { refreshSession, session } from "../session.js";
import { betNotes, Decisions, showTable, stakeOf } from "./controls.js";
import { Draft } from "./draft.js";
import { feltView } from "./felt.js";
import { settlementPanel } from "./panels.js";
import { rulesOf } from "./rules.js";

// What was seen before a deal is kept under this name until the hand's id is known.
const UNANSWERED = "unanswered";
// These mean that the page is behind: another tab has played, or the operator has changed the table.
const STALE = ["hand_open", "hand_over", "wrong_street", "illegal_action", "terms_changed", "table_closed"];

export async function openSoloHand() {
  const { results } = await api.get("/hands?status=open");
  return results.find((hand) => !hand.fairness.round_id);
}

export async function soloTable({ show, table }) {
  const player = session.me.id;
  let rules = await rulesOf(table.ruleset);
  let hand = null;
  let handRules = null;
  let betting = true;
  let openElsewhere = null;
  let caughtUpOn = null;
  const requests = new Requests(draw);
  const draft = new Draft(player, table, rules, draw);
  const decisions = new Decisions(requests, take);

  async function take(latest) {
    [handRules] = await Promise.all([rulesOf(latest.ruleset), refreshSession()]);
    hand = latest;
    betting = false;
  }

  async function resume() {
    const open = await openSoloHand();
    if (open?.table === table.slug) {
      const seen = keptFor(player, UNANSWERED);
      if (seen?.seeds.includes(open.fairness.client_seed)) file(open, seen);
      await take(open);
    } else if (hand?.status === "open") await take(await api.get(`/hands/${hand.id}`));
    openElsewhere = open?.table === table.slug ? null : open;
  }

  async function catchUp() {
    table = await api.get(`/tables/${table.slug}`);
    rules = await rulesOf(table.ruleset);
    draft.fitTo(table, rules);
    if (hand?.status !== "open") betting = true;
    await resume();
    draw();
  }

  function file(dealt, seen) {
    if (!keptFor(player, dealt.id)) keep(player, dealt.id, seen);
    keep(player, UNANSWERED, null);
  }

  async function deal() {
    if (!draft.bets.ante) refuse("Put a chip on the Ante first.");
    const { bets } = draft;
    // The commitment is read before the seed is drawn, so the server cannot have chosen it to suit the seed.
    const shown = await api.get("/seeds");
    const seed = seedToSend(player);
    const seen = recordOf(shown, [seed]);
    keep(player, UNANSWERED, seen);
    const dealt = await api.post("/hands", { table: table.slug, bets, client_seed: seed, terms: table.terms });
    file(dealt, seen);
    draft.placed();
    await take(dealt);
  }

  function controls() {
    if (hand?.status === "open") return decisions.view(table, hand);
    if (table.status === "closed" || table.mode !== "solo") return h("p.prompt", "This table is closed to solo play.");
    if (openElsewhere) {
      const link = h("a", { href: `#/table/${openElsewhere.table}` }, "Finish it first.");
      return h("p.prompt", "You have an open hand at another table. ", link);
    }
    const label = [betting ? "Deal" : "Rebet and deal", h("small", money(stakeOf(rules, draft.bets)))];
    return [
      h(
        "div.buttons",
        { "data-key": betting ? "betting" : "over" },
        betting ? draft.rack() : requests.button("button.action", "Change bet", () => (betting = true)),
        requests.button("button.action.primary", label, deal, { "data-resume": true }),
      ),
      betNotes(rules, table, draft.bets),
    ];
  }

  function draw() {
    if (STALE.includes(requests.problem?.code) && caughtUpOn !== requests.problem) {
      caughtUpOn = requests.problem;
      catchUp();
    }
    showTable(show, {
      table,
      rules: betting ? rules : handRules,
      felt: feltView(betting ? { rules, draft } : { rules: handRules, hand }),
      controls: [requests.alert(), controls()],
      panels: settlementPanel(handRules, hand, { title: betting ? "Last hand" : "Settlement" }),
    });
  }

  await resume();
  draw();
}
