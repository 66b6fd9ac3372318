"""Looking up the installation's currencies."""

from typing import Annotated

from django.conf import settings
from pydantic import Field

from casino.core.errors import Invalid
from casino.core.models import Currency
from games.engine.stakes import MAX_STAKE
from games.engine.table_config import MAX_TABLE_STAKE
from games.models import LARGE_WIN

CurrencyCode = Annotated[str, Field(pattern=r"^[A-Z]{3,8}$", examples=["EUR"])]


def known_or_default(code: str | None) -> str:
    """Return the code, or CASINO_CURRENCY for None. Refuse a currency that has not been added."""
    default: str = settings.CASINO_CURRENCY
    if code is None or code == default:
        return default
    if not Currency.objects.filter(code=code).exists():
        known = ", ".join(exponents())
        raise Invalid("currency", f"There is no currency {code[:16]!r}. This casino has {known}.")
    return code


def is_play_money(code: str) -> bool:
    return bool(code == settings.CASINO_PLAY_CURRENCY)


def exponents() -> dict[str, int]:
    """Return every currency's number of decimals, in the order of the codes."""
    return dict(Currency.objects.order_by("code").values_list("code", "exponent"))


def highest_limit(code: str) -> int:
    """Return the most that a table in this currency may ask or allow for one bet."""
    scale = Currency.objects.filter(code=code).values_list("scale", flat=True).first() or 1
    return min(MAX_TABLE_STAKE * scale, MAX_STAKE)


def large_win_thresholds() -> dict[str, int]:
    return dict(Currency.objects.values_list("code", "large_win"))


def large_win(code: str) -> int:
    """Return the smallest net win in one hand that counts as large in this currency."""
    return Currency.objects.filter(code=code).values_list("large_win", flat=True).first() or LARGE_WIN
