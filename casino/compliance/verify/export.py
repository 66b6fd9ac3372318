"""Verifies an export: its manifest, then each record in order, then what the manifest says of them."""

import heapq
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from casino.compliance.checker import Checker, parse
from casino.compliance.checker.faults import Fault, expect
from casino.compliance.checker.ledger import Account
from casino.compliance.checker.state import State, TemporaryStore
from casino.compliance.export.manifest import CONTEXT_FILE, FILE_NAME, Manifest, Tally
from casino.compliance.export.sheets import BALANCES, EVENTS, HOUSE_ACCOUNTS
from casino.compliance.verify.source import MAX_LINE_BYTES, Lines, Source
from casino.core.errors import Invalid, Refusal
from casino.core.periods import rfc3339
from casino.journal import chain
from casino.journal.records import RESTORED, Record, TransferRecord
from fairness.shuffle import commitment
from games.engine.documents import Document, read_document
from games.engine.proof import Trust

_RECORDS_BETWEEN_REPORTS = 1000
# CSV doubles the quotes.
_SERVER_SEED = re.compile(rb'"server_seed""?:""?([0-9a-f]{64})"')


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
        manifest = source.manifest()
        if trust.keys and manifest.public_key not in trust.keys:
            raise Fault(f"{FILE_NAME} is signed with the key {manifest.public_key}, not the one given.")
        if earlier and manifest.filters.given:
            raise Invalid(
                "earlier", "Only an export without filters can show that it extends an earlier one."
            )
        state = State(stack.enter_context(closing(TemporaryStore())))
        verifier = _Verifier(source, manifest, earlier, state, trust)
        hands = verifier.run(progress)
        # A change of key is accepted only from someone who names the new one.
        if earlier and earlier.public_key != manifest.public_key and not trust.keys:
            raise Fault(f"{FILE_NAME} is signed with another key than the earlier manifest.")
        other_files = sorted(source.names - {FILE_NAME, *manifest.files})
        return Report(manifest, hands, verifier.checker.seeds.lost, other_files)


class _Verifier:
    def __init__(
        self, source: Source, manifest: Manifest, earlier: Manifest | None, state: State, trust: Trust
    ) -> None:
        self.source, self.manifest, self.earlier, self.state = source, manifest, earlier, state
        self.complete = not manifest.filters.given
        self.revealed = state.map("revealed", str)
        self.checker = Checker(state, self.revealed.get, trust.chains, complete=self.complete)
        self.events = Lines(source, EVENTS.file_name(manifest.format), EVENTS)
        self.chained = [self.events] if self.complete else [self.events, Lines(source, CONTEXT_FILE)]
        self.balances = [] if self.complete else [BALANCES.file_name(manifest.format)]
        self.tally = Tally()
        self.first: int | None = None
        self.last: int | None = None
        self.fork: str | None = None
        self.restore: Record | None = None

    def run(self, progress: Callable[[int, int], None] | None) -> dict[str, int]:
        names = [*(lines.name for lines in self.chained), *self.balances]
        expect(f"The list of files in {FILE_NAME}", sorted(self.manifest.files), sorted(names))
        for lines in self.chained:
            self._find_revealed_seeds(lines.name)
        self._read_balances(self._open_account)
        in_order = heapq.merge(*map(self._records, self.chained), key=lambda pair: pair[0].position)
        for count, (record, lines) in enumerate(in_order):
            try:
                self._link(record, lines)
                for fault in self.checker.check(record):
                    raise fault
            except Fault as fault:
                raise Fault(f"{lines.place(record.position)}: {fault}") from None
            if lines is self.events:
                self._add_up(record)
            if progress and count % _RECORDS_BETWEEN_REPORTS == 0:
                progress(self.tally.records, self.manifest.records)
        self._check_ending()
        self._check_extends_earlier()
        counts = self.checker.play.counts
        return {**counts, "open": counts["dealt"] - counts["verified"] - counts["unrevealed"]}

    def _find_revealed_seeds(self, name: str) -> None:
        """A seed is revealed after its hands. It is filed under its own hash, so it need not be trusted yet."""
        with self.source.open(name) as file:
            # A line that is too long ends this search, and is refused in its turn.
            while (text := file.read(MAX_LINE_BYTES) + file.readline(MAX_LINE_BYTES)).endswith(b"\n"):
                for seed in map(bytes.decode, _SERVER_SEED.findall(text)):
                    self.revealed.put(commitment(seed), seed)
                self.state.limit_memory(len(text))

    def _records(self, lines: Lines) -> Iterator[tuple[Record, Lines]]:
        for line in lines:
            self.state.limit_memory(len(line))
            try:
                record = parse(line)
            except Fault as fault:
                raise Fault(f"{lines.place(chain.stated_position(line))}: {fault}") from None
            yield record, lines

    def _link(self, record: Record, lines: Lines) -> None:
        signed, earlier = self.manifest.chain, self.earlier
        self.checker.link(record)
        if record.position > signed.through:
            raise Fault(f"It was added: the manifest ends at position {signed.through}.")
        if record.position == signed.through and record.hash != signed.head:
            raise Fault("Its hash is not the head that was signed: it, or a record before it, was changed.")
        if earlier and record.position == earlier.chain.through and record.hash != earlier.chain.head:
            self.fork = f"{lines.place(record.position)}: The earlier manifest has another hash here."
        if record.type == RESTORED:
            self.restore = record

    def _add_up(self, record: Record) -> None:
        self.first, self.last = self.first or record.position, record.position
        self.tally.count(record.kind, record.type)
        if isinstance(record, TransferRecord):
            amounts = [entry.amount for entry in record.entries if entry.account not in HOUSE_ACCOUNTS]
            credited = sum(amount for amount in amounts if amount > 0)
            self.tally.move(record.currency, record.type, credited, credited - sum(amounts))

    def _check_ending(self) -> None:
        manifest, last = self.manifest, self.last or 0
        end = manifest.chain.through if self.complete else manifest.chain.last or 0
        if last < end:
            missing = f"record {last + 1}" if self.complete else f"what follows record {last}"
            raise Fault(f"{self.events.name} is cut off: {missing} is missing, and it should end at {end}.")
        for lines in self.chained:
            lines.check_digest(manifest.files[lines.name])
        unmet = self.checker.obligations.take_unmet(may_be_cut=True)
        if first := min(unmet, key=lambda obligation: obligation.position, default=None):
            raise Fault(f"{self.events.name}, record {first.position}: {first.detail}")
        self._read_balances(self._close_account)
        stated = manifest.model_dump()
        for name, value in vars(self.tally).items():
            expect(f"{FILE_NAME}, {name}", stated[name], value)
        expect(f"{FILE_NAME}, range", (manifest.chain.first, manifest.chain.last), (self.first, self.last))

    def _check_extends_earlier(self) -> None:
        """This comes last, since the record of a restore may lie after the place where the chains differ."""
        position, reached = self.checker.position, self.earlier.chain.through if self.earlier else 0
        if reached > position:
            self.fork = f"Record {position + 1} is missing: the earlier manifest reaches {reached}."
        if self.fork and self.restore:
            raise Fault(
                f"{self.fork} The casino was restored from a backup, and lost what came after it:"
                f" see record {self.restore.position}, of {rfc3339(self.restore.at)}."
            )
        if self.fork:
            raise Fault(f"{self.fork} The history was rewritten, or restored from a backup without a record.")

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
