"""Drops the rows that derive from events, and writes them again from a replay of every stream."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from django.db import connection, models
from django.db.models import Q

from games import projections, store
from games.damage import REPLAY_ERRORS
from games.engine import codec
from games.engine.hand_state import Hand, HandDealt, HandEvent, HandSettled, HandVoided
from games.engine.table_state import Checkpoint, Table
from games.models import Event, HandSummary, Participation, Seating, StreamHead, TableSummary

DERIVED = (StreamHead, HandSummary, Participation, TableSummary, Seating)

_ROWS_AT_ONCE = 1000


class DamagedEvent(Exception):
    """The message names the row."""


@dataclass
class Damage:
    """What cannot be replayed, and so keeps the rows that it has. `unresolved` is what staff have not voided."""

    hands: set[str] = field(default_factory=set)
    streams: set[str] = field(default_factory=set)
    unresolved: list[str] = field(default_factory=list)


class Rebuilt(NamedTuple):
    streams: int
    damage: Damage


def rebuild(on_ending: Callable[[Hand], object], *, skip_damaged: bool = False) -> Rebuilt:
    """Call it in a transaction. Each ended hand that can be replayed is passed to `on_ending`."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            for model in DERIVED:
                # Every command locks a stream's head or writes one, so none can commit meanwhile.
                cursor.execute(f"LOCK TABLE {model._meta.db_table} IN EXCLUSIVE MODE")
    damage = _find_damage()
    if damage.unresolved and not skip_damaged:
        raise DamagedEvent(damage.unresolved[0])
    _delete_all_but(damage)
    writer, count = _Writer(damage, on_ending), 0
    for replay in _replays():
        writer.write(replay)
        count += 1
    writer.flush()
    return Rebuilt(count, damage)


class _Replay:
    """One stream's replay. After a damaged event it reads each later hand by itself, until a checkpoint."""

    def __init__(self, stream: str, events: Iterable[tuple[Any, ...]]) -> None:
        self.stream, self._events = stream, events
        self.state: store.State | None = None
        self.version, self.replay_from = 0, 1
        # The first fault since the last checkpoint, and that of each hand that cannot be replayed.
        self.fault: str | None = None
        self.spoiled: dict[str, str] = {}
        self.voided: set[str] = set()

    def ended_hands(self) -> Iterator[Hand]:
        for _, key, number, hand_id, type_name, event_version, at, data in self._events:
            if number != self.version + 1:
                self._break_off(f"Event {self.version + 1} of stream {self.stream} is missing")
            self.version = number
            if type_name == "hand_voided":
                self.voided.add(hand_id)
            try:
                event = codec.decode_event(type_name, event_version, data)
                if not self.fault or isinstance(event, Checkpoint | HandDealt):
                    before = None if self.fault else self.state
                elif isinstance(event, HandEvent):
                    before = self.state
                else:
                    continue
                self.state = store.evolve(before, event, store.parse_time(at))
            except REPLAY_ERRORS:
                self._break_off(f"games_event {key} cannot be replayed", hand_id)
                continue
            if isinstance(event, Checkpoint):
                self.replay_from, self.fault = number, None
            elif isinstance(event, HandSettled | HandVoided) and (ended := store.hand_of(self.state)):
                yield ended

    def _break_off(self, fault: str, hand_id: str | None = None) -> None:
        self.fault = self.fault or fault
        hand, self.state = store.hand_of(self.state), None
        for spoiled in filter(None, (hand_id, hand.id if hand and hand.status == "open" else None)):
            self.spoiled.setdefault(spoiled, self.fault)


def _replays() -> Iterator[_Replay]:
    events = (
        Event.objects.order_by("stream", "number")
        .values_list("stream", "id", "number", "hand", "type", "version", store.TIME_AS_TEXT, "data")
        .iterator()
    )
    return (_Replay(stream, own) for stream, own in groupby(events, key=lambda row: row[0]))


def _find_damage() -> Damage:
    damage = Damage()
    for replay in _replays():
        for _ in replay.ended_hands():
            pass
        damage.hands.update(replay.spoiled)
        damage.unresolved += [fault for hand, fault in replay.spoiled.items() if hand not in replay.voided]
        if replay.fault:
            damage.streams.add(replay.stream)
            if replay.stream not in replay.voided and replay.fault not in damage.unresolved:
                damage.unresolved.append(replay.fault)
    return damage


def _delete_all_but(damage: Damage) -> None:
    slugs = [stream.removeprefix(projections.table_stream("")) for stream in damage.streams]
    kept: dict[Any, Q] = {
        StreamHead: Q(id__in=damage.streams),
        HandSummary: Q(id__in=damage.hands),
        Participation: Q(hand__in=damage.hands),
        TableSummary: Q(slug__in=slugs),
        Seating: Q(table__in=slugs),
    }
    for model in DERIVED:
        model.objects.exclude(kept[model]).delete()


class _Writer:
    def __init__(self, damage: Damage, on_ending: Callable[[Hand], object]) -> None:
        self._damage, self._on_ending = damage, on_ending
        self._rows: defaultdict[Any, list[projections.Row]] = defaultdict(list)

    def write(self, replay: _Replay) -> None:
        for ended in replay.ended_hands():
            self._add_hand(ended)
            self._on_ending(ended)
        state = replay.state
        if (hand := store.hand_of(state)) and hand.status == "open":
            self._add_hand(hand)
        if state is None or replay.fault:
            return
        if isinstance(state, Table):
            self._add(TableSummary, [projections.table_row(state)])
            self._add(Seating, projections.seating_rows(state))
        self._add(
            StreamHead, [projections.head_row(replay.stream, state, replay.version, replay.replay_from)]
        )

    def flush(self) -> None:
        for model, rows in self._rows.items():
            model.objects.bulk_create(model(**row) for row in rows)
        self._rows.clear()

    def _add_hand(self, hand: Hand) -> None:
        if hand.id not in self._damage.hands:
            self._add(HandSummary, [projections.hand_row(hand)])
            self._add(Participation, projections.participation_rows(hand))

    def _add(self, model: type[models.Model], rows: Iterable[projections.Row]) -> None:
        self._rows[model] += rows
        if len(self._rows[model]) >= _ROWS_AT_ONCE:
            self.flush()
