"""What was played and won, for each game and paytable."""

from collections import defaultdict
from datetime import date

from typing_extensions import TypedDict

from casino.compliance.reports import play
from casino.compliance.reports.scope import Scope
from casino.compliance.reports.span import Span, one_moment
from casino.compliance.totals import Play
from casino.core.periods import Period
from games import rulesets
from games.engine.builtin import BUILT_IN


class GamesRow(TypedDict):
    """`open_hands` and `open_stakes` are as the period or the day ended. `revenue` is what the house won."""

    day: date | None
    game: str
    ruleset: str
    currency: str
    hands: int
    wagered: int
    returned: int
    rake: int
    revenue: int
    voids: int
    voided: int
    open_hands: int
    open_stakes: int


class Takings(TypedDict):
    day: date
    currency: str
    hands: int
    turnover: int
    revenue: int


def games(
    period: Period,
    *,
    player: str | None = None,
    table: str | None = None,
    brand: str | None = None,
    by_day: bool = False,
) -> list[GamesRow]:
    span, scope = Span.of(period, by_day=by_day), Scope(player, table, brand)
    with one_moment():
        sums = play.ended(span, scope)
        for line, figures in play.in_play(span, scope).items():
            sums[line].add(figures)
    return [
        GamesRow(day=day, game=game_of(ruleset), ruleset=ruleset, currency=currency, **_columns(figures))  # type: ignore[typeddict-item]
        for (day, ruleset, currency), figures in sorted(sums.items())
        if figures != Play()
    ]


def takings(period: Period) -> list[Takings]:
    """Turnover and gross gaming revenue for each day on which a hand was settled, oldest first."""
    sums: defaultdict[tuple[date, str], Play] = defaultdict(Play)
    with one_moment():
        for line, figures in play.ended(Span.of(period, by_day=True), Scope()).items():
            assert line.day is not None
            sums[line.day, line.currency].add(figures)
    return [
        Takings(day=day, currency=currency, hands=sum_.hands, turnover=sum_.wagered, revenue=sum_.revenue)
        for (day, currency), sum_ in sorted(sums.items())
        if sum_.hands
    ]


def game_of(ruleset: str) -> str:
    """The built-in rule set that a paytable descends from."""
    while ruleset not in BUILT_IN and (parent := rulesets.get(ruleset).based_on):
        ruleset = parent
    return ruleset


def _columns(figures: Play) -> dict[str, int]:
    return {name: value for name, value in vars(figures).items() if name in GamesRow.__annotations__}
