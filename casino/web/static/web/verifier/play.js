// The checks of what happened in a hand: its decisions, and its payouts.

import { cardText } from "../lib/cards.js";
import { allOf } from "../lib/format.js";
import { money, signedMoney } from "../lib/money.js";
import { categoryName, outcomeName, streetName } from "../lib/terms.js";
import { t } from "../text/proof-checks.js";
import { BOARD_SIZE, followSpot } from "./betting.js";
import { compare, insist } from "./check.js";
import { allDifferent, betLabel, rising } from "./rules.js";
import { settle } from "./settle.js";

export const faces = (cards) => cards.map((card) => (card ? cardText(card) : t("face_down"))).join(" ") || t("nothing");

/** The beacon's number never came, so no card was dealt. */
export const wasDropped = ({ beacon }) => beacon?.signature === null;

/** For each bet that either object has: its label, and its value in each. */
export function eachBet(rules, stated, due) {
  const [says, is] = [stated, due].map((bets) => new Map(Object.entries(bets)));
  const names = new Set([...is.keys(), ...says.keys()]);
  return [...names].map((name) => [betLabel(rules, name), says.get(name), is.get(name)]);
}

function followedSpots(proof) {
  const actionsOf = (seat) => seat.decisions.map((decision) => decision.action);
  return proof.seats.map((seat) => followSpot(proof.ruleset, { ...seat, actions: actionsOf(seat) }));
}

/** The settlement of the cards that the proof states. Whether they are the right cards is another check's. */
export function settlementOf(proof) {
  const cards = [...proof.board, ...proof.dealer, ...proof.seats.flatMap((seat) => seat.cards)];
  insist(proof.board.length === 5 && !cards.includes(null), "cards.hidden");
  insist(allDifferent(cards), "cards.twice", { card: faces([cards.find((card, i) => cards.indexOf(card) < i)]) });
  checkBank(proof);
  return settle(proof.ruleset, proof, followedSpots(proof));
}

function checkBank({ ruleset, bank, rake, seats }) {
  insist(ruleset.player_banked === (bank !== null) && (bank || rake.length === 0), "bank.presence");
  if (!bank) return;
  insist(bank.seat <= ruleset.max_seats && !seats.some(({ seat }) => seat === bank.seat), "bank.seat");
  const amount = money(bank.amount);
  insist(bank.amount % ruleset.wager_unit === 0, "bank.unit", { amount, unit: money(ruleset.wager_unit) });
  insist(rising(rake.map((line) => line.from)) && rake.every((line) => line.rake < bank.amount), "bank.rake");
}

function checkUnfinished(proof, spots) {
  const size = (street) => BOARD_SIZE[street.name];
  const shown = proof.board.length;
  const waiting = spots.flatMap((spot) => spot.waitingOn ?? []);
  insist(waiting.length || proof.round_id !== null, "decisions.unsettled");
  const fits =
    proof.ruleset.streets.some((street) => size(street) === shown) &&
    spots.every((spot) => spot.decided.every((street) => size(street) <= shown)) &&
    waiting.every((street) => size(street) >= shown);
  insist(fits, "decisions.board", { count: shown });
}

function checkSpot(proof, { bets, decisions }, { seat, stakes, decided, waitingOn }) {
  for (const [bet, stated, due] of eachBet(proof.ruleset, bets, Object.fromEntries(stakes))) {
    compare(t("what.stake", { seat, bet }), stated, due, money);
  }
  const [stated, due] = [decisions.map(({ street }) => street), decided.map(({ name }) => name)];
  compare(t("what.streets", { seat }), stated, due, (streets) => allOf(streets.map(streetName)));
  const passive = decisions.every((made, index) => !made.timed_out || made.action === decided[index].otherwise);
  insist(passive, "decisions.timeout", { seat });
  const undecided = proof.status === "settled" && waitingOn;
  insist(!undecided, "decisions.missing", { seat, street: undecided && streetName(undecided.name) });
}

export function checkDecisions(proof) {
  const { seats, status } = proof;
  insist(rising(seats.map(({ seat }) => seat)) && seats.at(-1).seat <= proof.ruleset.max_seats, "decisions.seats");
  insist((proof.void_reason !== null) === (status === "void"), "decisions.void");
  insist((proof.ended_at === null) === (status === "open"), "decisions.end");
  checkBank(proof);
  const spots = followedSpots(proof);
  spots.forEach((spot, index) => checkSpot(proof, seats[index], spot));
  if (wasDropped(proof)) {
    const untouched = seats.every(({ decisions, cards }) => !decisions.length && !cards.some(Boolean));
    insist(status === "void" && !proof.board.length && untouched, "decisions.dropped");
  } else if (status !== "settled") checkUnfinished(proof, spots);
  return t("decisions.passed");
}

function checkResult(rules, seat, stated, due) {
  insist(Boolean(stated) === Boolean(due), "payouts.result", { seat });
  if (!due) return;
  for (const [bet, says, is] of eachBet(rules, stated.bets, due.bets)) {
    compare(t("what.stake", { seat, bet }), says?.stake, is?.stake, money);
    compare(t("what.returned", { seat, bet }), says.returned, is.returned, money);
    compare(t("what.outcome", { seat, bet }), says.outcome, is.outcome, outcomeName);
  }
  compare(t("what.hand", { seat }), stated.category, due.category, (name) => name && categoryName(name));
  compare(t("what.hand", { seat }), stated.best_five, due.best_five, faces);
  compare(t("what.total_staked", { seat }), stated.staked, due.staked, money);
  compare(t("what.total_returned", { seat }), stated.returned, due.returned, money);
  compare(t("what.net", { seat }), stated.net, due.net, signedMoney);
}

export function checkPayouts(proof) {
  const due = proof.status === "settled" ? settlementOf(proof) : null;
  for (const { seat, result } of proof.seats) {
    checkResult(proof.ruleset, seat, result, due?.spots.find((spot) => spot.seat === seat).result);
  }
  if (proof.bank) {
    compare(t("what.rake"), proof.bank.rake, due?.bank.rake, money);
    compare(t("what.bank_net"), proof.bank.net, due?.bank.net, signedMoney);
  }
  return t(due ? "payouts.passed" : "payouts.none");
}
