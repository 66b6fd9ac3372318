"""What verifying one export and verifying a series share: reading records in order, and adding them up."""

import re
from collections.abc import Iterator

from casino.compliance.checker import Checker, parse
from casino.compliance.checker.faults import Fault, expect
from casino.compliance.checker.state import State
from casino.compliance.export.manifest import FILE_NAME, Manifest, Tally
from casino.compliance.export.sheets import EVENTS, HOUSE_ACCOUNTS
from casino.compliance.verify.source import MAX_LINE_BYTES, Lines, Source
from casino.core.periods import rfc3339
from casino.journal import chain
from casino.journal.records import RESTORED, Record
from fairness.shuffle import commitment
from games.engine.proof import Trust

RECORDS_BETWEEN_REPORTS = 1000

# CSV doubles the quotes.
_SEED_AFTER_ITS_NAME = re.compile(rb'"?:""?([0-9a-f]{64})"')
# Parsing a run of lines and then checking it keeps each step's code in the processor's cache.
_BYTES_AT_ONCE = 128 * 1024


class Reading:
    """Feeds records to the checker. `earlier` is a manifest whose head the chain must pass through."""

    def __init__(self, state: State, trust: Trust, earlier: Manifest | None, *, complete: bool) -> None:
        self.state, self.earlier = state, earlier
        self._revealed = state.map("revealed", str)
        self.checker = Checker(state, self._revealed.get, trust.chains, complete=complete)
        self._fork: str | None = None
        self._restore: Record | None = None

    @property
    def hands(self) -> dict[str, int]:
        """How many are verified, unrevealed and open."""
        counts = self.checker.play.counts
        return {**counts, "open": counts["dealt"] - counts["verified"] - counts["unrevealed"]}

    def find_revealed_seeds(self, source: Source, name: str) -> None:
        """A seed is revealed after its hands. It is filed under its own hash, so it need not be trusted yet."""
        with source.open(name) as file:
            # A line that is too long ends this search, and is refused in its turn.
            while (text := file.read(MAX_LINE_BYTES) + file.readline(MAX_LINE_BYTES)).endswith(b"\n"):
                for found in filter(None, map(_SEED_AFTER_ITS_NAME.match, text.split(b'"server_seed"')[1:])):
                    seed = found[1].decode()
                    self._revealed.put(commitment(seed), seed)
                self.state.limit_memory(len(text))

    def parse(self, line: bytes, place: str) -> Record:
        self.state.limit_memory(len(line))
        try:
            return parse(line)
        except Fault as fault:
            position = chain.stated_position(line)
            raise Fault(f"{place}{f', record {position}' if position else ''}: {fault}") from None

    def records(self, lines: Lines) -> Iterator[tuple[Record, str]]:
        """Yield each record with its line's place. It reads ahead, but raises a fault only in its turn."""
        run, size = [], 0
        try:
            for line in lines:
                place = lines.place()
                run.append((self.parse(line, place), place))
                if (size := size + len(line)) >= _BYTES_AT_ONCE:
                    yield from run
                    run, size = [], 0
        except Fault:
            yield from run
            raise
        yield from run

    def check(self, record: Record, place: str, manifest: Manifest) -> None:
        """Check the next record, which is from this line of the export with this manifest."""
        signed, earlier = manifest.chain, self.earlier
        try:
            self.checker.link(record)
            if record.position > signed.through:
                raise Fault(f"It was added: the manifest ends at position {signed.through}.")
            if record.position == signed.through and record.hash != signed.head:
                raise Fault(
                    "Its hash is not the head that was signed: it, or a record before it, was changed."
                )
            for fault in self.checker.check(record):
                raise fault
        except Fault as fault:
            raise Fault(f"{place}, record {record.position}: {fault}") from None
        if earlier and record.position == earlier.chain.through and record.hash != earlier.chain.head:
            self._fork = f"{place}, record {record.position}: The earlier manifest has another hash here."
        if record.type == RESTORED:
            self._restore = record

    def check_nothing_is_owed(self, name: str) -> None:
        unmet = self.checker.obligations.take_unmet(may_be_cut=True)
        if first := min(unmet, key=lambda obligation: obligation.position, default=None):
            raise Fault(f"{name}, record {first.position}: {first.detail}")

    def check_extends_earlier(self, last: Manifest, trust: Trust) -> None:
        """This comes last, since the record of a restore may lie after the place where the chains differ."""
        if self.earlier is None:
            return
        position, reached, fork = last.chain.through, self.earlier.chain.through, self._fork
        if reached > position:
            fork = f"Record {position + 1} is missing: the earlier manifest reaches {reached}."
        if fork and self._restore:
            raise Fault(
                f"{fork} The casino was restored from a backup, and lost what came after it:"
                f" see record {self._restore.position}, of {rfc3339(self._restore.at)}."
            )
        if fork:
            raise Fault(f"{fork} The history was rewritten, or restored from a backup without a record.")
        # A change of key is accepted only from someone who names the new one.
        if self.earlier.public_key != last.public_key and not trust.keys:
            raise Fault(f"{FILE_NAME} is signed with another key than the earlier manifest.")


class Contents:
    """Adds up one export's own records, to compare them with what its manifest says."""

    def __init__(self, source: Source, manifest: Manifest) -> None:
        self.manifest = manifest
        self.lines = Lines(source, EVENTS.file_name(manifest.format), EVENTS)
        self.tally = Tally()
        self.first: int | None = None
        self.last: int | None = None

    def add(self, record: Record) -> None:
        self.first, self.last = self.first or record.position, record.position
        self.tally.count(record.kind, record.type)
        if record.kind == "transfer":
            amounts = [entry.amount for entry in record.entries if entry.account not in HOUSE_ACCOUNTS]
            credited = sum(amount for amount in amounts if amount > 0)
            self.tally.move(record.currency, record.type, credited, credited - sum(amounts))

    def check_file(self) -> None:
        manifest, filtered = self.manifest, self.manifest.filters.given
        last = self.last or (manifest.series.after if manifest.series else 0)
        end = (manifest.chain.last or 0) if filtered else manifest.chain.through
        if last < end:
            missing = f"what follows record {last}" if filtered else f"record {last + 1}"
            raise Fault(f"{self.lines.name} is cut off: {missing} is missing, and it should end at {end}.")
        self.lines.check_digest(manifest.files[self.lines.name])

    def check_sums(self) -> None:
        stated, signed = self.manifest.model_dump(), self.manifest.chain
        for name, value in vars(self.tally).items():
            expect(f"{FILE_NAME}, {name}", stated[name], value)
        expect(f"{FILE_NAME}, range", (signed.first, signed.last), (self.first, self.last))


def trusted_manifest(source: Source, trust: Trust) -> Manifest:
    manifest = source.manifest()
    if trust.keys and manifest.public_key not in trust.keys:
        raise Fault(f"{FILE_NAME} is signed with the key {manifest.public_key}, not the one given.")
    return manifest
