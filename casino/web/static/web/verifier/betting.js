// Follows one spot's decisions through the streets, to find what it must have had on the felt.

import { money } from "../lib/money.js";
import { actionName, streetName } from "../lib/terms.js";
import { insist } from "./check.js";

export const BOARD_SIZE = { preflop: 0, flop: 3, turn: 4, river: 5 };

function openingBets(rules, { seat, blind, bets }) {
  const placed = new Map();
  const stated = new Map(Object.entries(bets));
  insist(stated.get("ante"), "bets.no_ante", { seat });
  for (const { name, kind } of rules.bets) {
    if (kind === "ante" || kind === "matching") placed.set(name, bets.ante);
    if (kind === "side" && stated.get(name)) placed.set(name, stated.get(name));
  }
  if (blind) {
    const { bet } = rules.streets.at(-1);
    const allowed = rules.blind_spot_raises.some((multiple) => multiple * bets.ante === stated.get(bet));
    insist(allowed, "bets.blind_raise", { seat });
    placed.set(bet, stated.get(bet));
  }
  const inUnits = [...placed.values()].every((stake) => stake % rules.wager_unit === 0);
  insist(inUnits, "bets.unit", { seat, unit: money(rules.wager_unit) });
  return placed;
}

/**
 * Returns the spot's `stakes` in the order placed, the street of each action in `decided`,
 * and in `waitingOn` the street that it has still to decide, if any.
 */
export function followSpot(rules, spot) {
  const stakes = openingBets(rules, spot);
  const decided = [];
  let folded = false;
  let waitingOn = null;
  for (const street of spot.blind ? [] : rules.streets) {
    if (folded || stakes.has(street.bet)) continue;
    const action = spot.actions[decided.length];
    if (action === undefined) {
      waitingOn = street;
      break;
    }
    const multiple = street.raises.find((times) => action === `bet_${times}x`);
    if (multiple) stakes.set(street.bet, multiple * spot.bets.ante);
    const told = { seat: spot.seat, action: actionName(action), street: streetName(street.name) };
    insist(multiple || action === street.otherwise, "decisions.illegal", told);
    folded = action === "fold";
    decided.push(street);
  }
  insist(decided.length === spot.actions.length, "decisions.extra", { seat: spot.seat });
  return { seat: spot.seat, hole: spot.cards, stakes, folded, decided, waitingOn };
}
