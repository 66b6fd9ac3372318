"""Reading hands and tables. A read applies an overdue clock first, so that play goes on without a worker."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet

from fairness import seeds
from games import clock, rulesets, store, timekeeping
from games.engine.hand_state import Hand
from games.engine.proof import build_proof
from games.models import Event, HandSummary, Participation
from games.projections import stream_of, table_stream
from games.store import Stream


def hands(hand_ids: Sequence[str]) -> list[Hand]:
    found, now = store.read_hands(hand_ids), timekeeping.now()
    overdue = [hand for hand in found if hand.deadline and hand.deadline <= now]
    clock.advance_each(map(stream_of, overdue))
    return store.read_hands(hand_ids) if overdue else found


def hand(hand_id: str) -> Hand:
    """Any hand, for staff."""
    for found in hands([hand_id]):
        return found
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
    before: str | None,
    count: int,
) -> list[str]:
    """Newest first."""
    rows: QuerySet[Any]
    if player is None:
        rows, key = HandSummary.objects.all(), "id"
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
    return list(rows.order_by(f"-{key}").values_list(key, flat=True)[:count])


def hand_events(hand_id: str) -> list[Event]:
    return list(Event.objects.filter(hand=hand_id).order_by("number"))


def proof(of: Hand) -> dict[str, Any]:
    commitment = of.deal.fairness.server_seed_hash
    server_seed = None if of.status == "open" else seeds.revealed([commitment]).get(commitment)
    return build_proof(of, rulesets.get(of.deal.ruleset), server_seed)


def tables(slugs: Sequence[str]) -> list[Stream]:
    ids = [table_stream(slug) for slug in slugs]
    found, now = store.read(ids), timekeeping.now()
    overdue = [stream for stream in found if stream.is_due(now)]
    clock.advance_each(stream.id for stream in overdue)
    return store.read(ids) if overdue else found


def table(slug: str) -> Stream:
    for stream in tables([slug]):
        return stream
    raise store.no_such_table(slug)


def table_events(slug: str, *, after: int, count: int) -> list[Event]:
    """Every event of a table is public."""
    return list(Event.objects.filter(stream=table_stream(slug), number__gt=after).order_by("number")[:count])
