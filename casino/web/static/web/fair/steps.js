// A proof, worked through step by step.

import { cardRow } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { when } from "../lib/format.js";
import { money } from "../lib/money.js";
import { actionName, categoryName, labelText, oddsText, outcomeName, streetName } from "../lib/terms.js";
import { facts, grid, netAmount } from "../lib/widgets.js";
import { t } from "../text/fair-steps.js";
import { Untrue } from "../verifier/check.js";
import { draws, layOut, roundSeed, shuffle } from "../verifier/deck.js";
import { settlementOf, wasDropped } from "../verifier/play.js";
import { seedsBySeat } from "../verifier/receipt.js";
import { betLabel, lineName } from "../verifier/rules.js";
import { hex, hmac, sha256Hex } from "../verifier/sha256.js";

/** Each row is a name, a value, and anything that follows the value. A row may be false. */
export function values(rows) {
  const row = ([name, value, after]) => [h("dt", name), h("dd", h("code", value), after)];
  return h("dl.values", rows.filter(Boolean).map(row));
}

const seatName = (seat) => t("seat", { seat });

function commitmentWorking({ server_seed: seed, server_seed_hash: commitment }) {
  return values([
    seed !== null && [t("server_seed"), seed],
    seed !== null && [t("its_hash"), sha256Hex(seed)],
    [t("commitment"), commitment],
  ]);
}

function beaconWorking({ beacon }) {
  return values([
    [t("chain"), beacon.chain],
    [t("beacon_round"), beacon.round],
    [t("named_at"), when(beacon.named_at)],
    beacon.signature && [t("signature"), beacon.signature],
    beacon.randomness && [t("randomness"), beacon.randomness],
  ]);
}

function seedWorking(proof, ownSeats) {
  const mark = (seat) => ownSeats.includes(seat) && h("span.tag.own", t("yours"));
  const nonce = [t("nonce"), proof.nonce];
  if (proof.round_id === null) return values([[t("client_seed"), proof.client_seed, mark(1)], nonce]);
  const row = ({ seat, client_seed: seed }) => [
    seat === proof.bank?.seat ? t("bank_seat", { seat }) : seatName(seat),
    seed,
    mark(seat),
  ];
  return values([
    [t("round"), proof.round_id],
    ...seedsBySeat(proof).map(row),
    proof.beacon?.randomness && [t("randomness"), proof.beacon.randomness],
    [t("their_hash"), roundSeed(proof)],
    nonce,
  ]);
}

function shuffleWorking(seed, clientSeed, nonce) {
  const made = draws(seed, clientSeed, nonce);
  const block = (number) => [t("block", { number }), hex(hmac(seed, `${clientSeed}:${nonce}:${number}`))];
  const drawRow = ({ word, left, index, card }) => [
    h("code", word.toString(16).padStart(8, "0")),
    left,
    index ?? "",
    card ? cardRow([card], { size: "mini" }) : t("discarded"),
  ];
  const columns = [t("word"), [t("cards_left"), "number"], [t("index"), "number"], [t("card"), "number"]];
  return h(
    "details",
    h("summary", t("shuffle")),
    h("p.muted", t("shuffle_explained")),
    values([...new Set(made.map((draw) => draw.block))].map(block)),
    grid(columns, made.map(drawRow)),
  );
}

function cardsWorking(proof) {
  const { server_seed: seed, client_seed: clientSeed, nonce, seats } = proof;
  if (seed === null || wasDropped(proof)) return null;
  const deck = shuffle(seed, clientSeed, nonce);
  const dealt = layOut(deck);
  const place = (name, first, cards) => {
    const positions = t("positions", { first, last: first + cards.length - 1 });
    return h("figure", cardRow(cards, { size: "small" }), h("figcaption", name, h("small", positions)));
  };
  return [
    h(
      "div.places",
      place(t("board"), 0, dealt.board),
      place(t("dealer"), 5, dealt.dealer),
      seats.map(({ seat }) => place(seatName(seat), 5 + 2 * seat, dealt.seat(seat))),
    ),
    h("div.deck", cardRow(deck, { size: "mini", label: t("deck") })),
    shuffleWorking(seed, clientSeed, nonce),
  ];
}

