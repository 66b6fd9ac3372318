"""Verifies scheduled exports as one chain of records, which need not start where the journal does."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from casino.compliance.checker.faults import Fault, expect, require
from casino.compliance.checker.state import State, TemporaryStore
from casino.compliance.export.manifest import CONTEXT_FILE, FILE_NAME, Manifest, Series
from casino.compliance.export.sheets import EVENTS, HOUSE_ACCOUNTS
from casino.compliance.verify.reading import RECORDS_BETWEEN_REPORTS, Contents, Reading, trusted_manifest
from casino.compliance.verify.source import Lines, Source
from casino.journal import chain
from casino.journal.records import Record
from games.engine.proof import Trust


@dataclass(frozen=True)
class Member:
    """One export of a series."""

    path: Path
    manifest: Manifest
    place: Series


@dataclass(frozen=True)
class SeriesReport:
    """A series with no fault. `hands` counts those that are verified, unrevealed and open."""

    members: list[Member]
    hands: dict[str, int]
    lost_seeds: int
    other_files: list[str]

    @property
    def records(self) -> int:
        return sum(member.manifest.records for member in self.members)


def exports_in(folder: Path) -> list[Path]:
    """Return the zips and unpacked exports in a folder that is not an export itself."""
    if any((folder / name).exists() for name in (FILE_NAME, "events.jsonl", "events.csv")):
        return []
    visible = (path for path in sorted(folder.iterdir()) if not path.name.startswith("."))
    return [path for path in visible if path.suffix.lower() == ".zip" or (path / FILE_NAME).is_file()]


def verify_series(
    paths: Sequence[Path],
    *,
    trust: Trust,
    earlier: Manifest | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> SeriesReport:
    """Check scheduled exports, given in any order, and raise `Fault` at the first thing that is wrong."""
    members = sorted((_read_member(path, trust) for path in paths), key=lambda member: member.place.number)
    for before, member in pairwise(members):
        _check_follows(member, before.manifest, before.path.name)
        # A change of key is accepted only from someone who names both.
        same_key = member.manifest.public_key == before.manifest.public_key
        require(
            same_key or trust.keys, f"{member.path.name} is signed with another key than {before.path.name}."
        )
    _check_start(members[0], earlier)
    # The sum only measures progress. Each count is checked with its export.
    total, done, other_files = sum(member.manifest.records for member in members), 0, []
    with closing(TemporaryStore()) as store, closing(_Context(members[0].place.after)) as context:
        reading = Reading(State(store), trust, earlier, complete=members[0].place.after == 0)
        for member in members:
            with _opened(member.path) as source:
                context.collect(reading, source, member.manifest)
                uncovered = sorted(source.names - {FILE_NAME, *member.manifest.files})
                other_files += [f"{member.path.name}/{name}" for name in uncovered]
        for line, place in context:
            reading.check(reading.parse(line, place), place, members[0].manifest)
        for member in members:
            with _opened(member.path) as source:
                for _ in _check_records(reading, source, member):
                    if progress and (done := done + 1) % RECORDS_BETWEEN_REPORTS == 0:
                        progress(done, total)
        reading.check_nothing_is_owed("The series")
        reading.check_extends_earlier(members[-1].manifest, trust)
        return SeriesReport(members, reading.hands, reading.checker.seeds.lost, other_files)


def _read_member(path: Path, trust: Trust) -> Member:
    with _opened(path) as source:
        manifest = trusted_manifest(source, trust)
        if manifest.series is None or manifest.filters.given:
            raise Fault("It is not a scheduled export, so it has no place in a series. Verify it by itself.")
        names = [CONTEXT_FILE, EVENTS.file_name(manifest.format)]
        expect(f"The list of files in {FILE_NAME}", sorted(manifest.files), names)
        require(manifest.series.after <= manifest.chain.through, "It ends before it starts.")
        if manifest.series.after == manifest.chain.through:
            expect("The head of an export with no records", manifest.chain.head, manifest.series.after_hash)
        return Member(path, manifest, manifest.series)


def _check_follows(member: Member, before: Manifest, name: str) -> None:
    assert before.series is not None
    place, number, own_name = member.place, before.series.number, member.path.name
    require(place.number != number, f"{name} and {own_name} are both export {number} of the series.")
    if (last := place.number - 1) > number:
        missing = f"Export {last} is" if last == number + 1 else f"Exports {number + 1} to {last} are"
        raise Fault(
            f"{missing} missing, from {before.series.until} to {place.since}: between {name} and {own_name}."
        )
    require(
        place.previous_signature == before.signature,
        f"{own_name} does not continue {name}: one of the two was replaced.",
    )
    joins = (place.after, place.after_hash) == (before.chain.through, before.chain.head)
    require(joins, f"{own_name} does not start where {name} ends.")


def _check_start(first: Member, earlier: Manifest | None) -> None:
    place, name = first.place, first.path.name
    if place.number == 1 or place.after == 0:
        require((place.after, place.after_hash) == (0, chain.GENESIS), f"{name} does not start at record 1.")
    if earlier and earlier.series and earlier.series.number < place.number:
        _check_follows(first, earlier, "the earlier export")
    elif earlier and earlier.chain.through < place.after:
        missing = f"Records {earlier.chain.through + 1} to {place.after}"
        raise Fault(f"{missing} are missing: between the earlier export and {name}.")
    elif earlier and earlier.chain.through == place.after:
        require(earlier.chain.head == place.after_hash, f"{name} does not continue the earlier export.")


def _check_records(reading: Reading, source: Source, member: Member) -> Iterator[Record]:
    contents = Contents(source, member.manifest)
    last, last_hash = member.place.after, member.place.after_hash
    for record, place in reading.records(contents.lines):
        if record.position != last + 1:
            raise Fault(f"{place}, record {record.position}: Record {last + 1} should be here.")
        if record.previous != last_hash:
            raise Fault(f"{place}, record {record.position}: It does not follow from record {last}.")
        reading.check(record, place, member.manifest)
        for entry in record.entries if record.kind == "transfer" else ():
            if entry.account not in HOUSE_ACCOUNTS:
                # From its first entry in the series on, none of an account's entries can be left out.
                reading.checker.ledger.account(entry.account).whole = True
        contents.add(record)
        last, last_hash = record.position, record.hash
        yield record
    contents.check_file()
    contents.check_sums()


class _Context:
    """The records from before the series that any of its exports carries, in order and each once."""

    def __init__(self, through: int) -> None:
        self._through = through
        # With no name, SQLite makes a private file when it needs one, and deletes it on closing.
        self._file = sqlite3.connect("")
        self._file.execute("CREATE TABLE lines (position INTEGER, line, place, PRIMARY KEY (position, line))")

    def collect(self, reading: Reading, source: Source, manifest: Manifest) -> None:
        """Keep an export's context, and note the seeds that it reveals."""
        for name in manifest.files:
            reading.find_revealed_seeds(source, name)
        lines = Lines(source, CONTEXT_FILE)
        for line in lines:
            if (position := reading.parse(line, lines.place()).position) <= self._through:
                row = [position, line, f"{source.name}: {lines.place()}"]
                self._file.execute("INSERT OR IGNORE INTO lines VALUES (?, ?, ?)", row)
        lines.check_digest(manifest.files[CONTEXT_FILE])

    def __iter__(self) -> Iterator[tuple[bytes, str]]:
        return self._file.execute("SELECT line, place FROM lines ORDER BY position")

    def close(self) -> None:
        self._file.close()


@contextmanager
def _opened(path: Path) -> Iterator[Source]:
    """Open one export, and put its name in front of each fault. A long series has too many to keep them all open."""
    try:
        with ExitStack() as stack:
            yield Source(path, stack)
    except Fault as fault:
        raise Fault(f"{path.name}: {fault}") from None
