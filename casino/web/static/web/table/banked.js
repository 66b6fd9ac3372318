// What a player-banked table adds: extra spots, the bank's cover, and offers to bank.

import { h, withValues } from "../lib/dom.js";
import { percent } from "../lib/format.js";
import { money, shortMoney } from "../lib/money.js";
import { field, panel } from "../lib/widgets.js";
import { t } from "../text/betting.js";
import { hint } from "./betting.js";
import { blindRaiseBet, labelOf, sum, topPayout } from "./rules.js";

/** @type {(rules: RuleSet, spot: ExtraSpot) => number} */
const raiseAntes = (rules, { bets }) => bets[blindRaiseBet(rules)] / bets.ante;

/** @type {(rules: RuleSet, spots: ExtraSpot[]) => string} */
const describe = (rules, spots) =>
  spots
    .map((spot) => `${spot.seat}:${raiseAntes(rules, spot)}`)
    .sort()
    .join();

/** Seats beside the player's own, played blind with the same Ante. */
export class ExtraSpots {
  /** @type {Map<number, number>} The raise in Antes, by seat. */
  #raises = new Map();
  /** @type {number[]} */
  #offered = [];
  #followed = "";

  constructor(/** @type {() => void} */ onChange) {
    this.onChange = onChange;
  }

  /**
   * Starts again from the spots that the server holds, unless they are those that were followed last.
   *
   * @type {(rules: RuleSet, seat: TableSeat) => void}
   */
  follow(rules, { bets, extra_spots: held = [] }) {
    const described = bets ? `held ${describe(rules, held)}` : "";
    if (bets && described !== this.#followed) {
      this.#raises = new Map(held.map((spot) => [spot.seat, raiseAntes(rules, spot)]));
    }
    this.#followed = described;
  }

  /** @type {(rules: RuleSet, seat: TableSeat) => boolean} */
  areHeldBy(rules, seat) {
    return describe(rules, seat.extra_spots ?? []) === describe(rules, this.spots(rules, 1));
  }

  /**
   * Drops what no longer forms a run of free seats with the player's own, and finds the seats that could join it.
   *
   * @type {(table: LiveTable, own: number) => void}
   */
  fitTo(table, own) {
    const others = table.seats.filter((seat) => !seat.you);
    const taken = others.flatMap((seat) => [seat, ...(seat.extra_spots ?? [])]).map(({ seat }) => seat);
    const free = (seat) => seat >= 1 && seat <= table.seat_count && !taken.includes(seat);
    const run = new Map();
    const full = () => run.size + 1 >= (table.max_spots ?? 1);
    const ends = [-1, 1].map((step) => {
      let seat = own + step;
      for (; free(seat) && this.#raises.has(seat) && !full(); seat += step) run.set(seat, this.#raises.get(seat));
      return seat;
    });
    this.#raises = run;
    this.#offered = [...run.keys(), ...(full() ? [] : ends.filter(free))].sort((a, b) => a - b);
  }

  /**
   * In the form that the API takes.
   *
   * @type {(rules: RuleSet, ante: number) => ExtraSpot[]}
   */
  spots(rules, ante) {
    const chosen = [...this.#raises].sort(([a], [b]) => a - b);
    return chosen.map(([seat, multiple]) => ({ seat, bets: { ante, [blindRaiseBet(rules)]: multiple * ante } }));
  }

  pickers(/** @type {RuleSet} */ rules) {
    const raise = labelOf(rules, blindRaiseBet(rules));
    const picker = (/** @type {number} */ seat) => {
      const onchange = ({ target }) => {
        if (target.value) this.#raises.set(seat, Number(target.value));
        else this.#raises.delete(seat);
        this.onChange();
      };
      const option = (times) =>
        h("option", { value: times, selected: this.#raises.get(seat) === times }, `${seat}: ${raise} ${times}×`);
      return h(
        "select",
        { onchange, "aria-label": t("extraSpot", { seat }), "data-key": `${seat} ${this.#followed}` },
        h("option", { value: "" }, t("extraSpot.add", { seat })),
        rules.blind_spot_raises.map(option),
      );
    };
    return h("div.extra-spots", this.#offered.map(picker));
  }

  /** @type {(rules: RuleSet, ante: number) => unknown} */
  costNote(rules, ante) {
    if (!this.#offered.length) return null;
    const edge = rules.figures?.blind_spot;
    const text = edge
      ? t("extraSpot.cost", { edge: percent(edge, 1), amount: money(Math.round(edge * ante)) })
      : t("extraSpot.costUnknown");
    return this.#raises.size ? hint(text, { warning: true }) : h("p.hint.spare", text);
  }
}

/** @type {(rules: RuleSet, table: Table, bets: Bets, extraSpots: ExtraSpot[]) => unknown} */
export function coverNote(rules, table, bets, extraSpots) {
  const { bank, rake = [], max_payout: cap } = table;
  if (!bank) return null;
  const tops = [
    topPayout(rules, table, bets),
    ...extraSpots.map((spot) => topPayout(rules, table, spot.bets, raiseAntes(rules, spot))),
  ];
  const top = sum(tops.map(({ capped, uncapped }) => Math.min(capped, cap ?? capped) + uncapped));
  const values = { bank: shortMoney(bank.amount), top: money(top) };
  const short = top > bank.amount - Math.max(0, ...rake.map((line) => line.rake));
  return [
    short && hint(t("bank.short", values), { warning: true }),
    h("p.hint.spare", !short && `${t("bank.shared", values)} `, t("bank.order")),
  ];
}

/** @type {(table: Table, seat: TableSeat, onOffer: (text: string) => void) => HTMLElement} */
export function offerForm({ min_bank: least = 0 }, seat, onOffer) {
  const amount = { name: "amount", inputmode: "decimal", required: true, value: shortMoney(seat.offer ?? least) };
  return h(
    "form.offer",
    { onsubmit: withValues((values) => onOffer(values.amount)) },
    field(t("offer.amount", { amount: shortMoney(least) }), amount),
    h("button", t(seat.offer ? "offer.change" : "offer.make")),
  );
}

export const offerPanel = (/** @type {unknown[]} */ ...content) =>
  panel(t("offer.title"), h("p.muted.small", t("offer.about")), content);
