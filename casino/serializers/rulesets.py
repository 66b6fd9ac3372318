"""A rule set, with all that a client needs to draw the game without knowing it."""

from collections.abc import Sequence
from typing import Literal, NotRequired

from typing_extensions import TypedDict

from games import rulesets
from games.analysis.figures import Figures
from games.engine.paytables import JUDGES, JudgeName
from games.engine.rules import (
    BOARD_SIZE,
    Action,
    Bet,
    OnFold,
    Qualifier,
    RuleSet,
    StreetName,
    cheapest_showdown,
    dearest_showdown,
)


class StreetDetails(TypedDict):
    """A street, with `board` cards face up. A raise, once a hand, puts one of `raises` times the Ante on `bet`."""

    name: StreetName
    board: int
    actions: Sequence[Action]
    bet: str
    raises: Sequence[int]
    otherwise: Literal["check", "fold"]


class PaytableLine(TypedDict):
    name: str
    label: str
    odds: str


class BetDetails(TypedDict):
    """A bet of the game.

    The player chooses the `ante` and `side` bets; a `matching` bet equals the Ante; a decision places a `raise`.

    `judge` says which cards `lines` look at. `pays` is the odds of a winning hand that has no line; without them
    a main bet pushes and a side bet loses. `unqualified` is what it does when the dealer does not qualify.
    A side bet that is lost on a fold has `on_fold: lose`; any other plays on.
    """

    name: str
    label: str
    kind: Literal["ante", "matching", "raise", "side"]
    pays: str | None
    judge: JudgeName | None
    unqualified: Literal["plays", "push", "win"]
    lines: list[PaytableLine]
    on_fold: NotRequired[OnFold]


class RuleSetDetails(TypedDict):
    """A game's rules. `figures` is null until the rule set is solved.

    At the deal, `reserve_antes` Antes are held beside the stakes. Limits count `max_raise_antes` instead.
    """

    slug: str
    name: str
    based_on: str | None
    streets: list[StreetDetails]
    bets: list[BetDetails]
    paytables: dict[str, dict[str, str]]
    qualifier: Qualifier | None
    max_seats: int
    may_show: bool
    player_banked: bool
    wager_unit: int
    blind_spot_raises: Sequence[int]
    reserve_antes: int
    max_raise_antes: int
    figures: Figures | None


def serialize_ruleset(rules: RuleSet) -> RuleSetDetails:
    streets = [
        StreetDetails(
            name=street.name,
            board=BOARD_SIZE[street.name],
            actions=street.actions,
            bet=street.bet,
            raises=street.raises,
            otherwise=street.otherwise,
        )
        for street in rules.streets
    ]
    return RuleSetDetails(
        slug=rules.slug,
        name=rules.name,
        based_on=rules.based_on,
        streets=streets,
        bets=[_bet(rules, bet) for bet in rules.bets],
        paytables=rules.paytables,
        qualifier=rules.qualifier,
        max_seats=rules.max_seats,
        may_show=rules.may_show,
        player_banked=rules.player_banked,
        wager_unit=rules.wager_unit,
        blind_spot_raises=rules.blind_spot_raises,
        reserve_antes=cheapest_showdown(rules.streets, ()),
        max_raise_antes=dearest_showdown(rules.streets, ()),
        figures=rulesets.figures(rules),
    )


def _bet(rules: RuleSet, bet: Bet) -> BetDetails:
    labels = JUDGES[bet.judge].labels if bet.judge else {}
    data = BetDetails(
        name=bet.name,
        label=bet.label,
        kind=bet.kind,
        pays=bet.pays,
        judge=bet.judge,
        unqualified=bet.unqualified,
        lines=[
            PaytableLine(name=name, label=labels[name], odds=odds) for name, odds in rules.lines(bet).items()
        ],
    )
    if bet.on_fold != "play":
        data["on_fold"] = bet.on_fold
    return data
