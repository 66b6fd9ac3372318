// The optional coach: after a hand, what each decision cost against the best one.

import { api, PATIENTLY, Problem } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { money } from "../lib/money.js";
import { actionName, streetName } from "../lib/terms.js";
import { t } from "../text/table.js";
import { isOn } from "./options.js";
import { ownSeat } from "./rules.js";

/** @typedef {{ street: string, action: string, best: string, cost: number }} Reviewed `cost` is in Antes. */

/** @type {(decisions: Reviewed[], ante: number) => string} */
function remarks(decisions, ante) {
  const remark = ({ street, action, best, cost }) => {
    const amount = Math.round(cost * ante);
    const values = { street: streetName(street), action: actionName(action), best: actionName(best) };
    return t(amount ? "coach.cost" : "coach.close", { ...values, amount: money(amount) });
  };
  const costly = decisions.filter((decision) => decision.cost > 0);
  return costly.map(remark).join(" ") || t("coach.best");
}

export class Coach {
  /** @type {{ hand: string, text: string } | undefined} */
  #latest;

  constructor(/** @type {() => void} */ draw) {
    this.draw = draw;
  }

  /**
   * Asks for the review the first time that a hand is drawn.
   *
   * @param {Table} table
   * @param {Hand | null} hand
   */
  view(table, hand) {
    const seat = ownSeat(hand);
    if (!isOn("coach") || !table.advice || hand?.status !== "settled" || !seat?.decisions.length) return null;
    if (this.#latest?.hand !== hand.id) {
      this.#latest = { hand: hand.id, text: t("advice.working") };
      this.#review(this.#latest, seat.bets.ante);
    }
    return h("p.hint.coach", { role: "status" }, h("b", t("coach")), " ", this.#latest.text);
  }

  /** @type {(review: { hand: string, text: string }, ante: number) => Promise<void>} */
  async #review(review, ante) {
    try {
      review.text = remarks((await api.get(`/hands/${review.hand}/review`, PATIENTLY)).decisions, ante);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      review.text = error.message;
    }
    this.draw();
  }
}
