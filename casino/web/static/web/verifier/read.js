// Reads the text of one proof or of several, and refuses anything that does not have the form of version 1 or 2.

import { BOARD_SIZE } from "./betting.js";
import {
  between,
  fields,
  flag,
  integer,
  list,
  matching,
  NotAProof,
  named,
  notAProof,
  oneOf,
  orNull,
  text,
  time,
} from "./forms.js";
import { CATEGORIES, JUDGES, RANKS } from "./poker.js";

const MAX_PROOF_BYTES = 256 * 1024;
export const MAX_FILE_BYTES = 16 * 1024 * 1024;

const amount = between(0);
const seatNumber = between(1, 22);
const card = matching("card", /^[2-9TJQKA][cdhs]$/);
const holeCards = list(orNull(card), 2, 2);
const odds = matching("odds", /^(?=\d{1,7}:\d{1,7}$)0*([1-9]\d{0,5}|1000000):0*([1-9]\d{0,5}|1000000)$/);
const streetName = oneOf(...Object.keys(BOARD_SIZE));
const multiples = (least) => list(between(1, 4), least, 4);
const hexDigits = (count) => matching("hex", new RegExp(`^[0-9a-f]{${count}}$`));

const STREET = fields({ name: streetName, bet: text, raises: multiples(1), otherwise: oneOf("check", "fold") });

const BET = fields(
  {
    name: text,
    label: text,
    kind: oneOf("ante", "matching", "raise", "side"),
    pays: orNull(odds),
    judge: orNull(oneOf(...Object.keys(JUDGES))),
    unqualified: oneOf("plays", "push", "win"),
    on_fold: oneOf("play", "lose"),
  },
  { filled: { pays: null, judge: null, unqualified: "plays" }, omitted: { on_fold: "play" } },
);

const RULES = fields(
  {
    slug: text,
    name: text,
    streets: list(STREET, 1, 4),
    bets: list(BET, 1, 16),
    paytables: named(named(odds)),
    qualifier: orNull(fields({ category: oneOf(...CATEGORIES), rank: oneOf(...RANKS) }, { filled: { rank: "2" } })),
    max_seats: seatNumber,
    may_show: flag,
    player_banked: flag,
    wager_unit: between(1),
    blind_spot_raises: multiples(0),
    based_on: orNull(text),
  },
  {
    filled: {
      paytables: {},
      qualifier: null,
      max_seats: 22,
      may_show: true,
      player_banked: false,
      wager_unit: 1,
      blind_spot_raises: [],
      based_on: null,
    },
  },
);

const RESULT = fields({
  category: text,
  best_five: list(card, 5, 5),
  staked: integer,
  returned: integer,
  net: integer,
  bets: named(fields({ stake: integer, outcome: oneOf("win", "push", "lose", "no_action"), returned: integer })),
});

const DECISION = fields({
  street: streetName,
  action: oneOf("check", "fold", "bet_1x", "bet_2x", "bet_3x", "bet_4x"),
  at: time,
  timed_out: flag,
});

const SEAT = fields({
  seat: seatNumber,
  blind: flag,
  bets: named(amount),
  decisions: list(DECISION, 0, 4),
  cards: holeCards,
  result: orNull(RESULT),
});

const BEACON = fields({
  chain: hexDigits(64),
  round: between(1),
  named_at: time,
  signature: orNull(hexDigits(96)),
  randomness: orNull(hexDigits(64)),
});

