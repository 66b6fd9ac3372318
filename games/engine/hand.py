"""Deciding what happens in a hand. A solo hand and a live round differ only in their `Pace`."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from games.engine import hand_state
from games.engine.cards import Card, Deck, board_cards, dealer_cards, seat_cards
from games.engine.errors import CannotAffordRaise, HandOver, IllegalAction, Invalid, NotSeated, WrongStreet
from games.engine.hand_state import (
    CardsShown,
    DecisionMade,
    DeckSource,
    Hand,
    HandDealt,
    HandEvent,
    HandSettled,
    HandVoided,
    SettledSeat,
    Spot,
    StreetDealt,
)
from games.engine.rules import BOARD_SIZE, MULTIPLE_OF, Action, RuleSet, Street, cheapest_showdown
from games.engine.settlement import Bank, CapCover, Position, RakeStep, settle
from games.engine.stakes import Stake


@dataclass(frozen=True)
class Pace:
    """How long a street lasts. Without a `runout`, a street with nobody to act is skipped."""

    decision: timedelta
    runout: timedelta | None = None


SOLO_PACE = Pace(decision=timedelta(hours=24))


class Dealing(NamedTuple):
    """What the outside world brings to a hand."""

    rules: RuleSet
    deck: Deck
    now: datetime
    pace: Pace = SOLO_PACE


def deal(
    dealing: Dealing,
    *,
    hand_id: str,
    table: str,
    currency: str,
    source: DeckSource,
    stakes: Sequence[Stake],
    max_payout: int | None = None,
    max_payout_covers: CapCover = "main",
    may_show: bool = True,
    bank: Bank | None = None,
    rake: tuple[RakeStep, ...] = (),
) -> HandDealt:
    street = dealing.rules.streets[0].name
    return HandDealt(
        hand=hand_id,
        table=table,
        ruleset=dealing.rules.slug,
        currency=currency,
        fairness=source,
        stakes=tuple(sorted(stakes, key=lambda stake: stake.seat)),
        street=street,
        board=board_cards(dealing.deck, BOARD_SIZE[street]),
        deadline=dealing.now + dealing.pace.decision,
        max_payout=max_payout,
        max_payout_covers=max_payout_covers,
        may_show=may_show,
        bank=bank,
        rake=rake,
    )


def waiting_on(rules: RuleSet, hand: Hand) -> list[Spot]:
    """The spots that have yet to decide on this street."""
    if hand.status != "open":
        return []
    street = rules.street(hand.street)
    return [spot for spot in hand.spots if _must_decide(spot, street)]


def action_costs(rules: RuleSet, hand: Hand, spot: Spot) -> dict[Action, int]:
    """Return each action that the spot may choose now, with what it would add to the player's hold."""
    if spot not in waiting_on(rules, hand):
        return {}
    street = rules.street(hand.street)
    return {action: decision_for(rules, spot, street, action).held - spot.held for action in street.actions}


def act(
    dealing: Dealing, hand: Hand, *, player: str, street: str, action: str, available: int
) -> list[HandEvent]:
    spot = _playing_spot(hand, player)
    if street != hand.street:
        raise WrongStreet(hand.street, street)
    current = dealing.rules.street(hand.street)
    if not _must_decide(spot, current):
        raise IllegalAction(f"Seat {spot.seat} has nothing to decide on the {street} street.")
    chosen = next((legal for legal in current.actions if legal == action), None)
    if chosen is None:
        legal = ", ".join(current.actions)
        raise IllegalAction(f"{action[:20]!r} is not allowed on the {street} street. Choose from: {legal}.")
    decision = decision_for(dealing.rules, spot, current, chosen)
    if (needed := decision.held - spot.held) > available:
        raise CannotAffordRaise(action, needed, available)
    return _and_move_on(dealing, hand, [decision])


def time_out(dealing: Dealing, hand: Hand) -> list[HandEvent]:
    """End the street: the table checks for whoever has not decided if it can, and otherwise folds."""
    street = dealing.rules.street(hand.street)
    decisions: list[HandEvent] = [
        decision_for(dealing.rules, spot, street, street.otherwise, timed_out=True)
        for spot in waiting_on(dealing.rules, hand)
    ]
    return _and_move_on(dealing, hand, decisions)


