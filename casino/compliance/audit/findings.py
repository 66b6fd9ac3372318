"""Naming what is wrong. Nothing here quotes an exception, which could hold a card or a seed."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from django.db.models import QuerySet

from casino.core.db.damage import is_damage, readable
from casino.core.periods import rfc3339

ROWS_AT_ONCE = 200

Row = Mapping[str, Any]
T = TypeVar("T")

_MAX_VALUE_LENGTH = 160
_MAX_DETAIL_LENGTH = 1000


class Mismatch(NamedTuple):
    """`subject` names the row: its table and its key."""

    subject: str
    detail: str

    def __str__(self) -> str:
        return f"{self.subject}: {self.detail}"


class Findings:
    """Hands each mismatch on as it is found, and keeps none."""

    def __init__(self, report: Callable[[Mismatch], object]) -> None:
        self._report = report

    def add(self, subject: str, detail: str) -> None:
        self._report(Mismatch(_printable(subject), _printable(detail)))

    @contextmanager
    def about(self, subject: str) -> Iterator[None]:
        """Report a row that is too damaged to check, instead of failing."""
        try:
            yield
        except Exception as error:
            if not is_damage(error):
                raise
            self.add(subject, f"is damaged, and cannot be checked ({type(error).__name__})")

    def compare(self, subject: str, stored: Row | None, due: Row | None, source: str) -> None:
        """Compare the columns of `due`. `source` says where they come from, as in "by the events"."""
        if stored is None or due is None:
            if stored is not due:
                self.add(
                    subject, "is missing or unreadable" if stored is None else f"should not exist {source}"
                )
            return
        differences = [
            f"{name} is {_shown(stored[name])}, but {_shown(value)} {source}"
            for name, value in due.items()
            if stored[name] != value
        ]
        if differences:
            self.add(subject, "; ".join(differences))


def name_of(model: Any, key: object) -> str:
    return " ".join(map(str, (model._meta.db_table, *(key if isinstance(key, tuple) else [key]))))


def rows_by_key(rows: QuerySet[Any], keys: Iterable[object], column: str = "pk") -> dict[Any, Row]:
    """Return the readable rows that have one of these values in a column, by their primary key."""
    values = rows.values("pk", *(field.attname for field in rows.model._meta.concrete_fields))
    found = readable(lambda some: values.filter(**{f"{column}__in": some}), list(keys))
    # These tables have no binary column, so bytes are damaged text.
    return {row["pk"]: row for row in found if bytes not in map(type, row.values())}


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, ROWS_AT_ONCE)):
        yield batch


def _shown(value: object) -> str:
    return rfc3339(value) if isinstance(value, datetime) else repr(value)[:_MAX_VALUE_LENGTH]


def _printable(text: str) -> str:
    """A damaged row can hold anything, and this goes to terminals and logs."""
    return "".join(c if c.isprintable() else "?" for c in text[:_MAX_DETAIL_LENGTH])
