// A proof, worked through step by step.

import { cardRow } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { words } from "../lib/format.js";
import { money } from "../lib/money.js";
import { actionName, oddsText } from "../lib/terms.js";
import { facts, grid, netAmount } from "../lib/widgets.js";
import { Untrue } from "../verifier/betting.js";
import { draws, layOut, roundSeed, shuffle } from "../verifier/deck.js";
import { hex, hmac, sha256Hex } from "../verifier/sha256.js";
import { compareWithKept, settlementOf, verify } from "../verifier/verify.js";

const MARKS = new Map([
  [true, ["passed", "✓ Passed"]],
  [false, ["failed", "✗ Failed"]],
  [null, ["waiting", "Waiting"]],
]);

const values = (pairs) =>
  h(
    "dl.values",
    pairs.map(([name, value]) => [h("dt", name), h("dd", h("code", value))]),
  );

function step(title, { name, ok, detail }, ...working) {
  const [state, mark] = MARKS.get(ok);
  const heading = h("div.spread", h("h3", title), h("span.tag", { class: state }, mark));
  return h(
    "li.panel",
    { "data-check": name },
    heading,
    h("p", { class: ok === false ? "down" : "muted" }, detail),
    working,
  );
}

function commitmentWorking({ server_seed: seed, server_seed_hash: commitment }) {
  const revealed =
    seed === null
      ? []
      : [
          ["Server seed", seed],
          ["Its SHA-256", sha256Hex(seed)],
        ];
  return values([...revealed, ["Commitment", commitment]]);
}

function seedWorking({ round_id: round, client_seeds: seeds, client_seed: seed, nonce }) {
  if (round === null)
    return values([
      ["Client seed", seed],
      ["Nonce", nonce],
    ]);
  const parts = seeds.map((each, index) => [`Seed ${index + 1}`, each]);
  return values([["Round", round], ...parts, ["Their SHA-256", roundSeed(round, seeds)], ["Nonce", nonce]]);
}

function cardsWorking({ server_seed: seed, client_seed: clientSeed, nonce, seats }) {
  if (seed === null) return null;
  const deck = shuffle(seed, clientSeed, nonce);
  const dealt = layOut(deck);
  const place = (name, positions, cards) =>
    h("figure", cardRow(cards, { size: "small" }), h("figcaption", name, h("small", positions)));
  const made = draws(seed, clientSeed, nonce);
  const block = (number) => [`Block ${number}`, hex(hmac(seed, `${clientSeed}:${nonce}:${number}`))];
  const drawRow = ({ word, left, index, card }) => [
    h("code", word.toString(16).padStart(8, "0")),
    left,
    index ?? "",
    card ? cardRow([card], { size: "mini" }) : "Discarded",
  ];
  return [
    h(
      "div.places",
      place("Board", "0–4", dealt.board),
      place("Dealer", "5–6", dealt.dealer),
      seats.map(({ seat }) => place(`Seat ${seat}`, `${5 + 2 * seat}–${6 + 2 * seat}`, dealt.seat(seat))),
    ),
    h("div.deck", cardRow(deck, { size: "mini", label: "The whole deck" })),
    h(
      "details",
      h("summary", "The shuffle, word by word"),
      h(
        "p.muted",
        "Each block is the HMAC-SHA256 of client seed:nonce:block, keyed by the server seed. Each 32-bit word takes one of the cards left, which start as 2♦ 2♥ 2♠ 2♣ 3♦ and so on: the one at word × cards left ÷ 2³², rounded down.",
      ),
      values([...new Set(made.map((draw) => draw.block))].map(block)),
      grid(["Word", ["Cards left", "number"], ["Index", "number"], ["Card", "number"]], made.map(drawRow)),
    ),
  ];
}

function decisionsWorking({ seats }) {
  const told = ({ street, action, timed_out: late }) =>
    `${words(street)}: ${actionName(action)}${late ? " (timed out)" : ""}`;
  const line = ({ seat, blind, decisions }) => [
    h("dt", `Seat ${seat}`),
    h("dd", blind ? "Played blind" : decisions.map(told).join(" · ") || "None"),
  ];
  return h("dl.values", seats.map(line));
}

function betRow({ bet, stake, outcome, why, odds, line, gain, cut }) {
  const reason = [why, line && line.replaceAll("_", " "), odds && oddsText(odds), cut].filter(Boolean).join(", ");
  return [
    [`${bet.label}: `, h("span", { class: outcome }, words(outcome)), h("small", reason)],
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
  const made = (name, { category, five }, note = "") =>
    h("div.spread", h("b", `${name}: ${words(category)}${note}`), cardRow(five, { size: "mini" }));
  const spotView = ({ seat, hand, bets, result }) => [
    made(`Seat ${seat}`, hand),
    grid(
      ["Bet", ["Stake", "number"], ["Back", "number"]],
      [...bets.map(betRow), [["Net ", netAmount(result.net)], money(result.staked), money(result.returned)]],
    ),
  ];
  return [
    made("Dealer", due.dealerHand, due.qualifies ? "" : ", does not qualify"),
    due.spots.map(spotView),
    due.bank &&
      facts([
        ["Bank", money(proof.bank.amount)],
        ["Total bet", money(due.bank.wagered)],
        ["Rake", money(due.bank.rake)],
        ["The bank's net", netAmount(due.bank.net)],
      ]),
  ];
}

function rulesWorking({ ruleset, max_payout: cap }) {
  const table = ([bet, lines]) => [
    bet,
    Object.entries(lines)
      .map(([line, odds]) => `${line} ${odds}`)
      .join(", "),
  ];
  const terms = [...Object.entries(ruleset.paytables).map(table), ["Max Payout", cap === null ? "none" : money(cap)]];
  return h("details", h("summary", "The paytables"), values(terms));
}

const STEPS = {
  commitment: ["The commitment", commitmentWorking],
  client_seed: ["The client seed", seedWorking],
  cards: ["The deck and the deal", cardsWorking],
  ruleset: ["The rules", rulesWorking],
  decisions: ["The decisions", decisionsWorking],
  payouts: ["The payouts", payoutsWorking],
  digest: ["The proof's digest", () => null],
};

function verdictOf(checks, proof) {
  if (checks.some((check) => check.ok === false))
    return ["failed", "This proof is not valid", "A step that failed says why."];
  if (checks.some((check) => check.ok === null)) {
    return ["waiting", "Not complete yet", "The cards can be checked once the server seed is revealed."];
  }
  const how =
    proof.status === "void"
      ? `The hand was voided: ${proof.void_reason}`
      : "The seeds give these cards, and the rules give these payouts.";
  return ["passed", "This proof is valid", how];
}

/** `kept` is what this browser saw before the bet, or null. `whileWaiting` is shown if the seed is not revealed. */
export function reportView(proof, kept, whileWaiting) {
  const { checks } = verify(proof);
  const comparison = kept && compareWithKept(proof, kept);
  const [state, title, explanation] = verdictOf(comparison ? [...checks, comparison] : checks, proof);
  const stepView = ([name, [heading, working]]) =>
    step(
      heading,
      checks.find((check) => check.name === name),
      working(proof),
    );
  return [
    h(
      "div.panel.outcome-card",
      { class: state },
      h("h2", title),
      h("p", explanation),
      state === "waiting" && whileWaiting,
      !kept &&
        h(
          "p.small",
          "This browser kept no commitment for this hand. Compare step 1 with the one that you saw before you bet.",
        ),
    ),
    h(
      "ol.checks.stack",
      Object.entries(STEPS).map(stepView),
      comparison && step("What you saw before the bet", comparison),
    ),
  ];
}
