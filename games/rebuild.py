"""Drops the rows that derive from events, and writes them again from a replay of every stream."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from itertools import groupby
from typing import Any

from django.db import connection, models
from django.db.models.functions import Cast

from games import projections, store
from games.engine import codec
from games.engine.hand_state import Hand, HandSettled, HandVoided
from games.engine.table_state import Checkpoint, Table
from games.models import Event, HandSummary, Participation, Seating, StreamHead, TableSummary

DERIVED = (StreamHead, HandSummary, Participation, TableSummary, Seating)

_ROWS_AT_ONCE = 1000


class DamagedEvent(Exception):
    """The message names the row."""


def rebuild(on_ending: Callable[[Hand, int], object]) -> int:
    """Call it in a transaction. Each ended hand is passed on with its last event's id. Returns how many streams."""
    with connection.cursor() as cursor:
        for model in DERIVED:
            if connection.vendor == "postgresql":
                # Every command locks a stream's head or writes one, so none can commit meanwhile.
                cursor.execute(f"LOCK TABLE {model._meta.db_table} IN EXCLUSIVE MODE")
            cursor.execute(f"DELETE FROM {model._meta.db_table}")
    # The time as text, so that a damaged one is met in its own stream.
    events = (
        Event.objects.order_by("stream", "number")
        .values_list("stream", "id", "number", "type", "version", Cast("at", models.TextField()), "data")
        .iterator()
    )
    writer, count = _Writer(on_ending), 0
    for stream, own in groupby(events, key=lambda row: row[0]):
        writer.replay(stream, own)
        count += 1
    writer.flush()
    return count


class _Writer:
    def __init__(self, on_ending: Callable[[Hand, int], object]) -> None:
        self._on_ending = on_ending
        self._rows: defaultdict[Any, list[projections.Row]] = defaultdict(list)

    def replay(self, stream: str, events: Iterable[tuple[Any, ...]]) -> None:
        state: store.State | None = None
        version, replay_from = 0, 1
        for _, key, number, type_name, event_version, at, data in events:
            version += 1
            if number != version:
                raise DamagedEvent(f"Event {version} of stream {stream} is missing")
            try:
                event = codec.decode_event(type_name, event_version, data)
                state = store.evolve(state, event, datetime.fromisoformat(at).replace(tzinfo=UTC))
            except (ValueError, LookupError, TypeError, StopIteration):
                raise DamagedEvent(f"games_event {key} cannot be replayed") from None
            if isinstance(event, Checkpoint):
                replay_from = version
            elif isinstance(event, HandSettled | HandVoided) and (ended := store.hand_of(state)):
                self._add_hand(ended)
                self._on_ending(ended, key)
        assert state is not None
        if (hand := store.hand_of(state)) and hand.status == "open":
            self._add_hand(hand)
        if isinstance(state, Table):
            self._add(TableSummary, [projections.table_row(state)])
            self._add(Seating, projections.seating_rows(state))
        self._add(StreamHead, [projections.head_row(stream, state, version, replay_from)])

    def flush(self) -> None:
        for model, rows in self._rows.items():
            model.objects.bulk_create(model(**row) for row in rows)
        self._rows.clear()

    def _add_hand(self, hand: Hand) -> None:
        self._add(HandSummary, [projections.hand_row(hand)])
        self._add(Participation, projections.participation_rows(hand))

    def _add(self, model: type[models.Model], rows: Iterable[projections.Row]) -> None:
        self._rows[model] += rows
        if len(self._rows[model]) >= _ROWS_AT_ONCE:
            self.flush()