const IN_EVERY_VERSION = {
  version: oneOf(1, 2),
  scheme: text,
  hand: text,
  table: text,
  currency: text,
  status: oneOf("open", "settled", "void"),
  void_reason: orNull(text),
  dealt_at: time,
  ended_at: orNull(time),
  server_seed_hash: text,
  server_seed: orNull(text),
  client_seed: text,
  nonce: between(0),
  round_id: orNull(text),
  client_seeds: list(text, 0, 23),
  ruleset: RULES,
  max_payout: orNull(amount),
  max_payout_covers: oneOf("main", "all"),
  rake: list(fields({ from: amount, rake: amount }), 0, 20),
  bank: orNull(fields({ seat: seatNumber, amount, rake: orNull(integer), net: orNull(integer) })),
  board: list(card, 0, 5),
  dealer: holeCards,
  seats: list(SEAT, 1, 22),
  digest: text,
};
const omitted = { max_payout_covers: "main" };
const VERSION_1 = fields(IN_EVERY_VERSION, { omitted });
const VERSION_2 = fields(
  { ...IN_EVERY_VERSION, receipt: text, beacon: orNull(BEACON) },
  { omitted: { ...omitted, beacon: null } },
);

// A string with its colon if it is a name, a bracket, or a number.
const TOKEN = /("(?:[^"\\]|\\.)*")(\s*:)?|[{}[\]]|-?\d[\d.eE+-]*/g;
// What PowerShell's ConvertTo-Json leaves of an object that lies deeper than its -Depth.
const FLATTENED = /"(@\{\w+=|System\.(Object\[\]|Collections\.|Management\.))/;

function parse(json) {
  try {
    return JSON.parse(json);
  } catch (error) {
    return notAProof("not_json", { cause: /** @type {Error} */ (error).message });
  }
}

/** JSON.parse keeps the last of two equal fields and rounds fractions, so a reader could be shown another hand. */
function refuseWhatParsingHides(json) {
  /** @type {any[]} */
  const namesByDepth = [];
  for (const [token, string, colon] of json.matchAll(TOKEN)) {
    if (token === "{") namesByDepth.push(new Set());
    else if (token === "}") namesByDepth.pop();
    else if (colon) {
      const name = JSON.parse(string);
      if (namesByDepth.at(-1).has(name)) notAProof("twice", { name: name.slice(0, 40) });
      namesByDepth.at(-1).add(name);
    } else if (!string && /[.eE]/.test(token)) notAProof("fraction", { number: token.slice(0, 40) });
  }
}

function readProof(json) {
  if (new TextEncoder().encode(json).length > MAX_PROOF_BYTES) notAProof("proof_too_large");
  const parsed = parse(json);
  if (!json.startsWith("{")) notAProof("no_object");
  refuseWhatParsingHides(json);
  try {
    return (parsed.version === 2 ? VERSION_2 : VERSION_1)(parsed, "");
  } catch (error) {
    if (error instanceof NotAProof && FLATTENED.test(json)) notAProof("flattened");
    throw error;
  }
}

/** Cuts the text after each object or list that ends at its top level. Nothing but what separates them is dropped. */
function pieces(json, separator) {
  const found = [];
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of json.matchAll(TOKEN)) {
    if (token === "{" || token === "[") depth++;
    if ((token === "}" || token === "]") && --depth === 0) {
      found.push(json.slice(start, index + 1));
      start = index + 1;
    }
  }
  return [...found, json.slice(start)].map((piece) => piece.replace(separator, "").trim()).filter(Boolean);
}

/**
 * Takes one proof, a JSON array of proofs, or one proof after another.
 *
 * @param {string} content
 * @returns {{ proof: any, json: string }[]} Each proof, and its own text.
 */
export function readProofs(content) {
  if (content.length > MAX_FILE_BYTES) notAProof("file_too_large");
  const whole = content.trim();
  const isArray = whole.startsWith("[") && Array.isArray(parse(whole));
  const texts = isArray ? pieces(whole.slice(1, -1), /^\s*,/) : pieces(whole, /^\s/);
  if (!texts.length) notAProof("empty");
  return texts.map((json, index) => {
    try {
      return { proof: readProof(json), json };
    } catch (error) {
      if (!(error instanceof NotAProof) || texts.length === 1) throw error;
      return notAProof("one_of_many", { number: index + 1, cause: error.message });
    }
  });
}
