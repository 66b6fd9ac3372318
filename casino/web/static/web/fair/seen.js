// The second verdict: whether a proof matches what this browser saw for a bet that the server confirmed.
// A difference is only a fault if the player's own history, or the table's public log, does not explain it.

import { api, nextPath, Problem } from "../lib/api.js";
import { when } from "../lib/format.js";
import { money } from "../lib/money.js";
import { t } from "../text/fair-seen.js";
import { chainOf, dueAt } from "../verifier/beacon.js";
import { run } from "../verifier/check.js";
import { checkSigner, contradiction, isAbout, readReceipt, seedsBySeat } from "../verifier/receipt.js";
import { betLabel } from "../verifier/rules.js";
import { trusted } from "./casino.js";

/**
 * @typedef {object} Finding
 * @property {"passed" | "failed" | "cheated" | "note"} state
 * @property {string} text
 */

/** @type {(state: Finding["state"]) => (key: keyof typeof t.messages.en, values?: object) => Finding} */
const finding = (state) => (key, values) => ({ state, text: t(key, { ...values }) });
const [passed, failed, cheated, note] = [finding("passed"), finding("failed"), finding("cheated"), finding("note")];

const MOST_PAGES = 25;
const DEALS = ["hand_dealt", "round_dropped"];
// The events that replace or end a seat's bet or bank. `window_cancelled` comes with a `bet_withdrawn` for each bet.
const CHANGES = /** @type {const} */ (["bet_placed", "offer_changed", "bet_withdrawn", "bank_released", "player_left"]);

class TooLong extends Error {}

async function* itemsOf(path) {
  for (let pages = 0; path; pages++) {
    if (pages === MOST_PAGES) throw new TooLong();
    const page = await api.get(path, { retry: false });
    yield* page.results;
    path = nextPath(page);
  }
}

/** The nonce that was due under the proof's commitment, or null if that was not on show. The next seed starts at 0. */
const nonceDue = ({ commitments, nonce }, proof) => [nonce, 0][commitments.indexOf(proof.server_seed_hash)] ?? null;

/** Whether each nonce from `first` up to the proof's went to another of the player's hands. */
async function wereDealtInBetween(proof, first) {
  let next = proof.nonce - 1;
  for await (const { fairness } of itemsOf(`/hands?cursor=${encodeURIComponent(proof.hand)}`)) {
    if (fairness.round_id) continue;
    if (fairness.server_seed_hash !== proof.server_seed_hash || fairness.nonce !== next) return false;
    if (next-- === first) return true;
  }
  return false;
}

async function wereRevealedBefore(proof, commitments) {
  const left = new Set(commitments);
  for await (const { server_seed_hash: hash, at } of itemsOf("/seeds/revealed")) {
    if (Date.parse(at) <= Date.parse(proof.dealt_at)) left.delete(hash);
    if (!left.size) return true;
  }
  return false;
}

async function compareSolo(proof, /** @type {import("../lib/kept.js").KeptBet} */ bet) {
  if (proof.client_seed !== bet.seed) return failed("other_seed", { sent: bet.seed });
  const due = nonceDue(bet, proof);
  if (due === null) {
    return (await wereRevealedBefore(proof, bet.commitments)) ? note("replaced_twice") : failed("other_commitment");
  }
  if (proof.nonce === due) return passed("matches");
  if (proof.nonce > due && (await wereDealtInBetween(proof, due))) {
    return passed("dealt_in_between", { count: proof.nonce - due });
  }
  return failed("other_nonce", { due, nonce: proof.nonce });
}

/** How a live hand departs from the confirmed bet, or null. */
function departure(proof, /** @type {import("../lib/kept.js").KeptBet} */ bet) {
  const spot = bet.bets ? proof.seats.find(({ seat }) => seat === bet.seat) : proof.bank;
  if (!spot || spot.seat !== bet.seat) return failed("left_out", { seat: bet.seat });
  const used = seedsBySeat(proof).find(({ seat }) => seat === bet.seat)?.client_seed;
  if (bet.seed !== null && used !== bet.seed) return failed("other_seed", { sent: bet.seed });
  for (const [name, stake] of Object.entries(bet.bets ?? {})) {
    const values = { bet: betLabel(proof.ruleset, name), confirmed: money(stake), stated: money(spot.bets[name] ?? 0) };
    if (spot.bets[name] !== stake) return failed("other_stake", values);
  }
  if (!bet.commitments.length) return null;
  const due = nonceDue(bet, proof);
  if (due === null) return failed("other_commitment");
  return proof.nonce === due ? null : failed("other_nonce", { due, nonce: proof.nonce });
}

