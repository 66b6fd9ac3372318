"""Stored rows that cannot be read. One spoils its own table or hand, and nothing else."""

import time
from dataclasses import dataclass

from django.db import connection
from django.dispatch import Signal

from games.engine.errors import Refusal

# Sent outside any transaction, with the `subject` and the `cause` of an `OutOfOrder`.
found = Signal()

# What replaying a malformed event can raise.
REPLAY_ERRORS = (ValueError, LookupError, TypeError, AttributeError, StopIteration, AssertionError)

UNREADABLE_SEED = "its server seed cannot be decrypted"

REPORT_EVERY_SECONDS = 30
_quiet_until: dict[str, float] = {}


@dataclass(eq=False)
class OutOfOrder(Refusal):
    """`subject` is `table:SLUG` or `hand:ID`."""

    code = "out_of_order"

    subject: str
    cause: str

    def __str__(self) -> str:
        kind, _, name = self.subject.partition(":")
        return f"The {kind} {name} is out of order: {self.cause}. Staff will return any stakes."


def report(fault: OutOfOrder) -> None:
    """Tell the listeners, unless this process has just done so or a transaction could roll their work back."""
    now = time.monotonic()
    if not connection.in_atomic_block and now >= _quiet_until.get(fault.subject, now):
        _quiet_until[fault.subject] = now + REPORT_EVERY_SECONDS
        found.send_robust(None, subject=fault.subject, cause=fault.cause)
