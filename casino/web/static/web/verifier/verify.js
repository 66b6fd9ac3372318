// The checks of a proof, which docs/fairness.md lists.

import { t } from "../text/proof-checks.js";
import { checkBeacon } from "./beacon.js";
import { compare, insist, NotYet, run } from "./check.js";
import { BEACON_SCHEME, isClientSeed, layOut, roundSeed, SCHEME, shuffle } from "./deck.js";
import { checkDecisions, checkPayouts, faces } from "./play.js";
import { checkOwnReceipt, digestOf } from "./receipt.js";
import { checkRules } from "./rules.js";
import { sha256Hex } from "./sha256.js";

/**
 * What the verifier trusts besides the proof.
 *
 * @typedef {import("./receipt.js").Signers & { chain?: import("./beacon.js").Chain | null }} Trusted
 */

function revealedSeed(proof) {
  if (proof.server_seed === null) throw new NotYet(t("not_revealed"));
  return proof.server_seed;
}

function checkCommitment(proof) {
  insist(proof.server_seed_hash === sha256Hex(revealedSeed(proof)), "commitment.failed");
  insist(proof.status !== "open", "commitment.early");
  return t("commitment.passed");
}

function checkClientSeed(proof) {
  const { client_seed: seed, client_seeds: seeds, round_id: round, table, seats, bank } = proof;
  insist([seed, ...seeds].every(isClientSeed), "seed.form");
  if (round === null) {
    insist(seats.length === 1 && seats[0].seat === 1 && !bank && seeds.length === 0, "seed.not_solo");
    return t("seed.solo");
  }
  insist(round.startsWith(`${table}-`) && /^[1-9]\d*$/.test(round.slice(table.length + 1)), "seed.round_id");
  compare(t("what.seed_count"), seeds.length, seats.length + (bank ? 1 : 0));
  insist(seed === roundSeed(proof), "seed.not_combined");
  return t(proof.beacon?.randomness ? "seed.drawn" : "seed.combined");
}

function checkCards(proof) {
  const seed = revealedSeed(proof);
  compare(t("what.scheme"), proof.scheme, proof.beacon ? BEACON_SCHEME : SCHEME);
  const dealt = layOut(shuffle(seed, proof.client_seed, proof.nonce));
  const settled = proof.status === "settled";
  compare(t("what.board"), proof.board, dealt.board.slice(0, settled ? 5 : proof.board.length), faces);
  compare(t("what.dealer"), proof.dealer, settled ? dealt.dealer : [null, null], faces);
  for (const { seat, cards } of proof.seats) {
    const due = dealt.seat(seat).map((card, index) => (settled || cards[index] ? card : null));
    compare(t("what.cards", { seat }), cards, due, faces);
  }
  return t("cards.passed");
}

function checkDigest(proof) {
  insist(proof.digest === digestOf(proof), "digest.failed");
  return t("digest.passed");
}

/**
 * Takes a proof from `readProofs`. It is valid if no check failed or has to wait.
 *
 * @param {Trusted} trusted
 */
export async function verify(proof, trusted = { keys: [], current: false }) {
  const steps = {
    commitment: checkCommitment,
    ...(proof.beacon && { beacon: () => checkBeacon(proof, trusted.chain) }),
    client_seed: checkClientSeed,
    cards: checkCards,
    ruleset: checkRules,
    decisions: checkDecisions,
    payouts: checkPayouts,
    digest: checkDigest,
    ...(proof.version === 2 && { receipt: () => checkOwnReceipt(proof, trusted) }),
  };
  const checks = await Promise.all(Object.entries(steps).map(([name, check]) => run(name, () => check(proof))));
  return { valid: checks.every(({ state }) => state === "passed" || state === "unchecked"), checks };
}
