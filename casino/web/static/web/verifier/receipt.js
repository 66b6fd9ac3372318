// Receipts: what the casino signed about a hand or a drawing, and whether a proof agrees with it.

import { money } from "../lib/money.js";
import { t } from "../text/proof-checks.js";
import { CannotCheck, canonical, insist, same, Untrue } from "./check.js";
import { betLabel } from "./rules.js";
import { fromHex, sha256Hex } from "./sha256.js";

export const RECEIPT = /eyJ[\w-]+\.eyJ[\w-]+\.[\w-]{86}(?![\w-])/g;

/**
 * @typedef {object} Receipt
 * @property {string} key The Ed25519 public key that it names, in hex.
 * @property {Record<string, any>} claims
 * @property {boolean | null} signed By that key. Null where the browser cannot check it.
 */

/**
 * @typedef {object} Signers
 * @property {string[]} keys The casino's public keys, in hex.
 * @property {boolean} current Whether they are all of its keys. A saved page lacks those made since.
 */

export function digestOf({ digest: _digest, server_seed: _seed, receipt: _receipt, ...covered }) {
  return sha256Hex(canonical({ ...covered, version: 1 }));
}

/** Each seat's client seed. The bank has one too. */
export function seedsBySeat({ seats, bank, client_seeds: seeds }) {
  const numbers = [...seats, ...(bank ? [bank] : [])].map(({ seat }) => seat).sort((a, b) => a - b);
  return seeds.map((seed, index) => ({ seat: numbers[index] ?? null, client_seed: seed }));
}

function termsDigest({ ruleset, currency, max_payout, max_payout_covers = "main", rake, bank }) {
  const terms = {
    ruleset,
    currency,
    max_payout,
    max_payout_covers,
    rake,
    bank: bank && { seat: bank.seat, amount: bank.amount },
  };
  return sha256Hex(canonical(terms));
}

/** What the receipt of this proof's hand must say. */
function claimsOf(proof) {
  const { hand, table, server_seed_hash, client_seed, nonce, round_id, beacon } = proof;
  return {
    ...{ hand, table, server_seed_hash, client_seed, nonce },
    ...(round_id !== null && { round_id, client_seeds: seedsBySeat(proof) }),
    ...(beacon && { beacon: { chain: beacon.chain, round: beacon.round } }),
    bets: Object.fromEntries(proof.seats.map(({ seat, bets }) => [seat, bets])),
    terms_digest: termsDigest(proof),
    ...(proof.status !== "open" && { digest: digestOf(proof) }),
  };
}

const bytesOf = (base64url) =>
  Uint8Array.from(atob(base64url.replaceAll("-", "+").replaceAll("_", "/")), (character) => character.charCodeAt(0));

async function isSigned(key, signature, text) {
  let usable;
  try {
    usable = await crypto.subtle.importKey("raw", fromHex(key), "Ed25519", false, ["verify"]);
  } catch {
    // Pages on plain http have no crypto.subtle, and older browsers have no Ed25519.
    return null;
  }
  return crypto.subtle.verify("Ed25519", usable, signature, new TextEncoder().encode(text));
}

/** @returns {Promise<Receipt>} */
export async function readReceipt(/** @type {string} */ token) {
  insist(token.match(RECEIPT)?.[0] === token, "receipt.unreadable");
  const parts = token.split(".");
  let header;
  let claims;
  try {
    [header, claims] = parts.slice(0, 2).map((part) => JSON.parse(new TextDecoder().decode(bytesOf(part))));
  } catch {
    throw new Untrue(t("receipt.unreadable"));
  }
  insist(header.alg === "EdDSA" && header.typ === "receipt+jwt", "receipt.unreadable");
  insist(typeof header.kid === "string" && /^[0-9a-f]{64}$/.test(header.kid), "receipt.unreadable");
  return { key: header.kid, claims, signed: await isSigned(header.kid, bytesOf(parts[2]), `${parts[0]}.${parts[1]}`) };
}

/** @type {(receipt: Receipt, signers: Signers) => void} */
export const checkSigner = ({ key, signed }, { keys, current }) => {
  insist(signed !== false, "receipt.altered");
  insist(keys.includes(key) || !current, "receipt.foreign", { key });
  if (signed === null) throw new CannotCheck(t("receipt.no_crypto"));
  if (!keys.includes(key)) throw new CannotCheck(t("receipt.unknown_key", { key }));
};

/** The check of the receipt inside a proof, which is what signs the proof. */
export async function checkOwnReceipt(proof, /** @type {Signers} */ signers) {
  const receipt = await readReceipt(proof.receipt);
  insist(same(receipt.claims, claimsOf(proof)), "receipt.other_proof");
  checkSigner(receipt, signers);
  return t("receipt.passed");
}

export const isAbout = ({ claims }, proof) =>
  "hand" in claims ? claims.hand === proof.hand : Boolean(proof.round_id) && claims.round_id === proof.round_id;

/** A raise may come after the receipt, or after the proof of an open hand. Every other bet is in both. */
function changedBet(signedBets, proof) {
  const raises = proof.ruleset.bets.filter((bet) => bet.kind === "raise").map((bet) => bet.name);
  const stated = claimsOf(proof).bets;
  for (const seat of Object.keys({ ...signedBets, ...stated })) {
    for (const name of Object.keys({ ...signedBets?.[seat], ...stated[seat] })) {
      const [signed, is] = [signedBets?.[seat]?.[name], stated[seat]?.[name]];
      const later = raises.includes(name) && (signed === undefined || (is === undefined && proof.status === "open"));
      if (signed === is || later) continue;
      const [was, now] = [signed, is].map((stake) => (Number.isInteger(stake) ? money(stake) : t("nothing")));
      const what = t("what.stake", { seat, bet: betLabel(proof.ruleset, name) });
      return t("contradiction.value", { what, signed: was, stated: now });
    }
  }
  return null;
}

/** The first way in which a proof contradicts a receipt that is about its hand, or null. */
export function contradiction(/** @type {Receipt} */ { claims }, proof) {
  const stated = claimsOf(proof);
  const differs = (name) => name in claims && !same(claims[name], stated[name]);
  for (const name of /** @type {const} */ (["table", "server_seed_hash", "nonce", "client_seed"])) {
    const values = { what: t(`what.${name}`), signed: claims[name], stated: stated[name] };
    if (differs(name)) return t("contradiction.value", values);
  }
  for (const name of /** @type {const} */ (["round_id", "client_seeds", "beacon", "terms_digest"])) {
    if (differs(name)) return t(`contradiction.${name}`);
  }
  const ending = proof.status !== "open" && differs("digest") ? t("contradiction.digest") : null;
  return changedBet(claims.bets, proof) ?? ending;
}
