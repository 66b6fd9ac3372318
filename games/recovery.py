"""Ending play at a table or in a solo hand that is out of order.

Its state cannot be replayed, so what is at stake is read from the working and derived rows instead. The events
that are added are ordinary ones, and a table's end with a checkpoint, from which replay starts afresh.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from django.db.models import Max

from fairness import seeds
from fairness.shuffle import SCHEME
from games import store, tables, timekeeping
from games.engine import codec, table_state
from games.engine.hand_state import DeckSource, Hand, HandDealt, HandVoided
from games.engine.table_state import (
    BankReleased,
    BetWithdrawn,
    Checkpoint,
    PlayerLeft,
    ResultsStarted,
    RoundEnded,
    Table,
    TableConfigured,
    WindowCancelled,
)
from games.models import Event, HandSummary, Participation, Seating, StreamHead, TableSummary
from games.projections import bank_purpose, table_stream
from games.store import Stream
from wallet.books import Books


@dataclass(frozen=True)
class Returned:
    """The hand that was voided, if any, and the cents that each player had held."""

    hand: str | None
    held: dict[str, int]


def clear_table(slug: str, reason: str) -> Returned:
    """Return every stake, free every seat, and leave the table closed. Call it in a transaction."""
    stream_id = table_stream(slug)
    now = _lock(stream_id, seed_owner=stream_id)
    seats = dict(Seating.objects.filter(table=slug).order_by("seat").values_list("player", "seat"))
    books, config = Books(seats, now), tables.config_of(slug)
    assert config is not None
    hand = HandSummary.objects.filter(stream=stream_id, status="open").exclude(status="settled").first()
    events: list[table_state.Event] = []
    if hand:
        events += [HandVoided(reason), ResultsStarted(now)]
    else:
        for player, seat in seats.items():
            holds = books.purse(player).holds
            events += [BetWithdrawn(seat, player, "window_cancelled")] if stream_id in holds else []
            events += [BankReleased(seat, player)] if bank_purpose(stream_id) in holds else []
    betting = TableSummary.objects.get(slug=slug).phase in ("betting", "drawing")
    events.append(WindowCancelled("table_closed") if betting else RoundEnded())
    events += [PlayerLeft(seat, player, "left") for player, seat in seats.items()]
    rounds = Event.objects.filter(stream=stream_id, type__in=codec.HAND_STARTS).count()
    table = Table(replace(config, status="closed"), rounds_dealt=rounds, button=_last_banker(stream_id))
    version = _append(stream_id, [*events, TableConfigured(table.config), Checkpoint(table)], hand, now)
    Seating.objects.filter(table=slug).delete()
    Stream(stream_id, table, version, replay_from=version).save_state()
    return _give_back(books, list(seats), stream_id, hand, seed_owner=stream_id)


def void_solo_hand(hand_id: str, reason: str) -> Returned:
    """Return the stake of a solo hand, if it is still open. Call it in a transaction."""
    player = Participation.objects.filter(status="open", hand=hand_id).exclude(status="settled").first()
    now = _lock(hand_id, seed_owner=player.player if player else None)
    hand = HandSummary.objects.filter(id=hand_id, status="open").first()
    if player is None or hand is None:
        return Returned(None, {})
    books = Books([player.player], now)
    version = _append(hand_id, [HandVoided(reason)], hand, now)
    StreamHead.objects.filter(id=hand_id).update(version=version, deadline=None)
    return _give_back(books, [player.player], hand_id, hand, seed_owner=player.player)


def what_is_known(hand_id: str, reason: str) -> Hand:
    """Return a hand that was voided here. If its events cannot be read, it has no seats."""
    for hand in store.read_hands([hand_id]):
        return hand
    row = HandSummary.objects.get(id=hand_id)
    source = DeckSource(SCHEME, row.server_seed_hash, "", row.nonce)
    deal = HandDealt(row.id, row.table, row.ruleset, row.currency, source, (), "preflop", (), row.dealt_at)
    return Hand(
        deal, row.dealt_at, (), "preflop", (), None, "void", ended_at=row.ended_at, void_reason=reason
    )


def lock_stream(stream_id: str) -> bool:
    """Lock a stream without replaying it, and return whether it exists."""
    return StreamHead.objects.select_for_update().filter(id=stream_id).first() is not None


def _lock(stream_id: str, *, seed_owner: str | None) -> datetime:
    lock_stream(stream_id)
    if seed_owner:
        seeds.lock(seed_owner)
    return timekeeping.now()


def _last_banker(stream_id: str) -> int:
    posted = Event.objects.filter(stream=stream_id, type="bank_posted").order_by("number").only("data").last()
    try:
        return codec.from_json(table_state.BankPosted, posted.data).bank.seat if posted else 0
    except ValueError:
        return 0


def _append(
    stream_id: str, events: Sequence[table_state.Event], hand: HandSummary | None, now: datetime
) -> int:
    """Store events without replaying them, and return the stream's new version."""
    last: int = Event.objects.filter(stream=stream_id).aggregate(last=Max("number"))["last"] or 0
    Event.objects.bulk_create(
        Event(**store.event_row(stream_id, number, event, hand.id if hand else None, now))
        for number, event in enumerate(events, last + 1)
    )
    return last + len(events)


def _give_back(
    books: Books, players: Sequence[str], stream_id: str, hand: HandSummary | None, *, seed_owner: str
) -> Returned:
    hand_id, held = hand.id if hand else None, dict[str, int]()
    for player in players:
        for purpose in (stream_id, bank_purpose(stream_id)):
            if hold := books.purse(player).holds.get(purpose):
                held[player] = held.get(player, 0) + hold.amount
                books.release(player, purpose, hand=hand_id)
    books.save()
    HandSummary.objects.filter(id=hand_id).update(status="void", ended_at=books.now)
    Participation.objects.filter(player__in=players, hand=hand_id).update(status="void", result="void")
    seeds.retire(seed_owner, books.now)
    return Returned(hand_id, held)
