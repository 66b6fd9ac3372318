// What a table did, or is about to do, to the player without their asking.

import { api, nextPath } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { money } from "../lib/money.js";
import { wordProblem } from "../lib/problems.js";
import { recall, remember } from "../lib/storage.js";
import { t } from "../text/notices.js";
import { secondsUntil } from "./clock.js";
import { ownSeat } from "./rules.js";

const IDLE_WARNING_SECONDS = 60;
// An absent player loses their seat within a few rounds, so the cause is never further on than this.
const MOST_PAGES = 5;

export const mySeat = (/** @type {LiveTable} */ { seats }) => seats.find((seat) => seat.you);

export const noticeView = (/** @type {unknown[]} */ notices) =>
  h("p.notice", { role: "status" }, notices.filter(Boolean).join(" "));

/** Says so if the clock, and not the player, made their latest decision in the hand. */
export function timeOutNotice(/** @type {Hand | null} */ hand) {
  const last = ownSeat(hand)?.decisions.at(-1);
  return last?.timed_out && t(last.action === "fold" ? "clock.folded" : "clock.checked");
}

/** @type {(table: LiveTable, seat: TableSeat) => string | false} */
function seatWarning({ phase }, seat) {
  const { rounds_left: roundsLeft, idle_until: idleUntil } = seat;
  // An offer that waits its turn for the button keeps the seat, as a bet does.
  const takesPart = seat.bets || (seat.offer && !seat.offer_skipped);
  if (idleUntil && secondsUntil(idleUntil) <= IDLE_WARNING_SECONDS) return t("seat.idleSoon");
  return (
    roundsLeft === 0 && !takesPart && t(phase === "waiting" || phase === "betting" ? "seat.betNow" : "seat.betNext")
  );
}

/** @type {(table: LiveTable, seat: TableSeat) => string | null} */
function offerWarning(table, { offer, offer_skipped: why }) {
  if (!offer || !why) return null;
  const reason =
    why.code === "invalid" ? t("offer.tooSmall", { amount: money(table.min_bank ?? 0) }) : wordProblem(why);
  return `${t("offer.skipped", { amount: money(offer) })} ${reason}`;
}

/** What is about to happen to the player's seat, and to their offer to bank. */
export function warnings(/** @type {LiveTable} */ table) {
  const seat = mySeat(table);
  return seat ? [seatWarning(table, seat), offerWarning(table, seat)] : [];
}

/**
 * The keys of the messages that a run of events has for one player.
 *
 * @param {{ type: string, data: any }[]} events
 * @param {string} name
 * @param {number} [place] The player's seat, since two players may have one display name.
 */
function newsIn(events, name, place) {
  let [bet, seat] = ["", ""];
  for (const { type, data } of events) {
    // A cancelled window gives its reason just after it has handed the bets back.
    if (type === "window_cancelled" && bet === "bet.window_cancelled") bet = `bet.${data.reason}`;
    if (data.player !== name || (type !== "player_sat" && data.seat !== (place ?? data.seat))) continue;
    if (type === "bet_placed") bet = "";
    if (type === "bet_withdrawn") bet = `bet.${data.reason}`;
    if (type === "player_sat") seat = "";
    if (type === "player_left") seat = `seat.${data.reason}`;
  }
  return [bet, seat];
}

/**
 * Finds out why a bet or a seat is gone, from the table's events. What was last seen is remembered, so a player who
 * comes back after closing the page is told too.
 */
export class TableNews {
  /** @type {string[]} */
  #keys = [];
  /** @type {{ version: number, hasBet: boolean, seat?: number } | null} Null while the player has no seat. */
  #seen;
  #storageName;

  /**
   * @param {Me | null} me
   * @param {string} slug
   */
  constructor(me, slug) {
    this.name = me?.display_name ?? "";
    this.#storageName = `seen.${me?.id}.${slug}`;
    this.#seen = recall(this.#storageName);
  }

  get notices() {
    return this.#keys.map((key) => t.optional(key));
  }

  /** Call it with every answer about the table, in order. Resolves once `notices` is up to date. */
  async update(/** @type {LiveTable} */ table) {
    const [before, seat] = [this.#seen, mySeat(table)];
    const hasBet = Boolean(seat?.bets) && table.phase !== "playing";
    this.#seen = seat ? { version: table.version, hasBet, seat: seat.seat } : null;
    remember(this.#storageName, this.#seen);
    if (seat?.bets || (seat && !before)) this.#keys = [];
    else if (before && (before.hasBet || !seat)) {
      const keys = newsIn(await this.#eventsAfter(table.slug, before.version), this.name, before.seat);
      if (!this.#seen?.hasBet) this.#keys = keys;
    }
  }

  /** @type {(slug: string, version: number) => Promise<{ type: string, data: any }[]>} */
  async #eventsAfter(slug, version) {
    const pages = [await api.get(`/tables/${slug}/events?after=${version}`)];
    while (pages.at(-1).next && pages.length < MOST_PAGES) pages.push(await api.get(nextPath(pages.at(-1))));
    return pages.flatMap((page) => page.results);
  }
}
