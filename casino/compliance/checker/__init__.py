"""Checks journal records against the rules, in order. `verify` feeds it an export, and `audit` the database.

A rule is a method that takes a record and raises `Fault`. It updates its state from the record first and checks
afterwards, so that one bad record does not make every later one look wrong. To add a rule, list it in `Checker`.
Nothing here needs settings or a database.
"""

import json
from collections.abc import Callable, Collection
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json, to_json

from casino.compliance.checker.beacon import Beacon
from casino.compliance.checker.faults import Fault, Obligations, require
from casino.compliance.checker.ledger import Ledger
from casino.compliance.checker.limits import PlayerLimits
from casino.compliance.checker.play import Play
from casino.compliance.checker.remote_wallets import RemoteWallets
from casino.compliance.checker.seeds import Seeds
from casino.compliance.checker.state import State
from casino.compliance.checker.tables import Tables
from casino.core.db.damage import is_damage
from casino.core.errors import Refusal
from casino.journal import chain
from casino.journal.records import AnyRecord, LostRecord, Record
from fairness.beacon import Chain
from games.engine import codec
from games.engine.documents import problems_by_field, summarise
from games.engine.hand_state import HandDealt, HandEvent, HandSettled
from games.engine.table_state import DrawingStarted, Event

Rule = Callable[..., object]

_SPACES_AND_ESCAPE = b" \t\r\n\\"


class Checker:
    """`complete` says that no record is left out. `find_seed` gives the server seed for a hash, if it is known.

    `chains` are the beacons that are trusted.
    """

    def __init__(
        self,
        state: State,
        find_seed: Callable[[str], str | None],
        chains: Collection[Chain],
        *,
        complete: bool = True,
    ) -> None:
        self.state = state
        self.position, self.hash = 0, chain.GENESIS
        self.obligations = Obligations(state)
        self.seeds = seeds = Seeds(state, self.obligations, find_seed, complete=complete)
        self.ledger = ledger = Ledger(state, self.obligations, complete=complete)
        self.play = play = Play(state, self.obligations, seeds, ledger)
        self.tables = tables = Tables(state, play.rules, chains)
        self._complete = complete
        beacon, limits = Beacon(chains), PlayerLimits(state, ledger)
        remote = RemoteWallets(state, self.obligations)
        play.on_ending.append(remote.expect_rounds_to_finish)

        self._rules_by_kind: dict[str, list[Rule]] = {
            "commitment": [seeds.commit],
            "hold": [ledger.check_not_blocked, limits.check_bet, *([ledger.follow_hold] if complete else [])],
            "lost": [_refuse_lost],
            "protection": [*([limits.check_loosening] if complete else []), ledger.protect],
            "reveal": [seeds.reveal],
            "ruleset": [play.publish],
            "transfer": [
                play.pay,
                ledger.check_transfer,
                ledger.post,
                limits.follow,
                *([remote.move] if complete else []),
            ],
            "wallet_call": [remote.follow_call, remote.follow_round] if complete else [],
        }
        # These rules also get the decoded event.
        event_rules: list[tuple[Any, Rule]] = [
            (HandDealt | DrawingStarted, ledger.check_players_not_blocked),
            (DrawingStarted, beacon.name),
            (HandDealt, beacon.deal),
            (HandDealt, seeds.deal),
            *([(Event, tables.follow)] if complete else []),
            (HandSettled, play.check_exposure),
            (HandEvent, play.follow),
        ]
        self._rules_by_event = {
            name: [rule for classes, rule in event_rules if issubclass(event_class, classes)]
            for name, event_class in codec.EVENT_CLASSES.items()
        }

    def link(self, record: Record) -> None:
        """Move on to the next record. Raise `Fault` if it does not continue the chain."""
        last, last_hash = self.position, self.hash
        self.position, self.hash = record.position, record.hash
        if record.position <= last:
            raise Fault(f"It is repeated or out of order: it comes after record {last}.")
        if record.position > last + 1 and self._complete:
            raise Fault(f"Record {last + 1} should be here: it is missing or out of order.")
        if record.position == last + 1 and record.previous != last_hash:
            raise Fault(f"It does not follow from record {last}: one of the two was changed.")

    def check(self, record: Record) -> list[Fault]:
        """Apply each rule for this record, and return the faults."""
        self.obligations.advance(record)
        if record.kind != "event":
            return _apply(self._rules_by_kind.get(record.kind, []), record)
        try:
            event = codec.from_plain(codec.event_class(record.type, record.version), record.data)
        except (ValueError, Refusal) as error:
            return [
                _as_fault(error)
                if isinstance(error, ValidationError)
                else Fault(f"It cannot be read: {error}.")
            ]
        return _apply(self._rules_by_event[record.type], record, event)


def parse(line: bytes) -> Record:
    """Return the record in a journal line, or raise `Fault`."""
    require(chain.is_intact(line), "The line does not match its own hash: it was changed.")
    record = read_record(line)
    if not _has_no_field_to_spare(line, record) and to_json(from_json(line)) != line:
        json.loads(line, object_pairs_hook=_refuse_repeats, parse_int=str)
    return record


def read_record(text: str | bytes) -> Record:
    """Return the record in some JSON, whatever its hash, or raise `Fault`."""
    try:
        return _adapter().validate_json(text)
    except ValidationError as error:
        raise _as_fault(error) from None


@cache
def _adapter() -> TypeAdapter[Record]:
    return TypeAdapter(AnyRecord)


def _apply(rules: list[Rule], *arguments: object) -> list[Fault]:
    faults = []
    for rule in rules:
        try:
            rule(*arguments)
        except Exception as error:
            if not is_damage(error):
                raise
            faults.append(_as_fault(error))
    return faults


def _as_fault(error: Exception) -> Fault:
    """The engine trusts its events, so a forged one can raise anything. That text may hold a hidden card."""
    if isinstance(error, Fault):
        return error
    if isinstance(error, Refusal):
        return Fault(f"It breaks the rules: {error}")
    if isinstance(error, ValidationError):
        return Fault(f"It is not a record that this release can read. {summarise(problems_by_field(error))}")
    return Fault(f"It cannot be replayed ({type(error).__name__}).")


def _has_no_field_to_spare(line: bytes, record: Record) -> bool:
    """Rule out a repeated field quickly. Without spaces or escapes, each field's name in a line ends with `":`."""
    fields = len(record.model_fields_set)
    if record.kind == "event":
        fields += to_json(record.data).count(b'":')
    elif record.kind == "transfer":
        fields += sum([len(entry.model_fields_set) for entry in record.entries])
    return line.count(b'":') == fields and not any(byte in line for byte in _SPACES_AND_ESCAPE)


def _refuse_repeats(pairs: list[tuple[str, Any]]) -> None:
    require(len(dict(pairs)) == len(pairs), "A field appears twice, so two readers could see two values.")


def _refuse_lost(record: LostRecord) -> None:
    raise Fault(
        f"The {record.type} {record.id} was deleted before it reached the journal, or was unreadable."
    )
