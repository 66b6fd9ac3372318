// From seeds to a deck, and from a deck to the table.

import { hmac, sha256Hex } from "./sha256.js";

export const SCHEME = "hmac-sha256-v1";
export const BEACON_SCHEME = "hmac-sha256-drand-v1";
export const NEW_DECK = [..."23456789TJQKA"].flatMap((rank) => [..."dhsc"].map((suit) => rank + suit));

const WORD_RANGE = 2n ** 32n;

/** Every word that the shuffle reads: how many cards were left, and which it took. A discarded word takes none. */
export function draws(serverSeed, clientSeed, nonce) {
  const left = [...NEW_DECK];
  const made = [];
  for (let block = 0; left.length; block++) {
    const bytes = new DataView(hmac(serverSeed, `${clientSeed}:${nonce}:${block}`).buffer);
    for (let offset = 0; offset < bytes.byteLength && left.length; offset += 4) {
      const word = bytes.getUint32(offset);
      const count = BigInt(left.length);
      const product = BigInt(word) * count;
      const index = product % WORD_RANGE < WORD_RANGE % count ? null : Number(product / WORD_RANGE);
      const card = index === null ? null : left.splice(index, 1)[0];
      made.push({ block, word, left: Number(count), index, card });
    }
  }
  return made;
}

export function shuffle(serverSeed, clientSeed, nonce) {
  return draws(serverSeed, clientSeed, nonce).flatMap((draw) => draw.card ?? []);
}

/** A live round's client seed. The beacon adds a last line, unless its number never came. */
export function roundSeed({ round_id: round, client_seeds: seeds, beacon }) {
  const drawn = beacon?.randomness ? [`drand:${beacon.chain}:${beacon.round}:${beacon.randomness}`] : [];
  return sha256Hex([round, ...seeds, ...drawn].join("\n"));
}

export function layOut(deck) {
  return { board: deck.slice(0, 5), dealer: deck.slice(5, 7), seat: (n) => deck.slice(5 + 2 * n, 7 + 2 * n) };
}

export function isClientSeed(text) {
  return /^[^\p{Cc}\p{Cs}]{1,64}$/u.test(text);
}
