"""Verifies an export: its manifest, then each record in order, then what the manifest says of them."""

import heapq
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from casino.compliance.checker.faults import Fault, expect
from casino.compliance.checker.ledger import Account
from casino.compliance.checker.state import State, TemporaryStore
from casino.compliance.export.manifest import CONTEXT_FILE, FILE_NAME, Manifest
from casino.compliance.export.sheets import BALANCES
from casino.compliance.verify.reading import RECORDS_BETWEEN_REPORTS, Contents, Reading, trusted_manifest
from casino.compliance.verify.source import Lines, Source
from casino.core.errors import Invalid, Refusal
from casino.journal.records import Record
from games.engine.documents import Document, read_document
from games.engine.proof import Trust


@dataclass(frozen=True)
class Report:
    """An export with no fault. `hands` counts those that are verified, unrevealed and open."""

    manifest: Manifest
    hands: dict[str, int]
    lost_seeds: int
    other_files: list[str]


class Standing(Document):
    balance: int
    entries: int
    limits: dict[str, object]
    suspended: bool
    excluded_until: str | None


class Balance(Document):
    """A line of a filtered export's balances."""

    player: str
    currency: str
    opening: Standing
    closing: Standing


def verify_export(
    path: Path,
    *,
    trust: Trust,
    earlier: Manifest | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Check an export, and raise `Fault` at the first thing that is wrong."""
    with ExitStack() as stack:
        source = Source(path, stack)
        manifest = trusted_manifest(source, trust)
        if earlier and manifest.filters.given:
            raise Invalid(
                "earlier", "Only an export without filters can show that it extends an earlier one."
            )
        state = State(stack.enter_context(closing(TemporaryStore())))
        reading = Reading(state, trust, earlier, complete=not manifest.filters.given)
        _Verifier(source, manifest, reading).run(progress)
        reading.check_extends_earlier(manifest, trust)
        other_files = sorted(source.names - {FILE_NAME, *manifest.files})
        return Report(manifest, reading.hands, reading.checker.seeds.lost, other_files)


class _Verifier:
    def __init__(self, source: Source, manifest: Manifest, reading: Reading) -> None:
        self.source, self.manifest, self.reading = source, manifest, reading
        self.state, self.checker = reading.state, reading.checker
        self.contents = Contents(source, manifest)
        self.context = [Lines(source, CONTEXT_FILE)] if manifest.filters.given else []
        self.balances = [BALANCES.file_name(manifest.format)] if manifest.filters.given else []

    def run(self, progress: Callable[[int, int], None] | None) -> None:
        manifest, contents = self.manifest, self.contents
        chained = [contents.lines, *self.context]
        names = [*(lines.name for lines in chained), *self.balances]
        expect(f"The list of files in {FILE_NAME}", sorted(manifest.files), sorted(names))
        for lines in chained:
            self.reading.find_revealed_seeds(self.source, lines.name)
        self._read_balances(self._open_account)
        in_order = heapq.merge(*map(self._records, chained), key=lambda each: each[0].position)
        for count, (record, place, lines) in enumerate(in_order):
            self.reading.check(record, place, manifest)
            if lines is contents.lines:
                contents.add(record)
            if progress and count % RECORDS_BETWEEN_REPORTS == 0:
                progress(contents.tally.records, manifest.records)
        contents.check_file()
        for lines in self.context:
            lines.check_digest(manifest.files[lines.name])
        self.reading.check_nothing_is_owed(contents.lines.name)
        self._read_balances(self._close_account)
        contents.check_sums()

    def _records(self, lines: Lines) -> Iterator[tuple[Record, str, Lines]]:
        return ((record, place, lines) for record, place in self.reading.records(lines))

    def _read_balances(self, use: Callable[[Balance], None]) -> None:
        for name in self.balances:
            lines = Lines(self.source, name, BALANCES)
            for line in lines:
                self.state.limit_memory(len(line))
                try:
                    use(read_document(Balance, line))
                except (Fault, Refusal) as error:
                    raise Fault(f"{lines.place()}: {error}") from None
            lines.check_digest(self.manifest.files[name])

    def _open_account(self, line: Balance) -> None:
        totals = (line.opening.entries, line.opening.balance, None, None, None)
        whole = self.manifest.filters.table is None
        self.checker.ledger.accounts.put(line.player, Account(whole, line.currency, totals))

    def _close_account(self, line: Balance) -> None:
        account = self.checker.ledger.account(line.player)
        if account.whole:
            expect("The number of entries at the close", line.closing.entries, account.totals[0])
            expect("The closing balance", line.closing.balance, account.totals[1])
