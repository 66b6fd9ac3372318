"""Replays streams from their events, and passes on each hand and each final state to be compared."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from itertools import groupby

from pydantic_core import from_json

from casino.compliance.audit import rows
from casino.compliance.audit.findings import Findings, Wrong, require
from casino.compliance.audit.referee import Referee
from casino.compliance.audit.rows import Row
from casino.compliance.audit.scope import Scope
from casino.compliance.audit.sources import Sources
from casino.compliance.audit.views import Views
from games import projections, store
from games.engine import codec, table_state
from games.engine.hand_state import Hand, HandDealt, HandEvent, HandSettled, HandVoided
from games.engine.table_state import Checkpoint, Table, WindowOpened
from games.models import Event
from games.store import State
from wallet import sql

_ORDER = "t.stream, t.number"


def check_all(findings: Findings, sources: Sources, views: Views) -> None:
    _replay(findings, sources, views, rows.scan(Event, order=_ORDER))
    views.flush()


def check_solo(findings: Findings, sources: Sources, views: Views, some: list[str]) -> None:
    _replay(findings, sources, views, rows.scan(Event, *rows.one_of("t.stream", some), order=_ORDER))
    views.flush()


def check_tables(findings: Findings, sources: Sources, views: Views, some: list[str], scope: Scope) -> None:
    for stream in some:
        first, last = scope.tables[stream]
        start = _checkpoint_before(stream, first)
        where = f"t.stream = %s AND t.number >= {start}"
        where += "" if scope.current else f" AND t.number <= {last}"
        events = rows.scan(Event, where, [stream], order=_ORDER)
        _replay(findings, sources, views, events, start=start, to_the_end=scope.current)
    views.flush()


def _replay(
    findings: Findings,
    sources: Sources,
    views: Views,
    events: Iterable[Row],
    *,
    start: int = 1,
    to_the_end: bool = True,
) -> None:
    for stream, own in groupby(_with_seeds(events, sources), key=lambda row: row["stream"]):
        player = _Replay(findings, sources, views, stream, start)
        for row in own:
            player.take(row)
        if to_the_end:
            player.finish()


def _checkpoint_before(stream: str, number: int) -> int:
    found = sql.query(
        "SELECT number FROM games_event WHERE stream = %s AND number < %s AND type = 'checkpoint'"
        " ORDER BY number DESC LIMIT 1",
        [stream, number],
    )
    return int(found[0][0]) if found else 1


def _with_seeds(events: Iterable[Row], sources: Sources) -> Iterator[Row]:
    for batch in rows.batches(events):
        hashes = []
        for row in batch:
            if row["type"] == "hand_dealt":
                with suppress(ValueError, LookupError, TypeError):
                    hashes.append(str(from_json(row["data"])["fairness"]["server_seed_hash"]))
        sources.fetch_seeds(hashes)
        yield from batch


class _Replay:
    """After an event that cannot be applied, the state is lost until the next checkpoint."""

    def __init__(self, findings: Findings, sources: Sources, views: Views, stream: str, start: int) -> None:
        self.findings, self.sources, self.views, self.stream = findings, sources, views, stream
        self.referee = Referee(sources.rules, sources.deck)
        self.state: State | None = None
        self.version, self.replay_from = start - 1, start
        self.lost = False
        self.window_seed: str | None = None
        self.last_row: Row = {}

    def take(self, row: Row) -> None:
        subject = _name(row)
        if row["number"] != self.version + 1:
            self.findings.add(subject, f"follows event {self.version}: one is missing or misnumbered")
        self.version = row["number"] if isinstance(row["number"], int) else self.version + 1
        self.last_row = row
        if self.lost and row["type"] != "checkpoint":
            return
        before, self.lost = None if self.lost else self.state, True
        with self.findings.about(subject):
            event = codec.decode_event(row["type"], row["version"], row["data"])
            require(isinstance(row["at"], datetime), "has no valid time")
            with self.findings.about(subject):
                self.referee.check(before, event, row["at"])
            self.state = store.evolve(before, event, row["at"])
            self.lost = False
            self._follow(row, event)
        if self.lost:
            self.referee.owed = []

    def finish(self) -> None:
        if self.lost or self.state is None:
            return
        if self.referee.owed:
            missing = codec.event_type(self.referee.owed[0])
            self.findings.add(_name(self.last_row), f"should be followed by {missing}")
        hand = store.hand_of(self.state)
        if hand and hand.status == "open":
            self.views.add_hand(hand, None)
        self.views.add_stream(store.Stream(self.stream, self.state, self.version, self.replay_from))

    def _follow(self, row: Row, event: table_state.Event) -> None:
        state = self.state
        hand = store.hand_of(state) if isinstance(event, HandEvent) else None
        if isinstance(event, Checkpoint):
            self.replay_from = self.version
        elif isinstance(event, WindowOpened):
            self.window_seed = event.server_seed_hash
        elif hand and isinstance(event, HandSettled | HandVoided):
            self.views.add_hand(hand, row["id"])
        require(row["hand"] == (hand and hand.id), f"is filed under the wrong hand, {row['hand']}")
        if isinstance(state, Table):
            require(projections.table_stream(state.config.slug) == self.stream, "is in the wrong stream")
        if hand and isinstance(event, HandDealt):
            self._check_deal(hand)

    def _check_deal(self, hand: Hand) -> None:
        deal, source = hand.deal, hand.deal.fairness
        require(projections.stream_of(hand) == self.stream, "is in the wrong stream")
        seed = self.sources.seed(source.server_seed_hash)
        if seed is None or seed.owner != projections.seed_owner(hand):
            raise Wrong("is dealt from a seed that was not committed to for its player or table")
        require(self.window_seed in (None, source.server_seed_hash), "is not dealt from its window's seed")
        if not hand.live:
            terms = (deal.ruleset, deal.currency, deal.max_payout)
            require(terms in self.sources.solo_terms(deal.table), "has terms that its table never had")


def _name(row: Row) -> str:
    hand = f", hand {row['hand']}" if row["hand"] not in (None, row["stream"]) else ""
    return f"games_event {row['id']} ({row['type']}, number {row['number']} of {row['stream']}{hand})"