function rulesWorking({ ruleset, max_payout: cap, max_payout_covers: covers }) {
  const isLostOnFold = (name) => ruleset.bets.some((bet) => bet.name === name && bet.on_fold === "lose");
  const priced = ([line, odds]) => `${lineName(line)}: ${oddsText(odds)}`;
  const rows = Object.entries(ruleset.paytables).map(([bet, lines]) => [
    h("dt", betLabel(ruleset, bet)),
    h("dd", Object.entries(lines).map(priced).join(" · "), isLostOnFold(bet) && ` · ${t("lost_on_fold")}`),
  ]);
  const capRow = [
    h("dt", t("max_payout")),
    h("dd", cap === null ? t("none") : t(covers === "all" ? "cap_all" : "cap_main", { cap: money(cap) })),
  ];
  return h("details", h("summary", t("paytables")), h("dl.values", rows, capRow));
}

function decisionsWorking({ seats }) {
  const told = ({ street, action, timed_out: late }) =>
    t(late ? "timed_out" : "decided", { street: streetName(street), action: actionName(action) });
  const line = ({ seat, blind, decisions }) => [
    h("dt", seatName(seat)),
    h("dd", blind ? t("played_blind") : decisions.map(told).join(" · ") || t("none")),
  ];
  return h("dl.values", seats.map(line));
}

function betRow({ bet, stake, outcome, why, odds, line, gain, cut }) {
  const reason = [t.optional(`why.${why}`), line && lineName(line), odds && oddsText(odds), t.optional(`why.${cut}`)];
  const told = h("span", { class: outcome }, outcomeName(outcome));
  return [
    [`${labelText(bet)}: `, told, h("small", reason.filter(Boolean).join(", "))],
    money(Number(stake)),
    money(Number(stake + gain)),
  ];
}

function payoutsWorking(proof) {
  let due;
  try {
    due = proof.status === "settled" && settlementOf(proof);
  } catch (error) {
    // The failed check above already says why.
    if (!(error instanceof Untrue)) throw error;
  }
  if (!due) return null;
  const made = (who, { category, five }, qualifies = true) => {
    const name = t(qualifies ? "made" : "made_unqualified", { who, hand: categoryName(category) });
    return h("div.spread", h("b", name), cardRow(five, { size: "mini" }));
  };
  const spotView = ({ seat, hand, bets, result }) => [
    made(seatName(seat), hand),
    grid(
      [t("bet"), [t("stake"), "number"], [t("back"), "number"]],
      [
        ...bets.map(betRow),
        [t.parts("net", { net: netAmount(result.net) }), money(result.staked), money(result.returned)],
      ],
    ),
  ];
  return [
    made(t("dealer"), due.dealerHand, due.qualifies),
    due.spots.map(spotView),
    due.bank &&
      facts([
        [t("bank"), money(proof.bank.amount)],
        [t("total_bet"), money(due.bank.wagered)],
        [t("rake"), money(due.bank.rake)],
        [t("bank_net"), netAmount(due.bank.net)],
      ]),
  ];
}

const WORKINGS = {
  commitment: commitmentWorking,
  beacon: beaconWorking,
  client_seed: seedWorking,
  cards: cardsWorking,
  ruleset: rulesWorking,
  decisions: decisionsWorking,
  payouts: payoutsWorking,
};

/**
 * @param {import("../verifier/check.js").Check[]} checks
 * @param {number[]} ownSeats The seats whose seed is the reader's.
 */
export function stepsView(proof, checks, ownSeats) {
  const step = (/** @type {import("../verifier/check.js").Check} */ { name, state, detail }) =>
    h(
      "li.panel",
      { "data-check": name },
      h("div.spread", h("h3", t.optional(`step.${name}`)), h("span.tag", { class: state }, t(`state.${state}`))),
      h("p", { class: state === "failed" ? "down" : "muted" }, detail),
      WORKINGS[name]?.(proof, ownSeats),
    );
  return h("ol.checks.stack", checks.map(step));
}
