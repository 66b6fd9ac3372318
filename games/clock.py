"""Applying clocks that have run out. Deadlines are in the database, and whoever finds one overdue applies it."""

import time
from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db import OperationalError, connection, transaction
from django.dispatch import Signal

from games import batches, rulesets, store, timekeeping, uptime
from games.engine import hand as hands
from games.engine import outages, rounds, upkeep
from games.engine.hand_state import ClockRestarted, Hand
from games.engine.table import pace
from games.engine.table_state import Table
from games.models import StreamHead
from games.store import Stream
from games.turn import Turn

# Sent once a clock's events are committed, with the stream's `kind` and how many `seconds` late that was.
applied = Signal()

# No healthy transaction keeps a stream's locks for this long.
_STUCK_AFTER = timedelta(seconds=1)
_LONG_WAIT = timedelta(seconds=0.1)


class Overdue(Exception):
    """A command met a clock that has run out. `transactions.run_command` applies it, and tries again."""

    def __init__(self, stream_id: str) -> None:
        self.stream_id = stream_id


def command_time(stream: Stream) -> datetime:
    """Return the time of a command on a stream that it has just locked. Raise `Overdue` if the clock comes first."""
    now = timekeeping.now()
    if (due := stream.due) is None or now < due:
        return now
    if stream.lock_wait > max(_LONG_WAIT, now - due):
        # It came in time, and we kept it waiting.
        return due - timedelta(microseconds=1)
    raise Overdue(stream.id)


def advance(stream_id: str) -> None:
    """Apply a stream's overdue clock. Called early, late or twice, this is harmless."""
    with transaction.atomic():
        _apply(store.lock(stream_id))


def advance_each(stream_ids: Iterable[str]) -> None:
    """Advance streams without waiting for any, so that one that is stuck or damaged delays no other."""
    batches.for_each(stream_ids, "advance", _advance_if_free)


def advance_due(kind: str, *, at_most: int = 500, within_seconds: float = 0) -> None:
    """Advance the `table` or `solo` streams that are due, and wait for each deadline that comes `within_seconds`."""
    now, started = timekeeping.now(), time.monotonic()
    due = StreamHead.objects.filter(kind=kind, deadline__lte=now + timedelta(seconds=within_seconds))
    for stream_id, deadline in due.order_by("deadline").values_list("id", "deadline")[:at_most]:
        assert deadline
        time.sleep(max(0, started + (deadline - now).total_seconds() - time.monotonic()))
        advance_each([stream_id])


def _advance_if_free(stream_id: str) -> None:
    try:
        with transaction.atomic():
            if connection.vendor == "postgresql":
                with connection.cursor() as cursor:
                    cursor.execute("SET LOCAL lock_timeout = '25ms'")
            _apply(store.lock(stream_id))
    except OperationalError as error:
        if not batches.is_lock_timeout(error):
            raise
        if StreamHead.objects.filter(id=stream_id, deadline__lt=timekeeping.now() - _STUCK_AFTER).exists():
            uptime.note_hold_up(stream_id)


def _apply(stream: Stream | None) -> None:
    now, started = timekeeping.now(), time.monotonic()
    if stream is None or (due := stream.due) is None:
        return
    if due > now:
        _deal_if_drawn(stream, now)
        return
    kind, late = "solo" if isinstance(stream.state, Hand) else "table", (now - due).total_seconds()
    transaction.on_commit(lambda: applied.send(None, kind=kind, seconds=late + time.monotonic() - started))
    turn = Turn.on(stream, now)
    turn.apply(_time_owed(stream, now))
    if isinstance(stream.state, Hand) and stream.is_due(now):
        turn.apply(hands.abandon(turn.solo_dealing(), stream.state))
    while stream.is_due(now):
        turn.run(upkeep.run_clock)
    turn.save()


def _deal_if_drawn(stream: Stream, now: datetime) -> None:
    """A drawing ends before its deadline, as soon as the beacon's round is there."""
    if isinstance(stream.state, Table) and stream.state.drawing:
        turn = Turn.on(stream, now)
        turn.run(rounds.deal_if_drawn)
        turn.save()


def _time_owed(stream: Stream, now: datetime) -> list[ClockRestarted]:
    hand = store.hand_of(stream.state)
    if (
        hand is None
        or hand.status != "open"
        or not (resumed_at := uptime.resumed_at(stream.id, hand.id, now))
    ):
        return []
    decision = pace(stream.table).decision if hand.live else outages.SOLO_DECISION
    return outages.make_up_time(
        rulesets.get(hand.deal.ruleset), hand, now=now, resumed_at=resumed_at, decision=decision
    )
