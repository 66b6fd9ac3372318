"""A hand after each of its events. It is drawn from events alone, and no event holds a hidden card."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from casino.backoffice.display import Names, words
from casino.core.money import format_money
from games import rulesets
from games.engine import codec, hand_state, ranking
from games.engine.hand_state import Hand, HandEvent, Spot
from games.engine.reasons import Reason, reasons_for
from games.models import Event

_SUITS = {"c": ("♣", "clubs"), "d": ("♦", "diamonds"), "h": ("♥", "hearts"), "s": ("♠", "spades")}


def replay(events: Sequence[Event], names: Names) -> list[dict[str, Any]]:
    """Return the template's context for each step. A settled hand shows the players' cards from the first step."""
    history, hand = [], None
    for stored in events:
        event = codec.decode_event(stored.type, stored.version, stored.data)
        assert isinstance(event, HandEvent)
        hand = hand_state.evolve(hand, event, stored.at)
        history.append((stored.at, event, hand))
    last = history[-1][2]
    steps = []
    for at, event, hand in history:
        board = _cards([*hand.board, *[None] * (5 - len(hand.board))])
        spots = hand.spots
        if last.status == "settled":
            spots = tuple(replace(spot, cards=end.cards) for spot, end in zip(spots, last.spots, strict=True))
        reasons = reasons_for(rulesets.get(hand.deal.ruleset), hand) if hand.status == "settled" else {}
        seats = [_seat(hand, spot, names, reasons.get(spot.seat, {})) for spot in spots]
        cards = {"board": board, "dealer": _cards(hand.dealer), "dealer_remark": _dealer(hand)}
        steps.append({"at": at, "caption": _caption(hand, event, names), "seats": seats, **cards})
    return steps


def _cards(cards: Iterable[str | None]) -> list[tuple[str, str, str] | None]:
    """Each card's rank, symbol and suit, or None if it is face down."""
    return [(card[0].replace("T", "10"), *_SUITS[card[1]]) if card else None for card in cards]


def _caption(hand: Hand, event: HandEvent, names: Names) -> str:
    def who(seat: int) -> str:
        return names.text(next(spot.player for spot in hand.spots if spot.seat == seat))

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


def _named(category: str, best_five: Sequence[str]) -> str:
    return f"{words(category)}: {' '.join(card[0].replace('T', '10') for card in best_five)}"


def _dealer(hand: Hand) -> str:
    if hand.status != "settled":
        return ""
    cards = [*filter(None, hand.dealer), *hand.board]
    score = ranking.score(cards)
    qualifier = rulesets.get(hand.deal.ruleset).qualifier
    return _named(ranking.category(score), ranking.best_five(cards)) + (
        ", does not qualify" if qualifier and score < qualifier.score else ""
    )


def _why(reason: Reason, currency: str) -> str:
    money = partial(format_money, currency=currency)
    cuts = [
        f"The {'payout cap' if cut.code == 'max_payout' else 'bank'} of {money(cut.limit)} cut it"
        f" from {money(cut.before)} to {money(cut.after)}."
        for cut in reason.cuts
    ]
    return " ".join([reason.text, *cuts])


def _seat(hand: Hand, spot: Spot, names: Names, reasons: dict[str, Reason]) -> dict[str, Any]:
    money = partial(format_money, currency=hand.deal.currency)
    result, bets = spot.result, []
    for bet in rulesets.get(hand.deal.ruleset).bets:
        if result and (paid := result.bets.get(bet.name)):
            bets.append(
                (
                    bet.label,
                    money(paid.stake),
                    words(paid.outcome),
                    money(paid.returned),
                    _why(reasons[bet.name], hand.deal.currency),
                )
            )
        elif stake := spot.bets.get(bet.name):
            bets.append((bet.label, money(stake), "", "", ""))
    staked = money(sum(spot.bets.values()))
    if result:
        total = (staked, f"Net {money(result.net, signed=True)}", money(result.returned))
    else:
        total = (staked, "Void", staked) if hand.status == "void" else (staked, "", "")
    remarks = [
        result and _named(result.category, result.best_five),
        spot.folded and "Folded",
        spot.blind and "Played blind",
    ]
    remark = " · ".join(text for text in remarks if isinstance(text, str))
    who = {"number": spot.seat, "player": names.link(spot.player)}
    return {**who, "cards": _cards(spot.cards), "remark": remark, "bets": bets, "total": total}
