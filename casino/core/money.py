"""Amounts as people read and type them. Everywhere else, an amount is an integer of its currency's minor unit."""

import re
from decimal import Decimal

from casino.core.environment import PLAY_MONEY
from casino.core.models import Currency

# The largest integer that every JSON reader holds exactly.
MAX_EXACT = 2**53 - 1
# Release 1 counted every currency in hundredths, and so does play money.
USUAL_EXPONENT = 2

_AMOUNT = re.compile(
    r"(?P<sign>[-+−]?)(?P<units>[0-9]*|[1-9][0-9]{0,2}(?P<mark>[, \u00a0\u202f])[0-9]{3}(?:(?P=mark)[0-9]{3})*)"
    r"(?:\.(?P<fraction>[0-9]+))?"
)
_MAX_LENGTH = 32

# An exponent never changes, so each process reads it once.
_exponents: dict[str, int] = {}


def exponent_of(currency: str) -> int:
    """Return a currency's number of decimals. One without a row can only have come from release 1."""
    if currency != PLAY_MONEY and currency not in _exponents:
        _exponents.update(Currency.objects.filter(code=currency).values_list("code", "exponent"))
    return _exponents.get(currency, USUAL_EXPONENT)


def in_whole_units(amount: int, currency: str) -> Decimal:
    """Return an amount as an exact decimal, such as 1250.50."""
    return Decimal(f"{amount}e-{exponent_of(currency)}")


def format_money(amount: int, currency: str, *, signed: bool = False) -> str:
    """Write an amount like 1,250.50, without the currency's code."""
    return f"{'+' if signed and amount > 0 else ''}{in_whole_units(amount, currency):,f}"


def parse_money(text: str, currency: str) -> int:
    """Read a typed amount. Raises `ValueError`, with a message for the person who typed it."""
    exponent = exponent_of(currency)
    example = format_money(12_505 * 10**exponent // 10, currency)
    if len(text) > _MAX_LENGTH:
        raise ValueError("This is too long for an amount.")
    match = _AMOUNT.fullmatch(text)
    if not match and re.fullmatch(r"[-+−]?[0-9.]*,[0-9.,]*", text):
        raise ValueError(f"“{text}” is ambiguous. Put commas only between thousands: {example}.")
    if not match or not (match["units"] or match["fraction"]):
        raise ValueError(f"“{text}” is not an amount. Write it like {example}.")
    fraction = match["fraction"] or ""
    if len(fraction) > exponent:
        may_be_thousands = len(fraction) == 3 and re.fullmatch("[1-9][0-9]{0,2}", match["units"])
        fault = "is ambiguous: it could be thousands" if may_be_thousands else "has too many decimals"
        raise ValueError(f"“{text}” {fault}. {currency} has {exponent or 'no'} decimals: {example}.")
    amount = int(re.sub("[^0-9]", "", match["units"]) + fraction.ljust(exponent, "0"))
    return amount if match["sign"] in ("", "+") else -amount
