// A past hand, one event at a time.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { when } from "../lib/format.js";
import { actionName, streetName } from "../lib/terms.js";
import { panel } from "../lib/widgets.js";
import { visitIn } from "../session.js";
import { feltView } from "../table/felt.js";
import { showTable } from "../table/layout.js";
import { rulesOf } from "../table/rules.js";
import { seatsView } from "../table/seats.js";
import { resultSummary, settlementPanel } from "../table/settlement.js";
import { t } from "../text/replay.js";

/** Each step has a caption, and the hand as this reader saw it then. */
function stepsOf(final, events) {
  const playerAt = (number) => final.seats.find((seat) => seat.seat === number).player;
  const changeSeat = (hand, number, change) => ({
    ...hand,
    seats: hand.seats.map((seat) => (seat.seat === number ? { ...seat, ...change(seat) } : seat)),
  });
  const apply = {
    hand_dealt(_, { stakes, board }) {
      const { net, rake, ...bank } = final.bank ?? {};
      const seats = final.seats.map((seat) => ({
        ...seat,
        cards: seat.you && !seat.blind ? seat.cards : [null, null],
        bets: stakes.find((stake) => stake.seat === seat.seat).bets,
        decisions: [],
        result: null,
      }));
      return [
        t("deal"),
        { ...final, status: "open", board, dealer: [null, null], dealer_result: null, seats, bank: final.bank && bank },
      ];
    },
    decision_made: (hand, made) => [
      t(made.timed_out ? "timedOut" : "decided", { player: playerAt(made.seat), action: actionName(made.action) }),
      changeSeat(hand, made.seat, ({ bets, decisions }) => ({
        bets: made.bet ? { ...bets, [made.bet]: made.amount } : bets,
        decisions: [...decisions, made],
      })),
    ],
    cards_shown: (hand, { seat, cards }) => [
      t("shows", { player: playerAt(seat) }),
      changeSeat(hand, seat, (before) => ({ cards: cards.map((card, index) => card ?? before.cards[index]) })),
    ],
    street_dealt: (hand, { street, board }) => [streetName(street), { ...hand, board }],
    hand_settled: () => [t("showdown"), final],
    hand_voided: () => [t("voided"), final],
  };
  /** @type {{ caption: string, hand: Hand }[]} */
  const steps = [];
  for (const { type, data } of events.filter((event) => Object.hasOwn(apply, event.type))) {
    const [caption, hand] = apply[type](steps.at(-1)?.hand, data);
    steps.push({ caption, hand });
  }
  return steps;
}

/** @param {Visit} visit */
export async function replayScreen(visit) {
  const { show, id } = visit;
  const final = await api.get(`/hands/${id}`);
  if (final.status === "open") return location.replace(`#/table/${final.table}`);
  await visitIn(visit, final.currency);
  const [rules, events] = await Promise.all([rulesOf(final.ruleset), api.get(`/hands/${id}/events`)]);
  const steps = stepsOf(final, events.results);

  function draw(at) {
    const { hand, caption } = steps[at];
    const goTo = (selector, label, step, attributes) =>
      h(
        selector,
        { type: "button", "aria-disabled": !steps[step], onclick: () => steps[step] && draw(step), ...attributes },
        label,
      );
    const stepItem = (step, index) =>
      h("li", goTo("button.quiet", step.caption, index, { "aria-current": index === at && "step" }));
    showTable(show, {
      title: t("title"),
      subtitle: `${rules.name} · ${when(final.dealt_at)}`,
      felt: feltView({ rules, hand, seats: hand.fairness.round_id && seatsView(rules, {}, hand) }),
      messages: [
        h("p.prompt", { role: "status" }, t("step", { step: at + 1, steps: steps.length, caption })),
        resultSummary(rules, hand),
      ],
      buttons: h(
        "div.buttons",
        goTo("button.action", t("back"), at - 1),
        goTo("button.action.primary", t("next"), at + 1),
      ),
      panels: [
        panel(t("steps"), h("ol.steps", steps.map(stepItem))),
        settlementPanel(rules, final, { withReplay: false }),
      ],
    });
  }

  draw(0);
}
