"""Single events that staff review one by one: large wins, adjustments and dropped rounds."""

import json
from datetime import datetime
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Abs, Coalesce
from typing_extensions import TypedDict

from casino.accounts.brands import players_of
from casino.compliance.reports.span import Span
from casino.core.currencies import large_win_thresholds
from casino.core.errors import Invalid
from casino.core.models import Currency
from casino.core.periods import Period
from games.models import LARGE_WIN, Event, HandSummary, Participation
from wallet.models import Entry, Transfer

MAX_ROWS = 10_000


class LargeWinRow(TypedDict):
    """`net` is what one player won in one hand, beyond their stakes."""

    at: datetime
    player: str
    hand: str
    table: str
    ruleset: str
    currency: str
    staked: int
    net: int


class AdjustmentRow(TypedDict):
    at: datetime
    player: str
    transfer: str
    currency: str
    amount: int
    hand: str | None
    reason: str


class DroppedRoundRow(TypedDict):
    """A live round whose beacon round did not arrive. `staked` went back to the players."""

    at: datetime
    table: str
    hand: str
    ruleset: str
    currency: str
    staked: int
    beacon_round: int


def large_wins(
    period: Period,
    *,
    player: str | None = None,
    table: str | None = None,
    brand: str | None = None,
    at_least: int | None = None,
    currency: str | None = None,
) -> list[LargeWinRow]:
    """List the wins that reach their currency's threshold, or `at_least` where that is higher."""
    thresholds = large_win_thresholds()
    lowest = thresholds.get(currency, LARGE_WIN) if currency else min(thresholds.values(), default=LARGE_WIN)
    if at_least is not None and at_least < lowest:
        raise Invalid("at_least", f"A large win is at least {lowest} in the minor unit.")
    wins = Participation.objects.filter(net__gte=at_least or lowest)
    if (at_least or lowest) >= LARGE_WIN:
        # The constant lets the database use its small index of such wins.
        wins = wins.filter(net__gte=LARGE_WIN)
    hand = HandSummary.objects.filter(id=OuterRef("hand"))
    columns = {"at": "ended_at", "table": "table", "ruleset": "ruleset", "currency": "currency"}
    wins = wins.annotate(**{name: Subquery(hand.values(column)) for name, column in columns.items()})
    threshold = Currency.objects.filter(code=OuterRef("currency")).values("large_win")
    wins = wins.filter(_in(currency), net__gte=Coalesce(Subquery(threshold), LARGE_WIN))
    return _listed(LargeWinRow, wins.filter(_whose(player, brand), _at(table)), period)


def adjustments(
    period: Period,
    *,
    player: str | None = None,
    table: str | None = None,
    brand: str | None = None,
    at_least: int | None = None,
    currency: str | None = None,
) -> list[AdjustmentRow]:
    """List adjustments of at least this size, in either direction. Those of a table name one of its hands."""
    # Excluding settlements by name lets the database use its index of the other transfers.
    transfers = Transfer.objects.filter(_in(currency), kind="adjustment").exclude(kind="settlement")
    entry = Entry.objects.filter(transfer=OuterRef("id"), number__isnull=False)[:1]
    rows = transfers.annotate(
        transfer=F("id"), player=Subquery(entry.values("account")), amount=Subquery(entry.values("amount"))
    )
    rows = rows.alias(size=Abs("amount")).filter(_whose(player, brand), size__gte=at_least or 0)
    if table:
        rows = rows.filter(Exists(HandSummary.objects.filter(id=OuterRef("hand"), table=table)))
    return _listed(AdjustmentRow, rows, period)


def dropped_rounds(
    period: Period, *, player: str | None = None, table: str | None = None, brand: str | None = None
) -> list[DroppedRoundRow]:
    drops = Event.objects.filter(hand=OuterRef("id"), type="round_dropped")
    # Excluding settled hands by name lets the database use its small index of the others.
    hands = HandSummary.objects.filter(Exists(drops), _at(table), status="void").exclude(status="settled")
    if player or brand:
        hands = hands.filter(id__in=Participation.objects.filter(_whose(player, brand)).values("hand"))
    # The event's JSON stands in for the round's number until it is read below.
    hands = hands.annotate(at=F("ended_at"), hand=F("id"), beacon_round=Subquery(drops.values("data")))
    return [
        row | {"beacon_round": json.loads(row["beacon_round"])["fairness"]["beacon"]["round"]}
        for row in _listed(DroppedRoundRow, hands, period)
    ]


def _in(currency: str | None) -> Q:
    return Q(currency=currency) if currency else Q()


def _at(table: str | None) -> Q:
    return Q(table=table) if table else Q()


def _whose(player: str | None, brand: str | None) -> Q:
    return (Q(player=player) if player else Q()) & (
        Q(player__in=players_of(brand).values("id")) if brand else Q()
    )


def _listed(row_type: type, rows: QuerySet[Any], period: Period) -> list[Any]:
    """Return the rows, oldest first. A list that is cut short would pass for a whole one, so a long one is refused."""
    columns = list(row_type.__annotations__)
    rows = rows.filter(Span.of(period).covers("at"))
    found = rows.order_by(*columns[:3]).values_list(*columns)[: MAX_ROWS + 1]
    if len(found) > MAX_ROWS:
        raise Invalid(
            "since", f"This report has over {MAX_ROWS} rows. Shorten the period, or raise at_least."
        )
    return [dict(zip(columns, (at.astimezone(period.zone), *rest), strict=True)) for at, *rest in found]
