// The bet that the player is putting together, with chips or by typing. It always lies within the table's limits.

import { h } from "../lib/dom.js";
import { money, moneyRange, parseMoney, shortMoney } from "../lib/money.js";
import { recall, remember } from "../lib/storage.js";
import { refuse } from "../lib/widgets.js";
import { t } from "../text/betting.js";
import { chipsFor, chipView } from "./chips.js";
import { labelOf } from "./rules.js";

/** @type {(a: Bets, b: Bets) => boolean} */
export const sameBets = (a, b) => Object.keys({ ...a, ...b }).every((name) => a[name] === b[name]);

export class Draft {
  /** @type {Bets} The Ante and the side bets. */
  bets;
  /** @type {Map<string, string>} What is wrong with the text typed for a bet, by its name. */
  mistakes = new Map();
  /** Counts the changes that were not typed, after which the fields must be filled in afresh. */
  revision = 0;
  /** @type {Bets[]} */
  #earlier = [];
  /** @type {Bets} */
  #followed = {};
  #anteIsDefault;
  #chip = 0;
  #storageName;

  /**
   * @param {string | undefined} player
   * @param {Table} table
   * @param {RuleSet} rules
   * @param {() => void} onChange Called after each change by the player.
   */
  constructor(player, table, rules, onChange) {
    this.#storageName = `bet.${player}.${table.slug}`;
    this.onChange = onChange;
    this.limits = table.limits;
    this.rules = rules;
    const last = recall(this.#storageName);
    this.#anteIsDefault = !last;
    this.bets = this.#fitted(last ?? { ante: table.limits.ante.min });
  }

  /**
   * An operator can change the limits at any time.
   *
   * @type {(table: Table, rules: RuleSet) => void}
   */
  fitTo(table, rules) {
    this.limits = table.limits;
    this.rules = rules;
    this.#replace(this.#fitted(this.bets));
  }

  /** Starts again from a bet that the server holds, unless it is the one that was followed last. */
  follow(/** @type {Bets | null | undefined} */ held) {
    const bets = this.#fitted(held ?? {});
    if (held && !sameBets(bets, this.#followed)) {
      this.#replace(bets);
      this.markPlaced();
    }
    this.#followed = bets;
  }

  #fitted(/** @type {Bets} */ bets) {
    const offered = Object.entries(bets).filter(([name]) => Object.hasOwn(this.limits, name));
    const within = (amount, { min, max }) => Math.min(Math.max(amount, min), max);
    return Object.fromEntries(offered.map(([name, amount]) => [name, within(amount, this.limits[name])]));
  }

  #replace(/** @type {Bets} */ bets) {
    if (sameBets(bets, this.bets)) return;
    this.bets = bets;
    this.#refillFields();
  }

  #refillFields() {
    this.mistakes.clear();
    this.revision += 1;
  }

  #change(/** @type {Bets} */ bets) {
    if (!sameBets(bets, this.bets)) this.#earlier.push(this.bets);
    this.bets = this.#fitted(bets);
  }

  /** @type {(name: string, amount: number) => void} */
  set(name, amount) {
    if (name === "ante") this.#anteIsDefault = false;
    this.#change({ ...this.bets, [name]: amount });
    this.#refillFields();
    this.onChange();
  }

  /** Adds the chosen chip. The first one on the Ante replaces the default, which the player never chose. */
  addChip(/** @type {string} */ name) {
    const before = name === "ante" && this.#anteIsDefault ? 0 : (this.bets[name] ?? 0);
    this.set(name, before + this.#chosenChip);
  }

  /** @type {(name: string, text: string) => void} */
  type(name, text) {
    const amount = text.trim() ? parseMoney(text) : 0;
    const mistake = amount !== 0 && this.#mistakeIn(name, amount);
    if (mistake) this.mistakes.set(name, mistake);
    else {
      const { [name]: _replaced, ...others } = this.bets;
      this.#change(amount ? { ...others, [name]: amount } : others);
      this.mistakes.delete(name);
    }
    if (name === "ante") this.#anteIsDefault = false;
    this.onChange();
  }

  /** @type {(name: string, amount: number | null) => string | false} */
  #mistakeIn(name, amount) {
    const [bet, { min, max }, unit] = [labelOf(this.rules, name), this.limits[name], this.rules.wager_unit];
    if (amount === null || amount < min || amount > max) {
      return t("typed.range", { bet, min: money(min), max: money(max) });
    }
    return amount % unit !== 0 && t("typed.multiple", { bet, unit: money(unit) });
  }

  /** The bets to send. Refuses if there is no Ante, or a typed amount is wrong. */
  checked() {
    for (const mistake of this.mistakes.values()) refuse(mistake);
    return this.bets.ante ? this.bets : refuse(t("anteFirst"));
  }

  /** Keeps the bet for a rebet, also after a reload. */
  markPlaced() {
    remember(this.#storageName, this.bets);
    this.#earlier = [];
    this.#anteIsDefault = false;
  }

  get isRebet() {
    return sameBets(recall(this.#storageName) ?? {}, this.bets) && Boolean(this.bets.ante);
  }

  get #chips() {
    return chipsFor(this.limits, this.rules.wager_unit);
  }

  get #chosenChip() {
    return this.#chips.includes(this.#chip) ? this.#chip : this.#chips[0];
  }

  /** The field in which a bet's stake can be typed, and its limits. */
  field(/** @type {string} */ name) {
    const [bet, range] = [labelOf(this.rules, name), moneyRange(this.limits[name])];
    const input = h("input", {
      "data-key": this.revision,
      "aria-label": t("typed.label", { bet, range }),
      "aria-invalid": this.mistakes.has(name),
      class: shortMoney(this.limits[name].max - 1).length > 6 && "long",
      inputmode: "decimal",
      autocomplete: "off",
      value: this.bets[name] ? shortMoney(this.bets[name]) : "",
      oninput: ({ target }) => this.type(name, target.value),
    });
    return [input, h("small", range)];
  }

  rack() {
    const button = (selector, label, change, attributes) => {
      const onclick = () => {
        change();
        this.#refillFields();
        this.onChange();
      };
      return h(selector, { type: "button", onclick, ...attributes }, label);
    };
    const chipButton = (chip) =>
      button("button.rack-chip", chipView(chip), () => this.#choose(chip), {
        "aria-label": t("chipOf", { amount: money(chip) }),
        "aria-pressed": chip === this.#chosenChip,
      });
    return h(
      "div.rack",
      { role: "group", "aria-label": t("chips") },
      this.#chips.map(chipButton),
      button("button.quiet.undo", h("span", t("undo")), () => this.#undo(), { "aria-disabled": !this.#earlier.length }),
      button("button.quiet.clear", h("span", t("clear")), () => this.#change({})),
    );
  }

  #choose(/** @type {number} */ chip) {
    this.#chip = chip;
  }

  #undo() {
    this.bets = this.#fitted(this.#earlier.pop() ?? this.bets);
  }
}