def abandon(dealing: Dealing, hand: Hand) -> list[HandEvent]:
    """Play every remaining street as on a timeout."""
    events: list[HandEvent] = []
    while hand.status == "open":
        street_events = time_out(dealing, hand)
        hand = after(hand, street_events, dealing.now)
        events += street_events
    return events


def show(dealing: Dealing, hand: Hand, *, player: str, cards: Sequence[Card]) -> list[HandEvent]:
    spot = _playing_spot(hand, player)
    if not hand.live:
        raise IllegalAction("Cards can only be shown at a live table.")
    if not dealing.rules.may_show:
        raise IllegalAction(f"Players may not show their cards in {dealing.rules.name}.")
    if not hand.deal.may_show:
        raise IllegalAction("Players may not show their cards at this table.")
    hole = seat_cards(dealing.deck, spot.seat)
    if not cards or not set(cards) <= set(hole):
        raise Invalid("cards", "Name one or both of your own hole cards.")
    first, second = (card if card in cards or card in spot.cards else None for card in hole)
    return [] if (first, second) == spot.cards else [CardsShown(spot.seat, (first, second))]


def void(hand: Hand, reason: str) -> list[HandEvent]:
    require_open(hand)
    return [HandVoided(reason)]


def require_open(hand: Hand) -> None:
    if hand.status != "open":
        raise HandOver(f"The hand is already {hand.status}.")


def after(hand: Hand, events: Sequence[HandEvent], now: datetime) -> Hand:
    for event in events:
        hand = hand_state.evolve(hand, event, now)
    return hand


def _playing_spot(hand: Hand, player: str) -> Spot:
    require_open(hand)
    if spot := hand.own_spot(player):
        return spot
    if player in hand.players:
        raise IllegalAction("The bank plays the dealer's cards and makes no decision.")
    raise NotSeated("You were not dealt in to this hand.")


def _must_decide(spot: Spot, street: Street) -> bool:
    if spot.blind or street.bet in spot.bets or spot.folded:
        return False
    return not spot.decisions or spot.decisions[-1].street != street.name


def decision_for(
    rules: RuleSet, spot: Spot, street: Street, action: Action, timed_out: bool = False
) -> DecisionMade:
    """Return the event for an action, with its bet and hold. The caller checks that the action is allowed."""
    if action not in MULTIPLE_OF:
        return DecisionMade(spot.seat, street.name, action, timed_out, bet=None, amount=0, held=spot.held)
    ante = spot.bets["ante"]
    amount = MULTIPLE_OF[action] * ante
    reserve = ante * cheapest_showdown(rules.streets_after(street.name), [*spot.bets, street.bet])
    held = max(spot.held, sum(spot.bets.values()) + amount + reserve)
    return DecisionMade(spot.seat, street.name, action, timed_out, bet=street.bet, amount=amount, held=held)


def _and_move_on(dealing: Dealing, hand: Hand, decisions: list[HandEvent]) -> list[HandEvent]:
    hand = after(hand, decisions, dealing.now)
    return decisions if waiting_on(dealing.rules, hand) else [*decisions, move_on(dealing, hand)]


def move_on(dealing: Dealing, hand: Hand) -> StreetDealt | HandSettled:
    """Return the next street, or else the showdown. The caller checks that nobody has yet to decide."""
    for street in dealing.rules.streets_after(hand.street):
        anyone_acts = any(_must_decide(spot, street) for spot in hand.spots)
        if clock := dealing.pace.decision if anyone_acts else dealing.pace.runout:
            board = board_cards(dealing.deck, BOARD_SIZE[street.name])
            return StreetDealt(street.name, board, dealing.now + clock)
    return _showdown(dealing, hand)


def _showdown(dealing: Dealing, hand: Hand) -> HandSettled:
    deck = dealing.deck
    results, bank = settle(
        dealing.rules,
        deck,
        {spot.seat: Position(spot.bets, spot.folded) for spot in hand.spots},
        max_payout=hand.deal.max_payout,
        max_payout_covers=hand.deal.max_payout_covers,
        bank=hand.deal.bank,
        rake_chart=hand.deal.rake,
    )
    seats = tuple(SettledSeat(seat, seat_cards(deck, seat), result) for seat, result in results.items())
    return HandSettled(board_cards(deck), dealer_cards(deck), seats, bank)
