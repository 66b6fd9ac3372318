// Betting at a live table: the draft, beside the bet that the server holds.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { sendToTable } from "../lib/kept.js";
import { money } from "../lib/money.js";
import { t } from "../text/betting.js";
import { coverNote, ExtraSpots } from "./banked.js";
import { betNotes } from "./betting.js";
import { Draft, sameBets } from "./draft.js";
import { mySeat } from "./notices.js";
import { stakeOf, sum, withMatching } from "./rules.js";

/** @typedef {(selector: string, label: unknown, send: () => Promise<LiveTable>, attributes?: object) => HTMLElement} TableButton */

export class LiveBet {
  /**
   * @param {string} player
   * @param {LiveTable} table
   * @param {RuleSet} rules
   * @param {() => void} onChange Called after each change by the player.
   */
  constructor(player, table, rules, onChange) {
    this.player = player;
    this.table = table;
    this.rules = rules;
    this.draft = new Draft(player, table, rules, onChange);
    this.extras = new ExtraSpots(onChange);
  }

  /**
   * Brings the draft into line with the table, which another device may have bet at.
   *
   * @type {(table: LiveTable, rules: RuleSet) => void}
   */
  update(table, rules) {
    this.table = table;
    this.rules = rules;
    this.draft.fitTo(table, rules);
    const seat = mySeat(table);
    if (!seat) return;
    this.draft.follow(seat.bets);
    this.extras.follow(rules, seat);
  }

  async #place() {
    const { table, rules, draft } = this;
    const bets = draft.checked();
    const body = { bets, terms: table.terms, extra_spots: this.extras.spots(rules, bets.ante) };
    const send = (seed) => api.put(`/tables/${table.slug}/bet`, { ...body, client_seed: seed });
    return sendToTable(this.player, table.slug, send);
  }

  /**
   * @param {TableSeat} seat
   * @param {TableButton} tableButton
   */
  view(seat, tableButton) {
    const { table, rules, draft, extras } = this;
    extras.fitTo(table, seat.seat);
    const ante = draft.bets.ante ?? 0;
    const spots = ante ? extras.spots(rules, ante) : [];
    const totalOf = (/** @type {Bets} */ own, /** @type {ExtraSpot[]} */ more = []) =>
      money(sum([own, ...more.map((spot) => spot.bets)].map((bets) => stakeOf(rules, bets))));
    const placed = seat.bets;
    const unchanged = placed && sameBets(placed, withMatching(rules, draft.bets)) && extras.areHeldBy(rules, seat);
    const label = [
      t(placed ? "changeBet" : draft.isRebet ? "rebet" : "placeBet"),
      h("small", totalOf(draft.bets, spots)),
    ];
    const status = placed
      ? [h("b", t("placed", { amount: totalOf(placed, seat.extra_spots) })), !unchanged && ` ${t("changeNotPlaced")}`]
      : t("notPlaced");
    return {
      messages: [
        h("p.hint.bet-status", { role: "status" }, status),
        betNotes(rules, table, draft, placed),
        coverNote(rules, table, draft.bets, spots),
        extras.costNote(rules, ante),
      ],
      buttons: h(
        "div.buttons",
        { "data-key": "betting" },
        extras.pickers(rules),
        draft.rack(),
        placed && tableButton("button.action", t("takeBack"), () => api.delete(`/tables/${table.slug}/bet`)),
        tableButton("button.action", label, () => this.#place(), {
          class: !unchanged && "primary",
          "data-resume": true,
        }),
      ),
    };
  }
}
