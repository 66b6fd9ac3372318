// A live table's countdown, and the signals for the player's turn and its last seconds.

import { serverNow } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { streetName } from "../lib/terms.js";
import { t } from "../text/table.js";
import { play } from "./sound.js";

const URGENT_SECONDS = 5;

export const secondsUntil = (/** @type {string} */ time) =>
  Math.max(0, Math.ceil((Date.parse(time) - serverNow()) / 1000));

/** While a public random number is awaited, the deadline is only when the table would give up. */
const secondsLeft = (/** @type {LiveTable} */ { deadline, phase }) =>
  deadline && phase !== "drawing" ? secondsUntil(deadline) : null;

function phaseName(/** @type {LiveTable} */ { phase, status, bank, hand, out_of_order: broken }) {
  if (broken) return t("outOfOrder");
  if (phase === "playing") return streetName(hand?.street ?? "preflop");
  if (phase === "waiting" && status === "closed") return t("phase.closed");
  return phase === "waiting" && bank === null ? t("phase.noBank") : t(`phase.${phase}`);
}

/** @type {(table: LiveTable, isMyTurn: boolean) => HTMLElement} */
export function clockView(table, isMyTurn) {
  const seconds = secondsLeft(table);
  const urgent = seconds !== null && seconds <= URGENT_SECONDS && (isMyTurn || table.phase === "betting");
  return h(
    "div.clock",
    { class: [isMyTurn && "your-turn", urgent && "urgent"] },
    h("span", { role: "status" }, isMyTurn ? t(urgent ? "turn.ending" : "turn") : phaseName(table)),
    seconds !== null && h("b", { role: "timer" }, t("seconds", { seconds })),
  );
}

/** Makes a function to call at each drawing. It signals each turn once, and each of its last seconds once. */
export function turnSignals() {
  let [lastTurn, lastSecond] = ["", 0];
  return (/** @type {LiveTable} */ table) => {
    const [turn, seconds] = [`${table.hand?.id} ${table.hand?.street}`, secondsLeft(table) ?? 0];
    if (turn !== lastTurn) {
      // On a phone, the details would cover the buttons.
      document.getElementById("details")?.togglePopover(false);
      play("turn");
    } else if (seconds !== lastSecond && seconds > 0 && seconds <= URGENT_SECONDS) play("tick");
    [lastTurn, lastSecond] = [turn, seconds];
  };
}
