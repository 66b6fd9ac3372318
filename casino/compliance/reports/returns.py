"""Actual against exact return to player, and the alerts that follow from it."""

from datetime import date
from typing import Literal

from typing_extensions import TypedDict

from casino.compliance.reports import bands, play
from casino.compliance.reports.by_game import game_of
from casino.compliance.reports.scope import Scope
from casino.compliance.reports.span import Span, one_moment
from casino.compliance.totals import DAY, MAIN_GAME
from casino.core.alerts import raise_alert
from casino.core.models import Alert
from casino.core.periods import Period, day_of, start_of
from games import rulesets, timekeeping

# A sudden fault shows in the short ones, and a slight one in the long.
WATCHED_DAYS = (1, 7, 30, 365)

Status = Literal["within", "high", "low", "unknown"]


class RtpRow(TypedDict):
    """Returns are fractions of what was wagered. `uncut_rtp`, before any cap, short bank or forfeit, is judged."""

    day: date | None
    game: str
    ruleset: str
    currency: str
    bet: str
    hands: int
    wagered: int
    returned: int
    actual_rtp: float
    uncut_rtp: float
    exact_rtp: float | None
    band_low: float | None
    band_high: float | None
    status: Status
    alert: bool


def rtp(
    period: Period,
    *,
    player: str | None = None,
    table: str | None = None,
    brand: str | None = None,
    by_day: bool = False,
) -> list[RtpRow]:
    with one_moment():
        sums = play.returns(Span.of(period, by_day=by_day), Scope(player, table, brand))
    rules = {slug: rulesets.get(slug) for slug in {line.ruleset for line, _ in sums}}
    exact = {slug: rulesets.figures(each) for slug, each in rules.items()}
    report = []
    for ((day, slug, currency), bet), played in sorted(sums.items()):
        solved = exact[slug]
        band = bands.band(rules[slug], solved, bet, played) if solved else None
        uncut = (played.returned + played.cut) / played.wagered
        status = _status(uncut, band)
        report.append(
            RtpRow(
                day=day,
                game=game_of(slug),
                ruleset=slug,
                currency=currency,
                bet=bet,
                hands=played.hands,
                wagered=played.wagered,
                returned=played.returned,
                actual_rtp=played.returned / played.wagered,
                uncut_rtp=uncut,
                exact_rtp=band.exact if band else None,
                band_low=band.low if band else None,
                band_high=band.high if band else None,
                status=status,
                # Poor play lowers the main game's return, but nothing that a player does moves a side bet's.
                alert=status == "high" or (status == "low" and bet != MAIN_GAME),
            )
        )
    return report


def raise_alerts() -> None:
    """The periodic job. Each bet is judged over today and several runs of days before it."""
    today, raised = day_of(timekeeping.now()), set()
    for days in WATCHED_DAYS:
        since = today - days * DAY
        for row in rtp(Period(start_of(since))):
            subject = f"{row['ruleset']} {row['bet']} in {row['currency']}"
            if row["alert"] and subject not in raised:
                raised.add(subject)
                raise_alert(
                    Alert.Kind.RTP,
                    subject,
                    f"Pays too {'much' if row['status'] == 'high' else 'little'}: {row['uncut_rtp']:.2%} over"
                    f" {row['hands']:,} hands since {since}. The exact return is {row['exact_rtp']:.2%}, and"
                    f" luck explains {row['band_low']:.2%} to {row['band_high']:.2%}.",
                )


def _status(actual: float, band: bands.Band | None) -> Status:
    if band is None:
        return "unknown"
    return "high" if actual > band.high else "low" if actual < band.low else "within"
