"""A hand in English, for staff and for the files that they hand over."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial

from casino.core.money import format_money
from games import rulesets
from games.engine import codec, hand_state, ranking
from games.engine.hand_state import Hand, HandEvent
from games.engine.reasons import Reason
from games.models import Event

_SUITS = {"c": "♣", "d": "♦", "h": "♥", "s": "♠"}


def history(events: Sequence[Event]) -> list[tuple[datetime, HandEvent, Hand]]:
    """Return each of a hand's events, with its time and the hand after it."""
    steps, hand = [], None
    for stored in events:
        event = codec.decode_event(stored.type, stored.version, stored.data)
        assert isinstance(event, HandEvent)
        hand = hand_state.evolve(hand, event, stored.at)
        steps.append((stored.at, event, hand))
    return steps


def caption(hand: Hand, event: HandEvent, name_of: Callable[[str], str]) -> str:
    """Say what an event did. `name_of` takes a player's id."""

    def who(seat: int) -> str:
        return name_of(next(spot.player for spot in hand.spots if spot.seat == seat))

    match event:
        case hand_state.RoundDropped():
            return "The beacon's round does not arrive"
        case hand_state.HandDealt():
            return "The cards are dealt"
        case hand_state.DecisionMade():
            move = (
                f"bets {format_money(event.amount, hand.deal.currency)} ({event.action[4:-1]}×)"
                if event.bet
                else f"{event.action}s"
            )
            return f"{who(event.seat)} {move}{', out of time' if event.timed_out else ''}"
        case hand_state.StreetDealt():
            return f"The {event.street} is dealt"
        case hand_state.CardsShown():
            return f"{who(event.seat)} shows"
        case hand_state.ClockRestarted():
            return "The clock restarts after an outage"
        case hand_state.HandSettled():
            return "Showdown"
        case hand_state.HandVoided():
            return "Voided: every stake goes back"


def hand_name(category: str, best_five: Sequence[str]) -> str:
    return f"{category.replace('_', ' ').capitalize()}: {' '.join(card[0].replace('T', '10') for card in best_five)}"


def dealer_remark(hand: Hand) -> str:
    if hand.status != "settled":
        return ""
    cards = [*filter(None, hand.dealer), *hand.board]
    score = ranking.score(cards)
    qualifier = rulesets.get(hand.deal.ruleset).qualifier
    return hand_name(ranking.category(score), ranking.best_five(cards)) + (
        ", does not qualify" if qualifier and score < qualifier.score else ""
    )


def why(reason: Reason, currency: str) -> str:
    money = partial(format_money, currency=currency)
    cuts = [
        f"The {'payout cap' if cut.code == 'max_payout' else 'bank'} of {money(cut.limit)} cut it"
        f" from {money(cut.before)} to {money(cut.after)}."
        for cut in reason.cuts
    ]
    return " ".join([reason.text, *cuts])


def cards(held: Sequence[str | None]) -> str:
    """Write cards like A♠ 10♥, with spaces that do not break the line."""
    return "\u00a0".join(
        card[0].replace("T", "10") + _SUITS[card[1]] if card else "(hidden)" for card in held
    )
