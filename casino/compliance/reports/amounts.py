"""The rows of any report, narrowed to one currency or with decimal amounts."""

from collections.abc import Iterable, Mapping
from typing import Any

from casino.core.money import in_whole_units

Row = Mapping[str, Any]

# Every other whole number in a row is an amount in the row's currency.
_COUNTS = ("hands", "voids", "open_hands", "beacon_round")


def of_currency(rows: Iterable[Row], currency: str | None) -> list[Row]:
    return [row for row in rows if currency in (None, row["currency"])]


def as_decimals(rows: Iterable[Row]) -> list[Row]:
    """Turn each amount from minor units into whole ones, such as 1250.50, for a spreadsheet."""
    return [
        {
            column: in_whole_units(value, row["currency"]) if _is_amount(column, value) else value
            for column, value in row.items()
        }
        for row in rows
    ]


def _is_amount(column: str, value: object) -> bool:
    return type(value) is int and column not in _COUNTS
