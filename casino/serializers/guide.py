"""What a client needs, beside the rule set, to teach a game."""

from collections.abc import Sequence

from typing_extensions import TypedDict

from games import guide, rulesets
from games.engine.reasons import Reason, reasons_for
from games.engine.rules import Action, RuleSet, StreetName
from games.engine.settlement import Result


class RankingExample(TypedDict):
    category: str
    cards: Sequence[str]


class WorkedDecision(TypedDict):
    street: StreetName
    action: Action


class WorkedHand(TypedDict):
    """A made-up hand that the engine has played under these rules, with no cap, rake or short bank."""

    cards: Sequence[str | None]
    board: Sequence[str]
    dealer: Sequence[str | None]
    bets: dict[str, int]
    decisions: list[WorkedDecision]
    result: Result
    reasons: dict[str, Reason]


class SimpleStrategy(TypedDict):
    house_edge: float
    rules: Sequence[guide.RuleOfThumb]


class Guide(TypedDict):
    """`rankings` go from the best hand down. `simple_strategy` is null if the game has none, or is not yet solved."""

    rankings: list[RankingExample]
    worked_hand: WorkedHand
    simple_strategy: SimpleStrategy | None


def serialize_guide(rules: RuleSet) -> Guide:
    figures = rulesets.figures(rules)
    edge = figures["strategies"].get("simple") if figures else None
    return Guide(
        rankings=[
            RankingExample(category=name, cards=cards) for name, cards in guide.RANKING_EXAMPLES.items()
        ],
        worked_hand=_worked_hand(rules),
        simple_strategy=None
        if edge is None
        else SimpleStrategy(house_edge=edge, rules=guide.SIMPLE_STRATEGY),
    )


def _worked_hand(rules: RuleSet) -> WorkedHand:
    hand = guide.worked_hand(rules)
    spot = hand.spots[0]
    assert spot.result is not None
    return WorkedHand(
        cards=spot.cards,
        board=hand.board,
        dealer=hand.dealer,
        bets=spot.bets,
        decisions=[WorkedDecision(street=made.street, action=made.action) for made in spot.decisions],
        result=spot.result,
        reasons=reasons_for(rules, hand)[spot.seat],
    )
