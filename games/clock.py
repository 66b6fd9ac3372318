"""Deadlines in the database are the truth: whoever finds one overdue applies it first."""

import time
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import partial

from django.db import transaction
from django.dispatch import Signal

from games import batches, store, timekeeping
from games.engine import hand as hands
from games.engine import upkeep
from games.engine.hand_state import Hand
from games.models import StreamHead
from games.store import Stream
from games.turn import Turn

# Sent once a clock's events are committed, with the stream's `kind` and how many `seconds` late that was.
applied = Signal()


class Overdue(Exception):
    """A command met a clock that has run out. `transactions.run_command` applies it, and tries again."""

    def __init__(self, stream_id: str) -> None:
        self.stream_id = stream_id


def command_time(stream: Stream) -> datetime:
    """Return the time of a command on a stream that it has just locked. Raise `Overdue` if the clock comes first."""
    now = timekeeping.now()
    if stream.is_due(now):
        raise Overdue(stream.id)
    return now


@transaction.atomic
def advance(stream_id: str, *, skip_locked: bool = False) -> None:
    """Apply a stream's overdue clock. Called early, late or twice, this is harmless."""
    stream = store.lock(stream_id, skip_locked=skip_locked)
    now = timekeeping.now()
    if stream is None or (due := stream.due) is None or due > now:
        return
    kind = "solo" if isinstance(stream.state, Hand) else "table"
    transaction.on_commit(
        lambda: applied.send(None, kind=kind, seconds=(timekeeping.now() - due).total_seconds())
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
    now, started = timekeeping.now(), time.monotonic()
    due = StreamHead.objects.filter(kind=kind, deadline__lte=now + timedelta(seconds=within_seconds))
    for stream_id, deadline in due.order_by("deadline").values_list("id", "deadline")[:at_most]:
        assert deadline
        time.sleep(max(0, started + (deadline - now).total_seconds() - time.monotonic()))
        advance_each([stream_id])


def advance_each(stream_ids: Iterable[str]) -> None:
    batches.for_each(stream_ids, "advance", partial(advance, skip_locked=True))
