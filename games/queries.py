"""Reading hands and tables. A read applies an overdue clock first, so that play goes on without a worker."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from fairness import seeds
from games import clock, damage, rulesets, store, timekeeping
from games.damage import OutOfOrder
from games.engine.hand_state import Hand
from games.engine.proof import build_proof
from games.engine.table_state import Table
from games.history import HistoryFilter
from games.models import Event, HandSummary, Participation, StreamHead
from games.projections import seed_owner, stream_of, table_stream
from games.store import Stream
from games.tables import config_of


def hands(hand_ids: Sequence[str]) -> list[Hand]:
    found, now = store.read_hands(hand_ids), timekeeping.roughly_now()
    overdue = [hand for hand in found if hand.deadline and hand.deadline <= now]
    clock.advance_each(map(stream_of, overdue))
    return store.read_hands(hand_ids) if overdue else found


def hand(hand_id: str) -> Hand:
    """Any hand, for staff."""
    for found in hands([hand_id]):
        return found
    if Event.objects.filter(hand=hand_id).exists():
        raise OutOfOrder(f"hand:{hand_id}", "one of its events cannot be read")
    raise store.no_such_hand()


def hand_for(player: str | None, hand_id: str) -> Hand:
    """A live hand is open to anyone, and a solo hand only to its player."""
    found = hand(hand_id)
    if not found.live and player not in found.players:
        raise store.no_such_hand()
    return found


def hand_ids(
    *,
    player: str | None = None,
    table: str | None = None,
    status: str | None = None,
    matching: HistoryFilter | None = None,
    among: QuerySet[Any] | None = None,
    before: str | None,
    count: int,
) -> list[str]:
    """Return the ids of hands, newest first. `matching` needs a `player`; without one, `among` limits who played."""
    rows: QuerySet[Any]
    if player is None:
        rows, key = HandSummary.objects.all(), "id"
        if among is not None:
            rows = rows.filter(played_by(among))
        if table:
            rows = rows.filter(table=table)
    else:
        rows, key = Participation.objects.filter(player=player), "hand"
        if table:
            rows = rows.filter(hand__in=HandSummary.objects.filter(table=table).values("id"))
    if status:
        rows = rows.filter(status=status)
    if status in ("open", "void"):
        # Spelled out so that the database uses its small index of such hands.
        rows = rows.exclude(status="settled")
    if before:
        rows = rows.filter(**{f"{key}__lt": before})
    parts = matching.split(rows) if matching else [rows]
    newest = (part.order_by(f"-{key}").values_list(key, flat=True)[:count] for part in parts)
    return sorted(chain.from_iterable(newest), reverse=True)[:count]


def played_by(players: QuerySet[Any]) -> Exists:
    """The condition on a `HandSummary` that one of these players had a part in it."""
    return Exists(Participation.objects.filter(hand=OuterRef("id"), player__in=players.values("pk")))


def hand_events(hand_id: str) -> list[Event]:
    return list(Event.objects.filter(hand=hand_id).order_by("number"))


def proof(of: Hand) -> dict[str, Any]:
    commitment = of.deal.fairness.server_seed_hash
    server_seed = None if of.status == "open" else seeds.revealed([commitment]).get(commitment)
    return build_proof(of, rulesets.get(of.deal.ruleset), server_seed)


def tables(slugs: Sequence[str]) -> list[Stream]:
    """Return tables in the order asked for. One that is out of order comes empty and closed, and marked so."""
    found, now = _read_tables(slugs), timekeeping.roughly_now()
    overdue = [stream.id for stream in found if stream.is_due(now)]
    clock.advance_each(overdue)
    return _read_tables(slugs) if overdue else found


def out_of_order(slugs: Sequence[str]) -> set[str]:
    return {stream.table.config.slug for stream in _read_tables(slugs) if stream.out_of_order}


def is_out_of_order(slug: str) -> bool:
    return bool(out_of_order([slug]))


def hand_is_out_of_order(hand_id: str) -> bool:
    """Return whether this is an open hand that cannot be played on."""
    summary = HandSummary.objects.filter(id=hand_id, status="open").first()
    if summary is None:
        return False
    if summary.stream != hand_id:
        return is_out_of_order(summary.table)
    return not any(seeds.read(seed_owner(stream.hand)).opens() for stream in store.read([hand_id]))


def _read_tables(slugs: Sequence[str]) -> list[Stream]:
    streams = {stream.id: stream for stream in store.read([table_stream(slug) for slug in slugs])}
    live = [stream.id for stream in streams.values() if stream.table.config.mode == "live"]
    for seed in seeds.read_many(live).values():
        if not seed.opens():
            damage.report(OutOfOrder(streams.pop(seed.owner).id, damage.UNREADABLE_SEED))
    found = (streams.get(table_stream(slug)) or _closed_stand_in(slug) for slug in slugs)
    return [stream for stream in found if stream]


def _closed_stand_in(slug: str) -> Stream | None:
    head = StreamHead.objects.filter(id=table_stream(slug)).first()
    if head and (config := config_of(slug)):
        return Stream(head.id, Table(replace(config, status="closed")), head.version, out_of_order=True)
    return None


def table(slug: str) -> Stream:
    for stream in tables([slug]):
        return stream
    raise store.no_such_table(slug)


def table_events(slug: str, *, after: int, count: int) -> list[Event]:
    """Every event of a table is public."""
    return list(Event.objects.filter(stream=table_stream(slug), number__gt=after).order_by("number")[:count])
