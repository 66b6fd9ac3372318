// Under the felt: decisions, advice, and what a player should know before betting.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { money, shortMoney, signedMoney } from "../lib/money.js";
import { actionName } from "../lib/terms.js";
import { rulePanels } from "./panels.js";
import { multipleOf, ownSeat, sum, topPayout, withMatching } from "./rules.js";

export class Decisions {
  #advice = null;

  /** `onAnswer` gets the hand after each decision. */
  constructor(requests, onAnswer) {
    Object.assign(this, { requests, onAnswer });
  }

  view(table, hand) {
    const seat = ownSeat(hand);
    const moment = `${hand.id} ${hand.street}`;
    const advice = this.#advice?.moment === moment ? this.#advice : null;
    const ask = async () => (this.#advice = { moment, ...(await api.get(`/hands/${hand.id}/advice`)) });
    const button = (action) => {
      const cost = multipleOf(action) * seat.bets.ante;
      const decide = async () =>
        this.onAnswer(await api.post(`/hands/${hand.id}/actions`, { street: hand.street, action }));
      return this.requests.button("button.action", [actionName(action), cost > 0 && h("small", money(cost))], decide, {
        class: [cost > 0 && "primary", advice?.action === action && "advised"],
        "data-key": `${moment} ${action}`,
      });
    };
    return [
      h(
        "div.buttons",
        {
          role: "group",
          "aria-label": "Your decision",
          "data-key": moment,
          "data-deciding": true,
          "data-resume": true,
          tabindex: -1,
        },
        seat.actions.map(button),
        table.advice && this.requests.button("button.quiet", "Advice", ask),
      ),
      h("p.hint", { role: "status" }, advice && adviceText(advice, seat.bets.ante)),
    ];
  }
}

function adviceText({ action, actions, expected }, ante) {
  const averages = actions.map((each) => `${actionName(each)} ${signedMoney(Math.round(expected[each] * ante))}`);
  return [h("b", `Best: ${actionName(action)}.`), ` Average result, side bets aside: ${averages.join(" · ")}`];
}

export const stakeOf = (rules, bets) => sum(Object.values(withMatching(rules, bets)));

/** The hold and the cap. */
export function betNotes(rules, table, bets) {
  const reserve = rules.reserve_antes * (bets.ante ?? 0);
  const cap = table.max_payout;
  const { main } = topPayout(rules, bets);
  return [
    h(
      "p.hint",
      reserve ? `Another ${money(reserve)} is held, so that you can play the hand out.` : "Put a chip on the Ante.",
    ),
    cap !== null &&
      h(
        "p.hint",
        { class: main > cap && "warning" },
        `Max Payout ${shortMoney(cap)} a hand, side bets aside.`,
        main > cap && ` It would cut this bet's top win of ${money(main)}.`,
      ),
  ];
}

// The focus moves on to the next bet by itself, so a key that is held down must not place it.
function onkeydown(event) {
  if (event.repeat && event.key === "Enter") event.preventDefault();
}

/** Draws a table's screen. If the control that had the focus is gone, the focus goes to what comes next. */
export function showTable(show, { table, rules, status, felt, controls, panels }) {
  const focused = document.activeElement;
  show(
    table.name,
    h("div.spread.table-title", h("div", h("h1", table.name), h("p.muted", rules.name)), status),
    h(
      "div.table-layout",
      h("div.play", felt, h("section.controls", { "aria-label": "Controls", tabindex: -1, onkeydown }, controls)),
      h("aside.stack", panels, rulePanels(rules, table)),
    ),
  );
  if (!focused.isConnected || focused.matches(".controls")) {
    const area = document.querySelector(".controls");
    (area?.querySelector("[data-resume]") ?? area)?.focus({ preventScroll: true });
  }
}
