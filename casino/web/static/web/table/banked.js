// What a player-banked table adds: extra spots, the bank's cover, and offers to bank.

import { h, withValues } from "../lib/dom.js";
import { percent } from "../lib/format.js";
import { money, shortMoney } from "../lib/money.js";
import { field, panel } from "../lib/widgets.js";
import { labelOf, sum, topPayout } from "./rules.js";

/** Seats beside the player's own, played blind with the same Ante. */
export class ExtraSpots {
  #raises = new Map();
  #offered = [];

  constructor(draw, placed) {
    this.draw = draw;
    for (const [seat, multiple] of placed) this.#raises.set(seat, multiple);
  }

  /** Drops what no longer forms a run of free seats with the player's own, and finds the seats that could join it. */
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

  /** In the form that the API takes. */
  spots(rules, ante) {
    const raise = rules.streets.at(-1).bet;
    const chosen = [...this.#raises].sort(([a], [b]) => a - b);
    return chosen.map(([seat, multiple]) => ({ seat, bets: { ante, [raise]: multiple * ante } }));
  }

  view(rules, ante) {
    if (!this.#offered.length) return null;
    const raise = labelOf(rules, rules.streets.at(-1).bet);
    const picker = (seat) => {
      const onchange = ({ target }) => {
        if (target.value) this.#raises.set(seat, Number(target.value));
        else this.#raises.delete(seat);
        this.draw();
      };
      const option = (times) =>
        h("option", { value: times, selected: this.#raises.get(seat) === times }, `${raise} ${times}×`);
      const choices = h("select", { onchange }, h("option", { value: "" }, "No"), rules.blind_spot_raises.map(option));
      return h("label", { "data-key": seat }, `Extra spot ${seat}`, choices);
    };
    const edge = rules.figures?.blind_spot;
    const cost = edge ? `${percent(edge, 1)} of the Ante, or ${money(Math.round(edge * ante))} a spot,` : "far more";
    return [
      h("div.extra-spots", this.#offered.map(picker)),
      h(
        "p.hint",
        { class: this.#raises.size > 0 && "warning" },
        `An extra spot is played blind, which costs ${cost} on average.`,
      ),
    ];
  }
}

export function coverNote(rules, { bank, rake, max_payout: cap }, bets, extraSpots) {
  const raise = rules.streets.at(-1).bet;
  const tops = [
    topPayout(rules, bets),
    ...extraSpots.map((spot) => topPayout(rules, spot.bets, spot.bets[raise] / spot.bets.ante)),
  ];
  const top = sum(tops.map(({ main, side }) => Math.min(main, cap ?? main) + side));
  const short = top > bank.amount - Math.max(0, ...rake.map((line) => line.rake));
  const cover = short ? `cannot cover your top payout of ${money(top)}` : "is shared by all spots";
  return h(
    "p.hint",
    { class: short && "warning" },
    `The bank of ${shortMoney(bank.amount)} ${cover}. Bets are settled clockwise from the button until it runs out.`,
  );
}

export function offerPanel(table, seat, { onOffer, withdrawButton }) {
  const amount = {
    name: "amount",
    "aria-label": `Your bank, from ${shortMoney(table.min_bank)}`,
    inputmode: "numeric",
    required: true,
    value: shortMoney(seat.offer ?? table.min_bank),
  };
  return panel(
    "Bank the game",
    h(
      "p.muted.small",
      "The button passes among those who offer. The bank plays the dealer's cards, and pays the rake.",
    ),
    h(
      "form.offer",
      { onsubmit: withValues((values) => onOffer(values.amount)) },
      field(`From ${shortMoney(table.min_bank)}`, amount),
      h("button", seat.offer ? "Change offer" : "Offer to bank"),
    ),
    seat.offer && withdrawButton,
  );
}
