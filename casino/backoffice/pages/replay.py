"""A hand after each of its events. It is drawn from events alone, and no event holds a hidden card."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from casino.backoffice.display import Names, words
from casino.core.money import format_money
from casino.serializers import narration
from games import rulesets
from games.engine.hand_state import Hand, Spot
from games.engine.reasons import Reason, reasons_for
from games.models import Event

_SUITS = {"c": ("♣", "clubs"), "d": ("♦", "diamonds"), "h": ("♥", "hearts"), "s": ("♠", "spades")}


def replay(events: Sequence[Event], names: Names) -> list[dict[str, Any]]:
    """Return the template's context for each step. A settled hand shows the players' cards from the first step."""
    history = narration.history(events)
    last = history[-1][2]
    steps = []
    for at, event, hand in history:
        board = _cards([*hand.board, *[None] * (5 - len(hand.board))])
        spots = hand.spots
        if last.status == "settled":
            spots = tuple(replace(spot, cards=end.cards) for spot, end in zip(spots, last.spots, strict=True))
        reasons = reasons_for(rulesets.get(hand.deal.ruleset), hand) if hand.status == "settled" else {}
        seats = [_seat(hand, spot, names, reasons.get(spot.seat, {})) for spot in spots]
        cards = {
            "board": board,
            "dealer": _cards(hand.dealer),
            "dealer_remark": narration.dealer_remark(hand),
        }
        steps.append(
            {"at": at, "caption": narration.caption(hand, event, names.text), "seats": seats, **cards}
        )
    return steps


def _cards(cards: Iterable[str | None]) -> list[tuple[str, str, str] | None]:
    """Each card's rank, symbol and suit, or None if it is face down."""
    return [(card[0].replace("T", "10"), *_SUITS[card[1]]) if card else None for card in cards]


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
                    narration.why(reasons[bet.name], hand.deal.currency),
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
        result and narration.hand_name(result.category, result.best_five),
        spot.folded and "Folded",
        spot.blind and "Played blind",
    ]
    remark = " · ".join(text for text in remarks if isinstance(text, str))
    who = {"number": spot.seat, "player": names.link(spot.player)}
    return {**who, "cards": _cards(spot.cards), "remark": remark, "bets": bets, "total": total}
