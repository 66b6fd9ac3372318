"""The append-only event store: replay a stream into state, add events, and save them with their views."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db import connection, transaction
from django.db.models import TextField
from django.db.models.functions import Cast
from django.dispatch import Signal

from games import damage, projections
from games.damage import OutOfOrder
from games.engine import codec, hand_state, table_state
from games.engine.errors import NotFound, Refusal
from games.engine.hand_state import Hand, HandEvent
from games.engine.table_state import Checkpoint, Table, TableConfigured
from games.models import Event, HandSummary, Participation, Seating, StreamHead, TableSummary
from wallet.rows import insert

# Besides the checkpoint of each round, so that sitting down and leaving cannot make replay long.
CHECKPOINT_EVERY = 100

# Sent with the `stream_id` of a live table, once its new events are committed.
table_changed = Signal()

# An event's time is read as text and given to `parse_time`, so that a damaged one spoils only its own stream.
TIME_AS_TEXT = Cast("at", TextField())

State = Hand | Table
_Row = tuple[Any, ...]

# By table: the events that this process last replayed, and their state. The next replay goes on from there.
_last_replays: dict[str, tuple[list[_Row], State]] = {}
_MAX_LAST_REPLAYS = 2000


def evolve(state: State | None, event: table_state.Event, at: datetime) -> State:
    if isinstance(state, Table):
        return table_state.evolve(state, event, at)
    if isinstance(event, HandEvent):
        return hand_state.evolve(state, event, at)
    if isinstance(event, Checkpoint | TableConfigured) and state is None:
        return table_state.evolve(None, event, at)
    raise ValueError(f"{type(event).__name__} does not belong in this stream")


def parse_time(stored: str) -> datetime:
    # SQLite gives times without their zone.
    return datetime.fromisoformat(stored).replace(tzinfo=UTC)


def hand_of(state: State | None) -> Hand | None:
    return state.hand if isinstance(state, Table) else state


@dataclass
class Stream:
    """A stream's state, and the events that were added to it but not saved yet."""

    id: str
    state: State | None = None
    version: int = 0
    replay_from: int = 1
    out_of_order: bool = False
    lock_wait: timedelta = timedelta()
    _saved: State | None = None
    new_events: list[projections.Row] = field(default_factory=list)
    changed_hands: dict[str, Hand] = field(default_factory=dict)

    @property
    def table(self) -> Table:
        assert isinstance(self.state, Table)
        return self.state

    @property
    def hand(self) -> Hand:
        hand = hand_of(self.state)
        assert hand is not None
        return hand

    @property
    def due(self) -> datetime | None:
        return self.state.due if isinstance(self.state, Table) else self.hand.deadline

    def is_due(self, now: datetime) -> bool:
        due = self.due
        return due is not None and due <= now

    def add(self, event: table_state.Event, now: datetime) -> None:
        self.state = evolve(self.state, event, now)
        self.version += 1
        if isinstance(event, Checkpoint):
            self.replay_from = self.version
        hand = self.hand if isinstance(event, HandEvent) else None
        if hand:
            self.changed_hands[hand.id] = hand
        self.new_events.append(event_row(self.id, self.version, event, hand.id if hand else None, now))

    def save(self, now: datetime) -> None:
        """Append the new events, and bring the derived rows up to date."""
        if not self.new_events or self.state is None:
            return
        if isinstance(self.state, Table) and self.version - self.replay_from >= CHECKPOINT_EVERY:
            self.add(Checkpoint(self.state), now)
        insert(Event, self.new_events)
        self.new_events = []
        self.save_state()

    def save_state(self) -> None:
        assert self.state is not None
        head = projections.head_row(self.id, self.state, self.version, self.replay_from)
        insert(StreamHead, [head], replacing="id")
        self._save_hands()
        if isinstance(self.state, Table):
            self._save_table(self.state)
            transaction.on_commit(lambda: table_changed.send_robust(None, stream_id=self.id))
        self._saved, self.changed_hands = self.state, {}

    def _save_hands(self) -> None:
        saved = hand_of(self._saved)
        for hand in self.changed_hands.values():
            row = projections.hand_row(hand)
            if saved is None or row != projections.hand_row(saved):
                insert(HandSummary, [row], replacing="id")
                insert(Participation, projections.participation_rows(hand), replacing="player, hand")

    def _save_table(self, table: Table) -> None:
        saved = self._saved if isinstance(self._saved, Table) else None
        row = projections.table_row(table)
        if saved is None or row != projections.table_row(saved):
            insert(TableSummary, [row], replacing="slug")
        before, after = projections.seating_rows(saved) if saved else [], projections.seating_rows(table)
        if gone := [seating["player"] for seating in before if seating not in after]:
            Seating.objects.filter(player__in=gone).delete()
        Seating.objects.bulk_create(Seating(**seating) for seating in after if seating not in before)


def event_row(
    stream_id: str, number: int, event: table_state.Event, hand_id: str | None, at: datetime
) -> projections.Row:
    return {
        "stream": stream_id,
        "number": number,
        "type": codec.event_type(event),
        "version": codec.EVENT_VERSION,
        "hand": hand_id if isinstance(event, HandEvent) else None,
        "at": at,
        "data": codec.to_json(event),
    }


def lock(stream_id: str) -> Stream | None:
    return _lock("id = %s", stream_id)


def lock_table(slug: str) -> Stream:
    if stream := lock(projections.table_stream(slug)):
        return stream
    raise no_such_table(slug)


