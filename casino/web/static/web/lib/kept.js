// The player's side of fairness: the seed to send, and what this browser saw of each bet that the server confirmed.
// The Provably Fair page compares these records with a hand's proof.

import { api, randomHex } from "./api.js";
import { recall, remember } from "./storage.js";

/**
 * @typedef {object} KeptBet
 * @property {string[]} commitments The active and the next one, as shown before the seed was sent. May be empty.
 * @property {number} nonce The next one, as shown with the commitments.
 * @property {string | null} seed Null for a bank that was offered from another device.
 * @property {number} [seat] At a live table.
 * @property {Record<string, number> | null} [bets] At a live table. Null for the bank.
 * @property {number} [version] The live table's last event when it confirmed the seed.
 */

/**
 * What is kept under a hand's id, or under a live round's id until there is a hand.
 *
 * @typedef {object} Kept
 * @property {KeptBet} [bet]
 * @property {string} [round] The id of the hand's round, as it was shown at the table.
 * @property {{ receipt: string, at: number }} [drawing] `at` is by this device's own clock.
 * @property {string} [dealt] The first receipt of the open hand.
 * @property {string} [ended] The first receipt of the ended hand.
 */

// A record with its receipts takes about 2 kB of a site's 5 MB.
const MOST_KEPT = 1000;

export const ownSeed = (player) => recall(`seed.${player}`);
export const setOwnSeed = (player, seed) => remember(`seed.${player}`, seed);
const seedToSend = (player) => ownSeed(player) ?? randomHex();

/** @returns {Kept} */
const read = (player, name) => recall(`record.${player}.${name}`) ?? {};

function write(player, name, /** @type {Kept} */ changes) {
  const names = recall(`records.${player}`) ?? [];
  if (!names.includes(name)) {
    names.push(name);
    for (const oldest of names.splice(0, names.length - MOST_KEPT)) remember(`record.${player}.${oldest}`, null);
    remember(`records.${player}`, names);
  }
  remember(`record.${player}.${name}`, { ...read(player, name), ...changes });
}

/** Everything that this browser kept about the hand of a proof. @returns {Kept} */
export function keptAbout(player, proof) {
  const ofHand = read(player, proof.hand);
  const round = ofHand.round ?? proof.round_id;
  return { bet: earlierFormat(player, proof.hand), ...(round && read(player, round)), ...ofHand };
}

/** Release 0.1.0 kept one list for each player. Its records of solo hands are of confirmed bets. */
function earlierFormat(player, hand) {
  const record = new Map(recall(`kept.${player}`) ?? []).get(hand);
  return record && { commitments: record.commitments, nonce: record.nonce, seed: record.seeds[0] };
}

const onShow = (seeds) => ({ commitments: [seeds.server_seed_hash, seeds.next_server_seed_hash], nonce: seeds.nonce });
const nextRound = ({ slug, hand }) => `${slug}-${Number(hand?.fairness.round_id.split("-").at(-1) ?? 0) + 1}`;
const mySeat = (table) => table.seats.find((seat) => seat.you);
const holdsButton = (table) => Boolean(table.bank) && table.bank.seat === mySeat(table)?.seat;

/**
 * Deals a solo hand. The commitment is read before the seed is sent, so the server cannot choose it to suit the seed.
 *
 * @param {string} player
 * @param {(clientSeed: string) => Promise<any>} send Posts the deal, and gives the hand.
 */
export async function dealSolo(player, send) {
  const shown = await api.get("/seeds");
  const seed = seedToSend(player);
  const hand = await send(seed);
  write(player, hand.id, { bet: { ...onShow(shown), seed } });
  sawHand(player, hand);
  return hand;
}

/**
 * Places a bet or a bank offer at a live table. A player has one seed there, so either replaces the seed of both.
 *
 * @param {string} player
 * @param {string} slug
 * @param {(clientSeed: string) => Promise<any>} send Makes the request, and gives the table.
 */
export async function sendToTable(player, slug, send) {
  const before = await api.get(`/tables/${slug}`);
  sawTable(player, before);
  const seed = seedToSend(player);
  const table = await send(seed);
  const [round, seat, version] = [nextRound(table), mySeat(table), table.version];
  // The first bet of a round fixes the bank's seed, so an offer after it counts from the next round.
  if (table.phase === "betting" && holdsButton(table)) keepBank(player, table);
  else if (table.phase === "betting" && seat.bets) {
    const shown = round === nextRound(before) ? onShow(before.fairness) : { commitments: [], nonce: 0 };
    write(player, round, { bet: { ...shown, seed, seat: seat.seat, bets: seat.bets, version } });
  } else if (table.phase === "waiting") write(player, round, { bet: undefined });
  remember(`offered.${player}.${slug}`, { seed, version });
  sawTable(player, table);
  return table;
}

/** Records the player's bank for the coming round, with the seed that this browser last sent to the table. */
function keepBank(player, table) {
  const round = nextRound(table);
  const kept = read(player, round).bet;
  const banked = kept?.bets === null ? kept : null;
  if (banked?.commitments.length || (banked && table.phase === "waiting")) return;
  const { seed, version } = banked ??
    recall(`offered.${player}.${table.slug}`) ?? { seed: null, version: table.version };
  // The server seed can still be replaced until the first bet.
  const shown = table.phase === "waiting" ? { commitments: [], nonce: 0 } : onShow(table.fairness);
  write(player, round, { bet: { ...shown, seed, version, seat: table.bank.seat, bets: null } });
}

/** Keeps the receipt of a hand in which the player has money. A later receipt never replaces an earlier one. */
export function sawHand(player, hand) {
  if (!player || !hand?.receipt || !(hand.bank?.you || hand.seats.some((seat) => seat.you))) return;
  const [kept, stage] = [read(player, hand.id), hand.status === "open" ? "dealt" : "ended"];
  if (!kept[stage]) write(player, hand.id, { round: kept.round ?? hand.fairness.round_id, [stage]: hand.receipt });
}

/** Keeps what a live table shows of the player's round: their bank, and its receipts. */
export function sawTable(player, table) {
  if (!player || table.mode !== "live") return;
  sawHand(player, table.hand);
  if (holdsButton(table) && ["waiting", "betting"].includes(table.phase)) keepBank(player, table);
  const drawing = table.phase === "drawing" && (holdsButton(table) || mySeat(table)?.bets);
  if (drawing && !read(player, nextRound(table)).drawing) {
    write(player, nextRound(table), { drawing: { receipt: table.receipt, at: Date.now() } });
  }
}
