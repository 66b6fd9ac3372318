// The player's turn: the buttons, why a raise is missing from them, and advice.

import { api, PATIENTLY } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { money, signedMoney } from "../lib/money.js";
import { wordProblem } from "../lib/problems.js";
import { actionName, multipleOf } from "../lib/terms.js";
import { Requests } from "../lib/widgets.js";
import { session } from "../session.js";
import { t } from "../text/table.js";
import { hint, moreMoney } from "./betting.js";
import { labelOf, sum } from "./rules.js";

/** @typedef {{ street: string, action: string, actions: string[], expected: Record<string, number> }} Advice */

/** @type {(advice: Advice, ante: number) => unknown[]} */
function adviceText({ action, actions, expected }, ante) {
  const averages = actions.map((each) => `${actionName(each)} ${signedMoney(Math.round(expected[each] * ante))}`);
  return [
    h("b", t("advice.best", { action: actionName(action) })),
    ` ${t("advice.averages", { averages: averages.join(" · ") })}`,
  ];
}

/** What the player is choosing between, for someone who does not know the game. */
function choiceText(/** @type {RuleSet} */ rules, /** @type {Hand} */ hand, /** @type {HandSeat} */ seat) {
  const index = rules.streets.findIndex((street) => street.name === hand.street);
  const { bet, otherwise } = rules.streets[index];
  const mainBets = rules.bets.filter(({ kind }) => kind !== "side").map(({ name }) => seat.bets[name] ?? 0);
  const later = rules.streets.slice(index + 1).flatMap((street) => (street.bet === bet ? street.raises : []));
  return [
    t(`choice.${otherwise}`, { bet: labelOf(rules, bet), amount: money(sum(mainBets)) }),
    otherwise === "check" && later.length > 0 && ` ${t("choice.later", { multiple: Math.max(...later) })}`,
  ];
}

/** Whether the player's money has grown since a raise was left out for lack of it. */
export const hasMoreMoney = (/** @type {HandSeat | undefined} */ seat) =>
  Boolean(seat?.unaffordable?.some(({ available }) => available < (session.wallet?.available ?? 0)));

export class Decisions {
  /** @type {{ moment: string, requests: Requests, advice?: Advice } | undefined} */
  #asking;

  /**
   * @param {Requests} requests
   * @param {(hand: Hand) => Promise<void>} onAnswer Gets the hand after each decision.
   */
  constructor(requests, onAnswer) {
    this.requests = requests;
    this.onAnswer = onAnswer;
  }

  /** Each decision's advice has requests of its own, so that a slow answer holds up nothing else. */
  #askingAt(/** @type {string} */ moment) {
    if (this.#asking?.moment !== moment) this.#asking = { moment, requests: new Requests(this.requests.draw) };
    return this.#asking;
  }

  /**
   * @param {Table} table
   * @param {RuleSet} rules
   * @param {Hand} hand
   * @param {HandSeat} seat
   */
  view(table, rules, hand, seat) {
    const moment = `${hand.id} ${hand.street}`;
    const asking = this.#askingAt(moment);
    const advice = asking.advice?.street === hand.street ? asking.advice : undefined;
    const ask = async () => {
      asking.advice = await api.get(`/hands/${hand.id}/advice`, PATIENTLY);
    };
    const button = (/** @type {string} */ action) => {
      const cost = multipleOf(action) * seat.bets.ante;
      const decide = async () =>
        this.onAnswer(await api.post(`/hands/${hand.id}/actions`, { street: hand.street, action }));
      return this.requests.button("button.action", [actionName(action), cost > 0 && h("small", money(cost))], decide, {
        class: [cost > 0 && "primary", advice?.action === action && "advised"],
      });
    };
    const group = { role: "group", "aria-label": t("yourDecision"), "data-key": moment, tabindex: -1 };
    const adviceLine = asking.requests.busy
      ? t("advice.working")
      : (asking.requests.problem?.message ?? (advice && adviceText(advice, seat.bets.ante)));
    return {
      messages: [
        seat.unaffordable?.map((raise) =>
          hint(wordProblem({ code: "insufficient_funds", ...raise }), { warning: true }),
        ),
        Boolean(seat.unaffordable?.length) && !this.requests.problem && moreMoney(this.requests),
        h("p.hint", { role: "status" }, adviceLine ?? (!seat.unaffordable?.length && choiceText(rules, hand, seat))),
      ],
      buttons: h(
        "div.buttons",
        { ...group, "data-deciding": true, "data-resume": true },
        seat.actions.map(button),
        table.advice && asking.requests.button("button.quiet", t("advice"), ask),
      ),
    };
  }
}
