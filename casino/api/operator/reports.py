from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import Annotated, Any, Generic, Literal, TypeVar

from django.http import HttpResponse
from pydantic import Field
from typing_extensions import TypedDict

from casino.accounts.users import match_player
from casino.api.inputs import Moment, PlayerFilter, Query, QueryNumber
from casino.api.routes import Call, route
from casino.compliance import reports
from casino.compliance.reports.amounts import as_decimals, of_currency
from casino.core.currencies import CurrencyCode, known_or_default
from casino.core.errors import Invalid, NotFound
from casino.core.money import MAX_EXACT
from casino.core.periods import find_zone, parse_period
from casino.integrations.wallets.reconciliation import WalletTransactionRow, wallet_transactions
from casino.operations.exports import check_table_and_brand

RowT = TypeVar("RowT")

_CSV = ("text/csv",)


class ReportQuery(Query):
    since: Moment | None = None
    until: Moment | None = None
    time_zone: Annotated[str, Field(description="Where days start, such as Europe/Berlin.")] | None = None
    player: PlayerFilter | None = None
    table: str | None = None
    brand: str | None = None
    currency: CurrencyCode | None = None
    format: Literal["json", "csv"] | None = None
    # Only for CSV. JSON always counts in minor units.
    amounts: Literal["minor", "decimal"] = "minor"
    # A list of single wins or adjustments is the same either way.
    by: Literal["period", "day"] = "period"


class ListQuery(ReportQuery):
    at_least: QueryNumber | None = None

    def options(self) -> dict[str, object]:
        return {"at_least": self.at_least, "currency": self.currency}


class Report(TypedDict, Generic[RowT]):
    """A report's rows. It is never split into pages, so `next` is null."""

    since: datetime | None
    until: datetime | None
    time_zone: str
    player: str | None
    table: str | None
    brand: str | None
    results: list[RowT]
    next: str | None


@route("GET", "/operator/reports/games", "read", other_media=_CSV)
def report_games(call: Call, query: ReportQuery) -> Report[reports.GamesRow] | HttpResponse:
    """Hands, wagers, returns, voids, rake and money in open hands, for each game and paytable."""
    return _answer(call, query, reports.games, reports.GamesRow, by_day=query.by == "day")


@route("GET", "/operator/reports/liability", "read", other_media=_CSV)
def report_liability(call: Call, query: ReportQuery) -> Report[reports.LiabilityRow] | HttpResponse:
    """What players' balances came to at each end of the period, and what moved them."""
    return _answer(call, query, reports.liability, reports.LiabilityRow, by_day=query.by == "day")


@route("GET", "/operator/reports/rtp", "read", other_media=_CSV)
def report_rtp(call: Call, query: ReportQuery) -> Report[reports.RtpRow] | HttpResponse:
    """Actual against exact return to player, with the band that luck explains."""
    return _answer(call, query, reports.rtp, reports.RtpRow, by_day=query.by == "day")


@route("GET", "/operator/reports/large-wins", "read", other_media=_CSV)
def report_large_wins(call: Call, query: ListQuery) -> Report[reports.LargeWinRow] | HttpResponse:
    """Each hand in which a player won their currency's `large_win` or more, or `at_least` if that is higher."""
    return _answer(call, query, reports.large_wins, reports.LargeWinRow, **query.options())


@route("GET", "/operator/reports/adjustments", "read", other_media=_CSV)
def report_adjustments(call: Call, query: ListQuery) -> Report[reports.AdjustmentRow] | HttpResponse:
    """Each adjustment, or those of `at_least` minor units in either direction."""
    return _answer(call, query, reports.adjustments, reports.AdjustmentRow, **query.options())


@route("GET", "/operator/reports/dropped-rounds", "read", other_media=_CSV)
def report_dropped_rounds(call: Call, query: ReportQuery) -> Report[reports.DroppedRoundRow] | HttpResponse:
    """Each live round that was dropped because the beacon's round did not arrive."""
    return _answer(call, query, reports.dropped_rounds, reports.DroppedRoundRow)


@route("GET", "/operator/reports/wallet-transactions", "read", other_media=_CSV)
def report_wallet_transactions(call: Call, query: ReportQuery) -> Report[WalletTransactionRow] | HttpResponse:
    """Each bet, win and rollback that was meant for a brand's own wallet, with both sides' ids."""
    return _answer(call, query, wallet_transactions, WalletTransactionRow)


def _answer(
    call: Call,
    query: ReportQuery,
    report: Callable[..., Sequence[Mapping[str, object]]],
    row_type: type,
    **options: object,
) -> Report[Any] | HttpResponse:
    period = parse_period(query.since, query.until, find_zone(query.time_zone))
    check_table_and_brand(query.table, query.brand)
    player = match_player(query.player, query.brand) if query.player else None
    if query.player and not player:
        raise NotFound("There is no player with this id, username or external id.")
    currency = query.currency and known_or_default(query.currency)
    rows = of_currency(
        report(period, player=player, table=query.table, brand=query.brand, **options), currency
    )
    prefers_csv = call.request.get_preferred_type(["application/json", *_CSV]) in _CSV
    if query.format == "json" or not (query.format or prefers_csv):
        if query.amounts == "decimal":
            raise Invalid("amounts", "Only CSV has decimal amounts. Add format=csv.")
        if any(type(value) is int and abs(value) > MAX_EXACT for row in rows for value in row.values()):
            raise Invalid("format", "A total is too large for JSON to hold exactly. Use format=csv.")
        return Report(
            since=period.since,
            until=period.until,
            time_zone=str(period.zone),
            player=player,
            table=query.table,
            brand=query.brand,
            results=list(rows),
            next=None,
        )
    headers = {"Content-Disposition": f'attachment; filename="{report.__name__}.csv"'}
    sheet = reports.as_csv(row_type, as_decimals(rows) if query.amounts == "decimal" else rows)
    return HttpResponse(sheet, content_type="text/csv; charset=utf-8", headers=headers)
