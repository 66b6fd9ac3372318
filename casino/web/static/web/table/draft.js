// The bet that the player is putting together, chip by chip. It always lies within the table's limits.

import { h } from "../lib/dom.js";
import { money, shortMoney } from "../lib/money.js";
import { recall, remember } from "../lib/storage.js";

const CHIPS = [1, 5, 25, 100, 500, 2_500, 10_000, 50_000, 100_000, 500_000, 2_500_000];
const CHIPS_IN_RACK = 5;

/** Coloured as the largest chip in the amount. */
export function chipView(cents) {
  const text = shortMoney(cents);
  const colour = CHIPS.findLastIndex((chip) => chip <= cents) % 6;
  return h(`span.chip.colour-${colour}`, { class: text.length > 3 && "long" }, text);
}

export class Draft {
  #earlier = [];

  constructor(player, table, rules, draw) {
    Object.assign(this, { name: `bet.${player}.${table.slug}`, draw });
    this.bets = recall(this.name) ?? { ante: table.limits.ante.min };
    this.fitTo(table, rules);
  }

  /** An operator can change the limits at any time. */
  fitTo({ limits }, { wager_unit: unit }) {
    this.limits = limits;
    const offered = Object.entries(this.bets).filter(([name]) => Object.hasOwn(limits, name));
    this.bets = Object.fromEntries(offered.map(([name, cents]) => [name, this.#within(name, cents)]));
    const least = Math.min(...Object.values(limits).map((limit) => limit.min));
    const most = Math.max(...Object.values(limits).map((limit) => limit.max));
    const smallest = CHIPS.findLast((chip) => chip <= least);
    this.chips = CHIPS.filter((chip) => chip >= smallest && chip <= most && chip % unit === 0).slice(0, CHIPS_IN_RACK);
    if (!this.chips.includes(this.chip)) this.chip = this.chips[0];
  }

  #within(name, cents) {
    return Math.min(Math.max(cents, this.limits[name].min), this.limits[name].max);
  }

  #change(bets) {
    if (JSON.stringify(bets) !== JSON.stringify(this.bets)) this.#earlier.push(this.bets);
    this.bets = bets;
    this.draw();
  }

  add(name) {
    this.#change({ ...this.bets, [name]: this.#within(name, (this.bets[name] ?? 0) + this.chip) });
  }

  /** Keeps the bet for a rebet, also after a reload. */
  placed() {
    remember(this.name, this.bets);
    this.#earlier = [];
  }

  get isRebet() {
    return JSON.stringify(recall(this.name)) === JSON.stringify(this.bets);
  }

  rack() {
    const pick = (chip) => {
      this.chip = chip;
      this.draw();
    };
    const undo = () => {
      this.bets = this.#earlier.pop() ?? this.bets;
      this.draw();
    };
    const chipButton = (chip) =>
      h(
        "button.rack-chip",
        {
          type: "button",
          "aria-label": `Chip of ${money(chip)}`,
          "aria-pressed": chip === this.chip,
          onclick: () => pick(chip),
        },
        chipView(chip),
      );
    return h(
      "div.rack",
      { role: "group", "aria-label": "Chips" },
      this.chips.map(chipButton),
      h("button.quiet", { type: "button", "aria-disabled": !this.#earlier.length, onclick: undo }, "Undo"),
      h("button.quiet", { type: "button", onclick: () => this.#change({}) }, "Clear"),
    );
  }
}
