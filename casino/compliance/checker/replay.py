"""Has the engine decide one event of a hand again. While the deck is unknown, the stated cards stand in for it."""

from datetime import timedelta

from casino.compliance.checker.faults import Fault, expect, expect_event, require
from fairness.shuffle import ORDERED_DECK
from games.engine import hand as hands
from games.engine.cards import Deck, check_distinct, seat_cards, stacked_deck
from games.engine.hand_state import (
    CardsShown,
    DecisionMade,
    Hand,
    HandDealt,
    HandEvent,
    HandSettled,
    RoundDropped,
    StreetDealt,
)
from games.engine.rules import BOARD_SIZE, RuleSet
from games.engine.stakes import open_stake

# A live round deals even the streets on which nobody acts. How long each lasts is not checked.
_LIVE_PACE = hands.Pace(decision=timedelta(seconds=1), runout=timedelta(seconds=1))


def check_deal(rules: RuleSet, deal: HandDealt, deck: Deck | None) -> None:
    seats = [stake.seat for stake in deal.stakes]
    if deal.fairness.round_id is None:
        expect("A solo hand's list of seats", seats, [1])
    seats += [deal.bank.seat] if deal.bank else []
    distinct = len(set(seats)) == len(seats)
    require(distinct and min(seats) >= 1 and max(seats) <= rules.max_seats, "Its seats do not fit the table.")
    banked = deal.bank is not None
    require(
        banked == rules.player_banked and (banked or not deal.rake), "Its bank or rake does not fit the game."
    )
    for stake in deal.stakes:
        due = open_stake(rules, seat=stake.seat, player=stake.player, bets=stake.bets, blind=stake.blind)
        expect(f"Seat {stake.seat}'s stake", stake, due)
    expect("The first street", deal.street, rules.streets[0].name)
    board_size = 0 if isinstance(deal, RoundDropped) else BOARD_SIZE[deal.street]
    expect("The number of cards on the board", len(deal.board), board_size)
    require(deck is None or deal.board == deck[: len(deal.board)], "The board is not the deck's.")


def check_cards(rules: RuleSet, hand: Hand, event: HandEvent, deck: Deck | None) -> None:
    """Check an event that turns cards up after the deal."""
    match event:
        case StreetDealt() | HandSettled():
            require(not hands.waiting_on(rules, hand), "It comes before every seat had decided.")
            pace = _LIVE_PACE if hand.live else hands.SOLO_PACE
            dealing = hands.Dealing(rules, deck or _stated_deck(hand, event), hand.dealt_at, pace)
            due = hands.move_on(dealing, hand)
            expect_event(event, due, "by the rules and the seed" if deck else "by the rules")
        case CardsShown():
            require(
                rules.may_show and hand.deal.may_show and hand.live, "Nobody may show cards in this hand."
            )
            require(any(spot.seat == event.seat for spot in hand.spots), "The seat is not in this hand.")
            if deck:
                _check_shown(event.cards, seat_cards(deck, event.seat))


def check_decision(rules: RuleSet, hand: Hand, decision: DecisionMade) -> None:
    street = rules.street(hand.street)
    spot = next((spot for spot in hands.waiting_on(rules, hand) if spot.seat == decision.seat), None)
    if spot is None:
        raise Fault(f"Seat {decision.seat} had nothing to decide.")
    if decision.action not in street.actions:
        raise Fault(f"{decision.action} is not allowed on the {street.name}.")
    action = street.otherwise if decision.timed_out else decision.action
    expect_event(
        decision, hands.decision_for(rules, spot, street, action, decision.timed_out), "by the rules"
    )


def _stated_deck(hand: Hand, event: StreetDealt | HandSettled) -> Deck:
    """Build a deck from the cards that were already face up, and then those that the event adds."""
    board = hand.board + event.board[len(hand.board) :]
    if isinstance(event, StreetDealt):
        check_distinct(board)
        return board + ORDERED_DECK
    seats = {seat.seat: seat.cards for seat in event.seats}
    for spot in hand.spots:
        _check_shown(spot.cards, seats[spot.seat])
    return stacked_deck(board, event.dealer, seats)


def _check_shown(shown: tuple[str | None, ...], hole: tuple[str, ...]) -> None:
    same = all(card in (None, dealt) for card, dealt in zip(shown, hole, strict=True))
    require(same, "A card that was shown is not the seat's own.")
