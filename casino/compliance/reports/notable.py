"""Single events that staff review one by one: large wins and adjustments."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from typing_extensions import TypedDict

from casino.compliance.reports.span import Span
from casino.core.errors import Invalid
from casino.core.periods import Period
from games.models import LARGE_WIN
from wallet import sql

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


def large_wins(
    period: Period, *, player: str | None = None, at_least: int | None = None
) -> list[LargeWinRow]:
    if at_least is not None and at_least < LARGE_WIN:
        raise Invalid("at_least", f"A large win is at least {LARGE_WIN} cents.")
    span = Span.of(period)
    # The constant lets the database use its small index of such wins.
    return _listed(
        LargeWinRow,
        'SELECT h.ended_at, p.player, h.id, h."table", h.ruleset, h.currency, p.staked, p.net'
        " FROM games_participation AS p CROSS JOIN games_handsummary AS h"
        f" WHERE h.id = p.hand AND p.net >= {LARGE_WIN} AND p.net >= %s AND h.ended_at >= %s AND h.ended_at < %s"
        + (" AND p.player || '' = %s" if player else ""),
        [at_least or LARGE_WIN, span.since, span.until, *([player] if player else [])],
    )


def adjustments(
    period: Period, *, player: str | None = None, at_least: int | None = None
) -> list[AdjustmentRow]:
    """In either direction."""
    span = Span.of(period)
    return _listed(
        AdjustmentRow,
        "SELECT t.at, e.account, t.id, t.currency, e.amount, t.hand, t.reason"
        " FROM wallet_transfer AS t CROSS JOIN wallet_entry AS e WHERE e.transfer_id = t.id"
        " AND NOT (t.kind = 'settlement') AND t.kind = 'adjustment' AND e.number IS NOT NULL"
        " AND ABS(e.amount) >= %s AND t.at >= %s AND t.at < %s"
        + (" AND e.account || '' = %s" if player else ""),
        [at_least or 0, span.since, span.until, *([player] if player else [])],
    )


def _listed(row_type: type, query: str, parameters: Sequence[object]) -> list[Any]:
    """Oldest first. A list that is cut short would pass for a whole one, so a long one is refused."""
    found = sql.query(f"{query} ORDER BY 1, 2, 3 LIMIT {MAX_ROWS + 1}", parameters)
    if len(found) > MAX_ROWS:
        raise Invalid(
            "since", f"This report has over {MAX_ROWS} rows. Shorten the period, or raise at_least."
        )
    return [dict(zip(row_type.__annotations__, (sql.moment(at), *rest), strict=True)) for at, *rest in found]