/** The last event between the confirmation and the deal that replaced or ended the bet, as a finding, or null. */
async function laterChange(proof, bet) {
  let change = null;
  for await (const event of itemsOf(`/tables/${encodeURIComponent(proof.table)}/events?after=${bet.version}`)) {
    if (DEALS.includes(event.type) && event.hand === proof.hand) break;
    const own = event.data.seat === bet.seat && CHANGES.find((type) => type === event.type);
    if (own) change = note(own, { time: when(event.at) });
    else if (event.type === "window_cancelled") change ??= note("window_cancelled", { time: when(event.at) });
  }
  return change;
}

async function compareLive(proof, bet) {
  const departs = departure(proof, bet);
  if (departs) return (await laterChange(proof, bet)) ?? departs;
  if (bet.seed === null) return bet.commitments.length ? passed("matches_commitment") : null;
  return passed(bet.commitments.length ? "matches" : "matches_seed");
}

async function compareBet(proof, bet) {
  try {
    return await (bet.version === undefined ? compareSolo : compareLive)(proof, bet);
  } catch (error) {
    if (error instanceof Problem || error instanceof TooLong) return note("unexplained");
    throw error;
  }
}

/** `proofIsSigned` says whether the casino's signature on the proof itself was checked. */
async function compareReceipt(proof, token, proofIsSigned) {
  /** @type {any} */
  let receipt;
  const signer = await run("signer", async () => {
    receipt = await readReceipt(token);
    checkSigner(receipt, trusted);
    return "";
  });
  if (signer.state === "failed") return note("receipt_unusable", { reason: signer.detail });
  if (!isAbout(receipt, proof)) return note("receipt_elsewhere");
  const how = contradiction(receipt, proof);
  if (!how) return passed(signer.state === "passed" ? "receipt_matches" : "receipt_matches_unchecked");
  return signer.state === "passed" && proofIsSigned ? cheated("cheated", { how }) : failed("contradicts", { how });
}

/** Only this device's clock counts here, since the casino could set its own back. A late look shows nothing. */
function compareTime({ beacon }, seenAt) {
  const chain = chainOf(beacon, trusted.chain);
  const early = chain && seenAt < dueAt(chain, beacon.round);
  return early ? passed("fixed_in_time", { round: beacon.round }) : note("not_seen_in_time", { round: beacon.round });
}

/** @param {import("../lib/kept.js").Kept} kept */
export const receiptsIn = (kept) => [kept.drawing?.receipt, kept.dealt, kept.ended].flatMap((token) => token ?? []);

/**
 * @param {import("../lib/kept.js").Kept} kept
 * @param {string[]} pasted Receipts that were kept elsewhere.
 * @param {boolean} proofIsSigned
 * @returns {Promise<{ state: Finding["state"], findings: Finding[] }>} With `note`, there was nothing to compare.
 */
export async function compareWithKept(proof, kept, pasted, proofIsSigned) {
  const all = await Promise.all([
    kept.bet && compareBet(proof, kept.bet),
    ...[...receiptsIn(kept), ...pasted].map((token) => compareReceipt(proof, token, proofIsSigned)),
  ]);
  const found = all.flatMap((each) => each ?? []);
  if (proof.beacon && (kept.bet || kept.drawing)) found.push(compareTime(proof, kept.drawing?.at ?? Infinity));
  const order = ["cheated", "failed", "passed", "note"];
  const findings = [...new Map(found.map((each) => [each.text, each])).values()];
  findings.sort((a, b) => order.indexOf(a.state) - order.indexOf(b.state));
  const state = findings[0]?.state ?? "note";
  // Beside a fault, what does match would only reassure.
  const faulty = state === "cheated" || state === "failed";
  return { state, findings: findings.filter((each) => !faulty || each.state !== "passed") };
}
