"""Naming what is wrong. Nothing here quotes an exception, which could hold a card or a seed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.db import InterfaceError, InternalError, OperationalError, ProgrammingError

from casino.core.periods import rfc3339

# Of the database or of the output, and so no sign of a damaged row.
FAILURES = (InterfaceError, InternalError, OperationalError, ProgrammingError, OSError, MemoryError)

_MAX_VALUE_LENGTH = 160
_MAX_DETAIL_LENGTH = 1000


class Mismatch(NamedTuple):
    """`subject` names the row: its table and its key."""

    subject: str
    detail: str

    def __str__(self) -> str:
        return f"{self.subject}: {self.detail}"


class Wrong(Exception):
    """Ends the checks of one row. Its message is safe to show."""


class Findings:
    """Hands each mismatch on as it is found, and keeps none."""

    def __init__(self, report: Callable[[Mismatch], object]) -> None:
        self._report = report

    def add(self, subject: str, detail: str) -> None:
        self._report(Mismatch(_printable(subject), _printable(detail)))

    def about(self, subject: str) -> "_About":
        """A row too damaged to check is a mismatch."""
        return _About(self, subject)

    def compare(
        self, subject: str, stored: Mapping[str, Any] | None, due: Mapping[str, Any] | None, source: str
    ) -> None:
        """Compare the columns of `due`. `source` says where they come from, as in "by its events"."""
        if stored is None or due is None:
            if stored is not due:
                self.add(subject, "is missing" if stored is None else f"should not exist {source}")
            return
        differences = [
            f"{name} is {_shown(stored[name])}, but {_shown(value)} {source}"
            for name, value in due.items()
            if stored[name] != value
        ]
        if differences:
            self.add(subject, "; ".join(differences))


@dataclass(slots=True)
class _About:
    """A class, since it is entered for every row and a generator costs more."""

    findings: Findings
    subject: str

    def __enter__(self) -> None:
        pass

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> bool:
        if not isinstance(error, Exception) or isinstance(error, FAILURES):
            return False
        damaged = f"is damaged, and cannot be checked ({type(error).__name__})"
        self.findings.add(self.subject, str(error) if isinstance(error, Wrong) else damaged)
        return True


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Wrong(otherwise)


def _shown(value: object) -> str:
    return rfc3339(value) if isinstance(value, datetime) else repr(value)[:_MAX_VALUE_LENGTH]


def _printable(text: str) -> str:
    """A damaged row can hold anything, and this goes to terminals and logs."""
    return "".join(c if c.isprintable() else "?" for c in text[:_MAX_DETAIL_LENGTH])
