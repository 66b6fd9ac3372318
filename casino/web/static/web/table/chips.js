// The chips of a currency, and how one is drawn.

import { h } from "../lib/dom.js";
import { shortMoney, wholeUnit } from "../lib/money.js";

const CHIPS_IN_RACK = 5;
const COLOURS = 6;

/** 1, 5 and 25 times every second power of ten, counted from the whole unit, smallest first. */
function denominations() {
  const powers = Array.from({ length: 11 }, (_, index) => 2 * index - 8);
  return powers.flatMap((power) => [1, 5, 25].map((step) => Number(`${step * wholeUnit()}e${power}`)));
}

/**
 * The chips that suit a table's limits.
 *
 * @param {Table["limits"]} limits
 * @param {number} wagerUnit Every stake is a multiple of it.
 */
export function chipsFor(limits, wagerUnit) {
  const least = Math.min(...Object.values(limits).map((limit) => limit.min));
  const most = Math.max(...Object.values(limits).map((limit) => limit.max));
  const usable = denominations().filter((chip) => chip % wagerUnit === 0 && chip <= most);
  const smallest = usable.findLast((chip) => chip <= least) ?? least;
  return [smallest, ...usable.filter((chip) => chip > smallest)].slice(0, CHIPS_IN_RACK);
}

/** Coloured as the largest chip in the amount. A `draft` is only an outline, since the server does not hold it. */
export function chipView(/** @type {number} */ amount, { draft = false } = {}) {
  const text = shortMoney(amount);
  const colour = denominations().findLastIndex((chip) => chip <= amount) % COLOURS;
  const size = text.length > 5 ? "longest" : text.length > 3 && "long";
  return h(`span.chip.colour-${colour}`, { class: [size, draft && "draft"] }, text);
}
