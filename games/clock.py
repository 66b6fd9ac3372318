"""Deadlines in the database are the truth: whoever finds one overdue applies it first."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime, timedelta
from functools import partial
from typing import TypeVar

from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone

from games import batches, store
from games.engine import hand as hands
from games.engine import upkeep
from games.engine.errors import Unavailable
from games.engine.hand_state import Hand
from games.store import Stream
from games.turn import Turn
from wallet import sql

T = TypeVar("T")

# Sent once a clock's events are committed, with the stream's `kind` and how many `seconds` late that was.
applied = Signal()

_MAX_ATTEMPTS = 20
_in_command = ContextVar("in_command", default=False)


class _Overdue(Exception):
    def __init__(self, stream_id: str) -> None:
        self.stream_id = stream_id


def transact(work: Callable[[], T]) -> T:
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
        except _Overdue as overdue:
            advance(overdue.stream_id)
    raise Unavailable("The table's clocks run faster than it can take commands. Try again.")


@contextmanager
def _marked_as_command() -> Iterator[None]:
    token = _in_command.set(True)
    try:
        yield
    finally:
        _in_command.reset(token)


def on_time(stream: Stream) -> datetime:
    """The time of a command on a stream that it has just locked, inside `transact`."""
    now = timezone.now()
    if stream.is_due(now):
        raise _Overdue(stream.id)
    return now


@transaction.atomic
def advance(stream_id: str, *, skip_locked: bool = False) -> None:
    """Apply a stream's overdue clock. Called early, late or twice, this is harmless."""
    stream = store.lock(stream_id, skip_locked=skip_locked)
    now = timezone.now()
    if stream is None or (due := stream.due) is None or due > now:
        return
    kind = "solo" if isinstance(stream.state, Hand) else "table"
    transaction.on_commit(
        lambda: applied.send(None, kind=kind, seconds=(timezone.now() - due).total_seconds())
    )
    turn = Turn.on(stream, now)
    if isinstance(stream.state, Hand):
        turn.apply(hands.abandon(turn.solo_dealing(), stream.state))
    while stream.is_due(now):
        turn.run(upkeep.run_clock)
    turn.save()


def advance_due(kind: str, *, at_most: int = 500, within_seconds: float = 0) -> None:
    """Advance the `table` or `solo` streams that are due, leaving those that someone else is working on.

    It also waits for each deadline that comes `within_seconds`.
    """
    now, started = timezone.now(), time.monotonic()
    due = sql.query(
        "SELECT id, deadline FROM games_streamhead WHERE kind = %s AND deadline <= %s ORDER BY deadline LIMIT %s",
        [kind, now + timedelta(seconds=within_seconds), at_most],
    )
    for stream_id, deadline in due:
        time.sleep(max(0, started + (sql.moment(deadline) - now).total_seconds() - time.monotonic()))
        advance_each([stream_id])


def advance_each(stream_ids: Iterable[str]) -> None:
    batches.for_each(stream_ids, "advance", partial(advance, skip_locked=True))
