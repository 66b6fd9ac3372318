"""What was played and won, for each game and paytable."""

from collections import defaultdict
from datetime import date

from typing_extensions import TypedDict

from casino.compliance.reports import play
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


def games(period: Period, *, player: str | None = None, by_day: bool = False) -> list[GamesRow]:
    span = Span.of(period)
    sums: defaultdict[tuple[date | None, str, str], Play] = defaultdict(Play)
    with one_moment():
        for lines in (play.ended(span, player), play.in_play(span, player, by_day=by_day)):
            for line, figures in lines.items():
                sums[line.day if by_day else None, line.ruleset, line.currency].add(figures)
    return [
        GamesRow(day=day, game=game_of(ruleset), ruleset=ruleset, currency=currency, **vars(figures))  # type: ignore[typeddict-item]
        for (day, ruleset, currency), figures in sorted(sums.items())
        if figures != Play()
    ]


def takings(period: Period) -> list[Takings]:
    """Turnover and gross gaming revenue for each day on which a hand was settled, oldest first."""
    sums: defaultdict[tuple[date, str], Play] = defaultdict(Play)
    with one_moment():
        for line, figures in play.ended(Span.of(period), None).items():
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
