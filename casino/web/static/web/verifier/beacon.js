// What a browser can check of a beacon round: everything but its BLS signature.

import { t } from "../text/proof-checks.js";
import { CannotCheck, compare, insist } from "./check.js";
import { fromHex, hex, sha256 } from "./sha256.js";

/** @typedef {{ hash: string, genesis_time: number, period: number }} Chain */

/** @type {Chain} */
export const QUICKNET = {
  hash: "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971",
  genesis_time: 1692803367,
  period: 3,
};

const LEAD_SECONDS = 2;

/** @type {(beacon: { chain: string }, own?: Chain | null) => Chain | undefined} */
export const chainOf = (beacon, own) => [QUICKNET, own ?? QUICKNET].find((chain) => chain.hash === beacon.chain);

/** In milliseconds since 1970. */
export const dueAt = (chain, round) => 1000 * (chain.genesis_time + chain.period * (round - 1));

/** `namedAt` is a time as `readProofs` returns it, so it has decimals only if it is past a whole second. */
function firstRoundAfter(chain, namedAt) {
  const seconds = Date.parse(`${namedAt.slice(0, 19)}Z`) / 1000 + (namedAt.includes(".") ? 1 : 0);
  return Math.max(0, Math.ceil((seconds + LEAD_SECONDS - chain.genesis_time) / chain.period)) + 1;
}

/** `own` is the chain that this casino uses, if it has one. */
export function checkBeacon({ beacon, round_id: round }, own) {
  insist(round !== null, "beacon.solo");
  compare(t("what.randomness"), beacon.randomness, beacon.signature && hex(sha256(fromHex(beacon.signature))));
  const chain = chainOf(beacon, own);
  if (!chain) throw new CannotCheck(t("beacon.unknown_chain"));
  compare(t("what.beacon_round"), beacon.round, firstRoundAfter(chain, beacon.named_at));
  if (beacon.signature === null) return t("beacon.dropped", { round: beacon.round });
  throw new CannotCheck(t(chain === QUICKNET ? "beacon.unchecked" : "beacon.other_chain", { round: beacon.round }));
}
