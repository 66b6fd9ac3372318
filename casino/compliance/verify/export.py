"""Verifies an export: its manifest, then each record in order, then what the manifest says of them."""

import heapq
import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json, to_json

from casino.compliance.export.manifest import CONTEXT_FILE, FILE_NAME, Manifest, Tally
from casino.compliance.export.sheets import BALANCES, CASHIER, EVENTS, HOUSE
from casino.compliance.verify.faults import Fault, expect, require
from casino.compliance.verify.ledger import Balance, Ledger
from casino.compliance.verify.play import Play
from casino.compliance.verify.seeds import Seeds
from casino.compliance.verify.source import Lines, Source
from casino.core.errors import Invalid, Refusal
from casino.journal import chain, records
from games.engine.documents import problems_by_field, read_document, summarise

_RECORDS_BETWEEN_REPORTS = 1000


@dataclass(frozen=True)
class Report:
    """An export with no fault. `hands` counts those that are verified, unrevealed and open."""

    manifest: Manifest
    hands: dict[str, int]
    other_files: list[str]


def verify_export(
    path: Path,
    *,
    public_key: str | None = None,
    earlier: Manifest | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Raises `Fault` at the first thing that is wrong."""
    with ExitStack() as stack:
        source = Source(path, stack)
        manifest = source.manifest()
        if public_key not in (None, manifest.public_key):
            raise Fault(f"{FILE_NAME} is signed with the key {manifest.public_key}, not the one given.")
        if earlier and manifest.filters.given:
            raise Invalid(
                "earlier", "Only an export without filters can show that it extends an earlier one."
            )
        hands = _Reader(source, manifest, earlier, stack).read(progress)
        # A change of key is accepted only from someone who names the new one.
        if earlier and earlier.public_key != manifest.public_key and public_key is None:
            raise Fault(f"{FILE_NAME} is signed with another key than the earlier manifest.")
        return Report(manifest, hands, sorted(source.names - {FILE_NAME, *manifest.files}))


class _Line(NamedTuple):
    record: records.Record
    file: Lines


class _Reader:
    def __init__(
        self, source: Source, manifest: Manifest, earlier: Manifest | None, stack: ExitStack
    ) -> None:
        self.source = source
        self.manifest = manifest
        self.earlier = earlier
        self.complete = not manifest.filters.given
        self.seeds = Seeds(complete=self.complete)
        self.ledger = Ledger(complete=self.complete)
        self.play = Play(self.seeds, self.ledger, complete=self.complete)
        for shelf in (*self.seeds.shelves, *self.ledger.shelves, *self.play.shelves):
            stack.callback(shelf.close)
        self.events = Lines(source, EVENTS.file_name(manifest.format), EVENTS)
        self.chained = [self.events] if self.complete else [self.events, Lines(source, CONTEXT_FILE)]
        self.balances = [] if self.complete else [BALANCES.file_name(manifest.format)]
        self.tally = Tally()
        self.first: int | None = None
        self.last: int | None = None
        self.position, self.hash = 0, chain.GENESIS
        self.moment: datetime | None = None

    def read(self, progress: Callable[[int, int], None] | None) -> dict[str, int]:
        manifest, filters = self.manifest, self.manifest.filters
        names = [*(lines.name for lines in self.chained), *self.balances]
        expect(f"The files in {FILE_NAME}", sorted(manifest.files), sorted(names))
        for lines in self.chained:
            with self.source.open(lines.name) as file:
                self.seeds.look_ahead(file, manifest.files[lines.name].bytes)
        self._read_balances(lambda line: self.ledger.open(line, whole=filters.table is None))
        in_order = heapq.merge(*map(self._records, self.chained), key=lambda line: line.record.position)
        for count, (record, lines) in enumerate(in_order):
            try:
                self._link(record)
                self._check(record)
            except sqlite3.Error:
                # This machine's temporary space failed, which says nothing of the export.
                raise
            except Exception as error:
                raise Fault(f"{lines.place(record.position)}: {_explain(error)}") from None
            if lines is self.events:
                self._add_up(record)
            if progress and count % _RECORDS_BETWEEN_REPORTS == 0:
                progress(self.tally.records, manifest.records)
        self._finish()
        return dict(self.play.counts)

    def _records(self, lines: Lines) -> Iterator[_Line]:
        for line in lines:
            try:
                require(chain.is_intact(line), "The line does not match its own hash: it was changed.")
                record = _parse(line)
            except Exception as error:
                raise Fault(f"{lines.place(chain.stated_position(line))}: {_explain(error)}") from None
            yield _Line(record, lines)

    def _link(self, record: records.Record) -> None:
        due, signed = self.position + 1, self.manifest.chain
        if record.position < due:
            raise Fault(f"It is repeated or out of order: it comes after record {self.position}.")
        if record.position > due and self.complete:
            raise Fault(f"Record {due} should be here: it is missing or out of order.")
        if record.position > signed.through:
            raise Fault(f"It was added: the manifest ends at position {signed.through}.")
        if record.position == due and record.previous != self.hash:
            raise Fault(f"It does not follow from record {self.position}: one of the two was changed.")
        if record.position == signed.through and record.hash != signed.head:
            raise Fault("Its hash is not the head that was signed: it, or a record before it, was changed.")
        if self.earlier and record.position == self.earlier.chain.through:
            same = record.hash == self.earlier.chain.head
            require(same, "The earlier manifest has another hash here: the history up to it was rewritten.")
        self.position, self.hash = record.position, record.hash

    def _check(self, record: records.Record) -> None:
        match record:
            case records.EventRecord():
                self.play.follow(record)
            case records.HoldRecord():
                self.ledger.hold(record)
            case records.TransferRecord():
                if record.type == "settlement":
                    self.play.pay(record)
                self.ledger.transfer(record)
            case records.ProtectionRecord():
                self.ledger.protect(record)
            case records.CommitmentRecord():
                self.seeds.commit(record)
            case records.RevealRecord():
                self.seeds.reveal(record)
            case records.RulesetRecord():
                self.play.publish(record)
            case records.LostRecord():
                raise Fault(f"The {record.type} {record.id} was deleted before it reached the journal.")
        self.moment = record.at

    def _add_up(self, record: records.Record) -> None:
        self.first, self.last = self.first or record.position, record.position
        self.tally.count(record.kind, record.type)
        if isinstance(record, records.TransferRecord):
            amounts = [entry.amount for entry in record.entries if entry.account not in (HOUSE, CASHIER)]
            credited = sum(amount for amount in amounts if amount > 0)
            self.tally.move(record.currency, record.type, credited, credited - sum(amounts))

    def _finish(self) -> None:
        manifest, earlier = self.manifest, self.earlier
        end = manifest.chain.through if self.complete else manifest.chain.last or 0
        if (self.last or 0) < end:
            missing = (
                f"record {self.position + 1}" if self.complete else f"what follows record {self.last or 0}"
            )
            raise Fault(f"{self.events.name} is cut off: {missing} is missing, and it should end at {end}.")
        for lines in self.chained:
            lines.check_digest(manifest.files[lines.name])
        try:
            self.play.finish(self.moment)
        except Fault as fault:
            raise Fault(f"{self.events.name}, record {fault.position}: {fault}") from None
        self._read_balances(self.ledger.close)
        stated = manifest.model_dump()
        for name, value in vars(self.tally).items():
            expect(f"{FILE_NAME}, {name}", stated[name], value)
        expect(f"{FILE_NAME}, range", (manifest.chain.first, manifest.chain.last), (self.first, self.last))
        if earlier and earlier.chain.through > self.position:
            raise Fault(
                f"Record {self.position + 1} is missing: the earlier manifest reaches {earlier.chain.through}."
            )

    def _read_balances(self, check: Callable[[Balance], None]) -> None:
        for name in self.balances:
            lines = Lines(self.source, name, BALANCES)
            for line in lines:
                try:
                    check(read_document(Balance, line))
                except (Fault, Refusal) as error:
                    raise Fault(f"{lines.place()}: {error}") from None
            lines.check_digest(self.manifest.files[name])


@cache
def _adapter() -> TypeAdapter[records.Record]:
    return TypeAdapter(records.AnyRecord)


def _parse(line: bytes) -> records.Record:
    record = _adapter().validate_json(line)
    if to_json(from_json(line)) != line:
        json.loads(line, object_pairs_hook=_refuse_repeats)
    return record


def _refuse_repeats(pairs: list[tuple[str, Any]]) -> None:
    require(len(dict(pairs)) == len(pairs), "A field appears twice, so two readers could see two values.")


def _explain(error: Exception) -> str:
    """The engine trusts its events, so a forged one can raise anything in it."""
    if isinstance(error, Fault | Refusal):
        return str(error)
    if isinstance(error, ValidationError):
        return f"It is not a record that this release can read. {summarise(problems_by_field(error))}"
    return f"It cannot be replayed ({type(error).__name__}: {error})."
