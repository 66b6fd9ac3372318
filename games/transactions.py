"""The transaction that a command runs in."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

from django.db import transaction

from games import clock, uptime
from games.engine.errors import Unavailable

T = TypeVar("T")

_MAX_ATTEMPTS = 20
_in_command = ContextVar("in_command", default=False)


@dataclass(eq=False)
class HeldUp(Unavailable):
    """A command on a hand gave up waiting for a lock."""

    hand: str

    def __str__(self) -> str:
        return "The hand is held up by a fault of ours, and its clock will allow for that. Try again."


def run_command(work: Callable[[], T]) -> T:
    """Run a command as one transaction. Nested calls join the outermost.

    If it meets an overdue clock, it is rolled back, the clock is applied in a transaction of its own (so that
    it stands even if the command is refused), and the command runs again.
    """
    if _in_command.get():
        return work()
    for _ in range(_MAX_ATTEMPTS):
        try:
            # The mark is lifted before the commit: a command in an `on_commit` hook needs its own transaction.
            with transaction.atomic(), _marked_as_command():
                return work()
        except clock.Overdue as overdue:
            clock.advance(overdue.stream_id)
        except HeldUp as held_up:
            # Only now, or the record would be rolled back.
            uptime.note_hold_up(held_up.hand)
            raise
    raise Unavailable("The table's clocks run faster than it can take commands. Try again.")


@contextmanager
def _marked_as_command() -> Iterator[None]:
    token = _in_command.set(True)
    try:
        yield
    finally:
        _in_command.reset(token)
