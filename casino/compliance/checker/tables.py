"""Rules for a table's stream. They need all of its events, so a filtered export goes without them."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from casino.compliance.checker import clocks
from casino.compliance.checker.faults import Fault, expect, expect_event, require
from casino.compliance.checker.state import State
from casino.journal.records import EventRecord
from fairness.beacon import Chain
from games.engine import rounds
from games.engine.hand import Dealing
from games.engine.hand_state import HandDealt, HandEvent, RoundDropped
from games.engine.rules import RuleSet
from games.engine.stakes import open_stake
from games.engine.table_config import TableConfig
from games.engine.table_state import (
    BankPosted,
    BetPlaced,
    BetWithdrawn,
    Checkpoint,
    DrawingStarted,
    Event,
    Table,
    TableConfigured,
    WindowCancelled,
    WindowOpened,
    evolve,
)
from games.projections import table_stream

# A solo deal does not lock its table, so it may have read settings that were replaced a moment later.
_SETTINGS_LINGER = timedelta(minutes=1)


@dataclass
class FollowedTable:
    """`replaced` has the table's latest earlier settings, each with the time at which it was replaced."""

    table: Table | None = None
    version: int = 0
    replay_from: int = 1
    window_seed: str | None = None
    replaced: list[tuple[datetime, TableConfig]] = field(default_factory=list)


class Tables:
    def __init__(self, state: State, rules: Callable[[str], RuleSet], chains: Collection[Chain]) -> None:
        self.streams = state.map("tables", FollowedTable)
        self._rules = rules
        self._chains = {chain.hash: chain for chain in chains}

    def follow(self, record: EventRecord, event: Event) -> None:
        if record.stream.startswith("table:"):
            self._follow_table(record, event)
        elif isinstance(event, HandDealt):
            self._check_solo_deal(record, event)
        else:
            require(isinstance(event, HandEvent), "It belongs in a table's stream.")

    def _check_solo_deal(self, record: EventRecord, deal: HandDealt) -> None:
        followed = self.streams.get(table_stream(deal.table))
        if followed is None or followed.table is None:
            raise Fault("Its table does not exist.")
        rules = self._rules(deal.ruleset)
        if objection := _objection(followed.table.config, rules, deal):
            lately = (config for at, config in followed.replaced if record.at - at < _SETTINGS_LINGER)
            require(any(_objection(config, rules, deal) is None for config in lately), objection)

    def _follow_table(self, record: EventRecord, event: Event) -> None:
        followed = self.streams.get(record.stream) or self.streams.put(record.stream, FollowedTable())
        before, version, followed.version = followed.table, followed.version, record.number
        followed.table = evolve(before, event, record.at)
        match event:
            case TableConfigured():
                lately = [each for each in followed.replaced if record.at - each[0] < _SETTINGS_LINGER]
                followed.replaced = [*lately, (record.at, before.config)] if before else []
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
            rules = self._rules(followed.table.terms.ruleset)
            clocks.check_table_clock(rules, before, followed.table, event, record.at)

    def _check_against_table(
        self, record: EventRecord, event: Event, table: Table, window_seed: str | None
    ) -> None:
        require(not (table.drawing and _changes_bets(event)), "It changes a round after its drawing started.")
        match event:
            case BetPlaced():
                rules, limits = self._rules(table.terms.ruleset), table.terms.limits
                stakes = tuple(
                    open_stake(rules, seat=s.seat, player=s.player, bets=s.bets, limits=limits, blind=s.blind)
                    for s in event.stakes
                )
                expect_event(event, replace(event, stakes=stakes), "by the rules")
                require(table.config.status == "open", "Its table was closed.")
                require(len(stakes) <= table.terms.max_spots, "It has more spots than the table allows.")
            case BankPosted():
                least = table.terms.min_bank
                require(least and event.bank.amount >= least, "The bank is below the table's minimum.")
            case Checkpoint():
                dropped = event.state.hand is None and table.phase != "playing"
                expect_event(
                    event, Checkpoint(replace(table, hand=None) if dropped else table), "by the replay"
                )
            case DrawingStarted():
                require(
                    table.phase == "betting" and table.terms.beacon, "The table had no round to draw for."
                )
                if chain := self._chains.get(event.beacon.chain):
                    fixed = rounds.start_drawing(table, chain, window_seed or "", event.nonce, record.at)
                    expect_event(event, fixed, "by the bets that were placed")
            case RoundDropped():
                require(table.drawing, "It drops a round that was not being drawn.")
                given_up = rounds.dropped_round(
                    table, self._rules(table.terms.ruleset), event.hand, record.at
                )
                expect_event(event, given_up, "by the drawing")
            case HandDealt():
                require(table.phase in ("betting", "drawing"), "It deals without a betting window.")
                require(table.drawing or not table.terms.beacon, "It deals without the table's beacon.")
                beacon = event.fairness.beacon
                signature = beacon.signature if beacon else None
                source = rounds.deck_source(table, window_seed or "", event.fairness.nonce, signature)
                dealing = Dealing(self._rules(table.terms.ruleset), event.board, record.at)
                due = rounds.deal_round(table, dealing, event.hand, source)
                require(
                    not table.drawing or due.stakes == table.drawing.stakes,
                    "Its bets are not those of the drawing.",
                )
                expect_event(event, due, "by the table's terms and the bets that were placed")


def _changes_bets(event: Event) -> bool:
    """Only clearing a table that is out of order may end a drawing without a hand, and that closes the table."""
    match event:
        case BetWithdrawn():
            return event.reason != "window_cancelled"
        case WindowCancelled():
            return event.reason != "table_closed"
    return isinstance(event, BetPlaced | WindowOpened | BankPosted)


def _objection(config: TableConfig, rules: RuleSet, deal: HandDealt) -> str | None:
    """Return why a solo table with these settings could not have dealt this hand."""
    if _terms(config) != _terms(deal):
        return "Its table did not have this rule set, currency, cap and rake."
    if (config.mode, config.status) != ("solo", "open"):
        return "Its table was closed, or was not a solo table."
    for name in rules.bet_names("ante", "side"):
        if amount := deal.stakes[0].bets.get(name):
            if (limit := config.limits.get(name)) is None:
                return f"Its table did not offer the {name} bet."
            if not limit.min <= amount <= limit.max:
                return f"The {name} of {amount} is outside the table's limits of {limit.min} to {limit.max}."
    return None


def _terms(terms: TableConfig | HandDealt) -> tuple[object, ...]:
    return (
        terms.ruleset,
        terms.currency,
        terms.max_payout,
        terms.max_payout_covers,
        terms.may_show,
        terms.rake,
    )
