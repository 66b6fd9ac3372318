"""Rules for a table's stream. They need all of its events, so a filtered export goes without them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from casino.compliance.checker.faults import Fault, expect, expect_event, require
from casino.compliance.checker.state import State
from casino.journal.records import EventRecord
from games.engine import upkeep
from games.engine.hand import Dealing
from games.engine.hand_state import HandDealt, HandEvent
from games.engine.rules import RuleSet
from games.engine.stakes import open_stake
from games.engine.table_config import TableConfig
from games.engine.table_state import (
    BetPlaced,
    Checkpoint,
    Event,
    Table,
    TableConfigured,
    WindowOpened,
    evolve,
)
from games.projections import table_stream


@dataclass
class FollowedTable:
    """`terms_offered` has each rule set, currency, cap and rake that the table was ever given."""

    table: Table | None = None
    version: int = 0
    replay_from: int = 1
    window_seed: str | None = None
    terms_offered: set[str] = field(default_factory=set)


class Tables:
    def __init__(self, state: State, rules: Callable[[str], RuleSet]) -> None:
        self.streams = state.map("tables", FollowedTable)
        self._rules = rules

    def follow(self, record: EventRecord, event: Event) -> None:
        if record.stream.startswith("table:"):
            self._follow_table(record, event)
        elif isinstance(event, HandDealt):
            # A solo deal does not lock its table, so any terms that the table has had will do.
            followed = self.streams.get(table_stream(event.table))
            offered = followed and _terms(event) in followed.terms_offered
            require(offered, "Its table never had this rule set, currency, cap and rake.")
        else:
            require(isinstance(event, HandEvent), "It belongs in a table's stream.")

    def _follow_table(self, record: EventRecord, event: Event) -> None:
        followed = self.streams.get(record.stream) or self.streams.put(record.stream, FollowedTable())
        before, version, followed.version = followed.table, followed.version, record.number
        followed.table = evolve(before, event, record.at)
        match event:
            case TableConfigured():
                followed.terms_offered.add(_terms(event.config))
                expect("The stream", record.stream, table_stream(event.config.slug))
            case WindowOpened():
                followed.window_seed = event.server_seed_hash
            case Checkpoint():
                followed.replay_from = record.number
        expect("The event's number", record.number, version + 1)
        if record.hand is not None and not isinstance(event, HandEvent):
            raise Fault(f"It is filed under hand {record.hand}, and is no part of one.")
        if before:
            self._check_against_table(record, event, before, followed.window_seed)

    def _check_against_table(
        self, record: EventRecord, event: Event, table: Table, window_seed: str | None
    ) -> None:
        match event:
            case BetPlaced():
                rules, limits = self._rules(table.terms.ruleset), table.terms.limits
                stakes = tuple(
                    open_stake(rules, seat=s.seat, player=s.player, bets=s.bets, limits=limits, blind=s.blind)
                    for s in event.stakes
                )
                expect_event(event, replace(event, stakes=stakes), "by the rules")
            case Checkpoint():
                dropped = event.state.hand is None and table.phase != "playing"
                expect_event(
                    event, Checkpoint(replace(table, hand=None) if dropped else table), "by the replay"
                )
            case HandDealt():
                require(table.phase == "betting", "It deals without a betting window.")
                source = upkeep.deck_source(table, window_seed or "", event.fairness.nonce)
                dealing = Dealing(self._rules(table.terms.ruleset), event.board, record.at)
                due = upkeep.deal_round(table, dealing, event.hand, source)
                expect_event(event, due, "by the table's terms and the bets that were placed")


def _terms(terms: TableConfig | HandDealt) -> str:
    return repr(
        (terms.ruleset, terms.currency, terms.max_payout, terms.max_payout_covers, terms.may_show, terms.rake)
    )
