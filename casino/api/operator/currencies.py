from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from casino.api.inputs import ReasonOptional
from casino.api.paging import Page, next_url
from casino.api.player.tables import CatalogueQuery
from casino.api.routes import Call, route
from casino.core.currencies import CurrencyCode, is_play_money
from casino.core.models import Currency
from casino.operations import currencies

LargeWin = Annotated[int, Field(ge=1, le=currencies.MAX_LARGE_WIN)]


class NewCurrency(ReasonOptional):
    """A new currency. `exponent` is its number of decimals, and is needed only for a code outside ISO 4217.

    `scale` multiplies the amounts of its copies of the default tables, and the default `large_win` of 100000.
    """

    code: CurrencyCode
    exponent: Annotated[int, Field(ge=0, le=currencies.MAX_EXPONENT)] | None = None
    scale: Annotated[int, Field(ge=1, le=currencies.MAX_SCALE)] = 1
    large_win: LargeWin | None = None


class CurrencyChanges(ReasonOptional):
    large_win: LargeWin


class CurrencyUnit(TypedDict):
    """A currency. Its amounts are integers of its minor unit, of which 10 to the power `exponent` make one."""

    code: str
    exponent: int


class CurrencyDetails(CurrencyUnit):
    """A currency with its settings. A net win of `large_win` or more in one hand is reported as large."""

    scale: int
    large_win: int
    play_money: bool


@route("GET", "/currencies", "public")
def list_currencies(call: Call, query: CatalogueQuery) -> Page[CurrencyUnit]:
    """Every currency, by code."""
    page = list_currency_settings(call, query)
    results = [CurrencyUnit(code=each["code"], exponent=each["exponent"]) for each in page["results"]]
    return Page(results=results, next=page["next"])


@route("GET", "/operator/currencies", "read")
def list_currency_settings(call: Call, query: CatalogueQuery) -> Page[CurrencyDetails]:
    """Every currency with its settings, by code."""
    rows = list(Currency.objects.filter(code__gt=query.cursor or "").order_by("code")[: query.limit + 1])
    return Page(
        results=[_serialize(row) for row in rows[: query.limit]],
        next=next_url(call, [row.code for row in rows], query.limit),
    )


@route("POST", "/operator/currencies", "manage", status=201)
def add_currency(call: Call, body: NewCurrency) -> CurrencyDetails:
    """Add a currency, and a copy of each default table in it, such as `main-floor-jpy`."""
    return _serialize(currencies.add(call.actor, **dict(body)))


@route("PATCH", "/operator/currencies/{code}", "manage")
def change_currency(call: Call, code: str, body: CurrencyChanges) -> CurrencyDetails:
    """Set the threshold of a large win. An exponent never changes."""
    return _serialize(currencies.set_large_win(call.actor, code, body.large_win, reason=body.reason))


def _serialize(currency: Currency) -> CurrencyDetails:
    return CurrencyDetails(
        code=currency.code,
        exponent=currency.exponent,
        scale=currency.scale,
        large_win=currency.large_win,
        play_money=is_play_money(currency.code),
    )