def lock_stream_of_hand(hand_id: str) -> Stream:
    if stream := _lock("id = (SELECT stream FROM games_handsummary WHERE id = %s)", hand_id):
        return stream
    raise no_such_hand()


def read(stream_ids: Sequence[str]) -> list[Stream]:
    """Return the streams as they are now, without a lock, in the order of their ids. Damaged ones are left out."""
    streams = []
    for rows in _load(f"id IN ({', '.join(['%s'] * len(stream_ids))})", stream_ids) if stream_ids else []:
        try:
            streams.append(_replay(rows))
        except OutOfOrder as fault:
            damage.report(fault)
    return streams


def read_heads(stream_ids: Sequence[str]) -> list[tuple[str, int, datetime | None]]:
    """Return each stream's id, version and deadline. It is plain SQL, since every event that is watched runs it."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT id, version, deadline FROM games_streamhead"
            f" WHERE id IN ({', '.join(['%s'] * len(stream_ids))})",
            stream_ids,
        )
        return [(name, version, due and due.replace(tzinfo=UTC)) for name, version, due in cursor.fetchall()]


def read_hands(hand_ids: Sequence[str]) -> list[Hand]:
    """Return solo and live hands alike, in the order asked for. Unknown and damaged ones are left out."""
    hands = {}
    for hand_id, rows in groupby(_load_hands(hand_ids) if hand_ids else [], itemgetter(0)):
        try:
            hands[hand_id] = hand_of(_evolve_stored(f"hand:{hand_id}", None, [row[1:] for row in rows]))
        except OutOfOrder as fault:
            damage.report(fault)
    return [hand for hand_id in hand_ids if (hand := hands.get(hand_id))]


def read_hand_as_of(hand_id: str, last_event: int) -> Hand:
    """Return a hand as it was when its stream had reached this event."""
    stored = Event.objects.filter(hand=hand_id, number__lte=last_event).order_by("number")
    events = list(stored.values_list("stream", "number", "type", "version", TIME_AS_TEXT, "data"))
    subject = f"hand:{hand_id}"
    hand = hand_of(_evolve_stored(subject, None, [event[2:] for event in events]))
    if hand:
        # At a live table, other events lie between the hand's own, and after them.
        stream_id, first = events[0][:2]
        since_the_deal = Event.objects.filter(stream=stream_id, number__range=(first, last_event))
        if since_the_deal.count() == last_event - first + 1:
            return hand
    raise OutOfOrder(subject, "some of its events are missing")


def no_such_table(slug: str) -> Refusal:
    return NotFound(f"There is no table {slug}.")


def no_such_hand() -> Refusal:
    return NotFound("There is no such hand.")


def _lock(condition: str, value: str) -> Stream | None:
    locking, asked = condition, time.monotonic()
    # SQLite has no row locks: there, a transaction holds the whole database.
    if connection.features.has_select_for_update:
        locking += " FOR UPDATE"
    if not (found := _load(locking, [value])):
        return None
    if _is_behind(found[0]):
        # After waiting for the lock, PostgreSQL gives the new head but the old events. Now we hold it.
        found = _load(locking, [value])
    stream = _replay(found[0])
    stream.lock_wait = timedelta(seconds=time.monotonic() - asked)
    return stream


def _load(condition: str, parameters: Sequence[str]) -> list[list[_Row]]:
    """Read heads and their events in one statement. It is plain SQL, since every command runs it."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT head.id, head.version, head.replay_from, e.number, e.type, e.version, CAST(e.at AS text), e.data"
            f" FROM (SELECT id, version, replay_from FROM games_streamhead WHERE {condition}) AS head"
            " LEFT JOIN games_event AS e ON e.stream = head.id AND e.number >= head.replay_from"
            " ORDER BY head.id, e.number",
            parameters,
        )
        rows = cursor.fetchall()
    return [list(events) for _, events in groupby(rows, itemgetter(0))]


def _load_hands(hand_ids: Sequence[str]) -> list[_Row]:
    """Read the hands' events. It is plain SQL, since each player at a table asks for each hand."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT hand, type, version, CAST(at AS text), data FROM games_event"
            f" WHERE hand IN ({', '.join(['%s'] * len(hand_ids))}) ORDER BY hand, number",
            hand_ids,
        )
        return list(cursor.fetchall())


def _is_behind(rows: list[_Row]) -> bool:
    """Return whether a stream's last event is not the one that its head names."""
    return bool(rows[-1][3] != rows[0][1])


def _evolve_stored(subject: str, state: State | None, events: Sequence[_Row]) -> State | None:
    try:
        for type_name, version, at, data in events:
            state = evolve(state, codec.decode_event(type_name, version, data), parse_time(at))
    except damage.REPLAY_ERRORS:
        raise OutOfOrder(subject, "one of its events cannot be read") from None
    return state


def _replay(rows: list[_Row]) -> Stream:
    stream_id, version, replay_from = rows[0][:3]
    subject = stream_id if ":" in stream_id else f"hand:{stream_id}"
    if _is_behind(rows):
        raise OutOfOrder(subject, "its events do not end at its version")
    events = [row[4:] for row in rows]
    replayed, state = _last_replays.get(stream_id, ([], None))
    # The events themselves are compared, so neither a rollback nor a restored backup can leave a stale state.
    if events[: len(replayed)] != replayed:
        replayed, state = [], None
    state = _evolve_stored(subject, state, events[len(replayed) :])
    if isinstance(state, Table):
        if len(_last_replays) > _MAX_LAST_REPLAYS:
            _last_replays.clear()
        _last_replays[stream_id] = events, state
    return Stream(stream_id, state, version, replay_from, _saved=state)
