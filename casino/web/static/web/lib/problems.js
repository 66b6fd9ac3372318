// Refusals in the player's words. They are made from the code and its values: `detail` is English for developers.

import { t } from "../text/problems.js";
import { timeSpan, when } from "./format.js";
import { money } from "./money.js";
import { actionName } from "./terms.js";

/** Such as "loss limit for 24 hours". */
export const limitName = (/** @type {string} */ kind, /** @type {string} */ period) =>
  t.optional(`limit.${kind}`, { period: t.optional(`period.${period}`) }) ?? t("limit.other");

/** @param {ProblemDocument} problem */
function limitReached({ kind, period, limit, needed, available, resets_at: resetsAt, largest_ante: ante }) {
  const values = { limit: limitName(kind, period), needed: money(needed), available: money(available) };
  return [
    t(ante === undefined ? "limit.passed" : "limit.passedByBet", values),
    largestAnte(ante),
    resetsAt ? t("limit.freesUp", { time: when(resetsAt) }) : needed > limit && t("limit.neverFits"),
  ];
}

/** @param {ProblemDocument} problem */
function insufficientFunds({ action, needed, available, largest_ante: ante }) {
  const values = { needed: money(needed), available: money(available) };
  if (action) return t("funds.raise", { ...values, action: actionName(action) });
  return [t(ante === undefined ? "funds.short" : "funds.shortForBet", values), largestAnte(ante)];
}

/** Null means that no Ante fits, and undefined that the refusal is not about one. */
function largestAnte(/** @type {number | null | undefined} */ ante) {
  return ante === null ? t("ante.noneFits") : ante && t("ante.largest", { amount: money(ante) });
}

/** @param {ProblemDocument} problem */
function invalid({ minimum, maximum, unit, errors = {} }) {
  if (minimum !== undefined) return t("stake.range", { minimum: money(minimum), maximum: money(maximum) });
  if (unit !== undefined) return t("stake.multiple", { unit: money(unit) });
  return Object.keys(errors).map((field) => t.optional(`field.${field}`));
}

const secondsText = (/** @type {number} */ seconds) =>
  seconds > 90 ? timeSpan(Math.ceil(seconds / 60), "minute") : timeSpan(Math.ceil(seconds), "second");

/**
 * Each gives one or more sentences, or nothing if the problem lacks the values for them.
 *
 * @type {Record<string, (problem: ProblemDocument) => unknown>}
 */
const FROM_VALUES = {
  invalid,
  limit_reached: (problem) => problem.kind && limitReached(problem),
  insufficient_funds: (problem) => problem.needed && insufficientFunds(problem),
  excluded: ({ resets_at: time }) => time && t("excludedUntil", { time: when(time) }),
  seat_taken: ({ seat }) => (seat ? t("seat.taken", { seat }) : seat === null && t("seat.noneFree")),
  rate_limited: ({ retry_after: wait }) => wait && t("tryAgainIn", { wait: secondsText(wait) }),
  too_soon({ seconds, resets_at: time }) {
    if (seconds) return t("dealsAgainIn", { wait: secondsText(seconds) });
    return time && t("possibleFrom", { time: when(time) });
  },
};

/** @param {ProblemDocument} problem */
export function wordProblem(problem) {
  const sentences = [FROM_VALUES[problem.code]?.(problem)].flat().filter(Boolean);
  return sentences.join(" ") || (t.optional(`code.${problem.code}`) ?? t("code.server_error"));
}
