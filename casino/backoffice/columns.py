"""Callables for `list_display`."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any, cast

from casino.backoffice import display

Column = Callable[[Any], str]


def column(path: str, show: Callable[[Any], str], heading: str = "") -> Column:
    """Show the attribute at the dotted `path` through `show`."""
    is_number = show is display.count
    return _described(lambda row: show(attrgetter(path)(row)), path, heading, is_number=is_number)


def time_column(path: str = "at", heading: str = "Time") -> Column:
    return column(path, display.when, heading)


def money_column(path: str, heading: str = "", *, signed: bool = False) -> Column:
    """Show an amount in the row's `currency`."""
    return _described(
        lambda row: display.money(attrgetter(path)(row), row.currency, signed=signed),
        path,
        heading,
        is_number=True,
    )


def name_column(field: str, heading: str = "") -> Column:
    """Show an id as a linked name. List `field` in the admin's `name_fields` too."""
    return _described(lambda row: row.names.link(getattr(row, field)), field, heading)


def _described(show: Any, path: str, heading: str, *, is_number: bool = False) -> Column:
    show.short_description = heading or display.words(path.rpartition(".")[2])
    # The admin makes a CSS class of the name.
    show.__name__ = "number" if is_number else "text"
    return cast(Column, show)


# For a list with amounts. It is left out where the casino has only one currency.
CURRENCY = column("currency", str)
