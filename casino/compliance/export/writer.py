"""Writes an export's files, a page of records at a time."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import IO, Any

from django.db.models import Count, Sum

from casino.compliance.export import manifest
from casino.compliance.export.selection import PAGE, Selection, context_before
from casino.compliance.export.sheets import BALANCES, EVENTS, Sheet
from casino.compliance.models import Export
from casino.core.currencies import exponents
from casino.core.db import replica
from casino.core.money import USUAL_EXPONENT
from casino.core.periods import find_zone, rfc3339
from casino.journal import chain
from casino.journal.models import JournalQuerySet, JournalRecord
from fairness import keys
from games import timekeeping

Opener = Callable[[str], AbstractContextManager[IO[bytes]]]
Progress = Callable[[int, int], None] | None


def write(export: Export, through: int, open_file: Opener, progress: Progress) -> dict[str, Any]:
    """Returns the manifest, which is written last. `progress` gets the position reached and the last one."""
    with replica.preferred():
        return _Writer(export, through, open_file, progress).write()


class _Writer:
    def __init__(self, export: Export, through: int, open_file: Opener, progress: Progress) -> None:
        self.export = export
        self.through = through
        self.open_file = open_file
        self.progress = progress
        self.tally = manifest.Tally()
        self.files: dict[str, object] = {}
        self.first: int | None = None
        self.last: int | None = None

    def write(self) -> dict[str, Any]:
        export = self.export
        filters: dict[str, str | None] = dict.fromkeys(("since", "until", "player", "table"))
        series = {}
        if export.number is None:
            filters |= _filters_of(export)
        else:
            series = {"series": _place_in_series(export)}
        if any(filters.values()):
            chosen = Selection(export, self.through)
            self._write_sheet(EVENTS, map(self._records, chosen.records()))
            self._write_context(chosen.context())
            self._write_sheet(BALANCES, (b"\n".join(page) + b"\n" for page in chosen.balances()))
        else:
            everything = range((export.after or 0) + 1, self.through + 1)
            pages = (everything[start : start + PAGE] for start in range(0, len(everything), PAGE))
            self._write_sheet(EVENTS, map(self._records, pages))
            if series:
                self._write_context(context_before(export.after, self.through) if export.after else [])
        head = _hash_at(self.through)
        fields = {
            "version": manifest.VERSION,
            "id": export.id,
            # Each attempt at a scheduled export writes the same bytes, since the next one names its signature.
            "made_at": rfc3339(export.asked_at if series else timekeeping.now()),
            "format": str(export.format),
            "filters": filters,
            **series,
            "chain": {"first": self.first, "last": self.last, "through": self.through, "head": head},
            **vars(self.tally),
            "files": self.files,
        }
        # A scheduled export must not change if a currency is added between two attempts.
        unusual = {
            code: exponent
            for code, exponent in exponents().items()
            if exponent != USUAL_EXPONENT and (not series or code in self.tally.totals)
        }
        if unusual:
            fields["exponents"] = unusual
        signed = manifest.sign(fields, keys.private_key())
        with self.open_file(manifest.FILE_NAME) as file:
            file.write(json.dumps(signed, indent=2).encode() + b"\n")
        return signed

    def _records(self, positions: Sequence[int]) -> bytes:
        page = _at(positions)
        groups = page.values_list("kind", "type", "currency")
        sums = groups.annotate(Count("position"), Sum("credited"), Sum("debited"))
        for kind, type_name, currency, records, credited, debited in sums:
            self.tally.count(kind, type_name, records)
            if currency is not None:
                self.tally.move(currency, type_name, int(credited), int(debited))
        self.first, self.last = self.first or positions[0], positions[-1]
        return _lines(page)

    def _write_context(self, pages: Iterable[Sequence[int]]) -> None:
        self._write_file(manifest.CONTEXT_FILE, (_lines(_at(page)) for page in pages))

    def _write_sheet(self, sheet: Sheet, pages: Iterable[bytes]) -> None:
        def as_csv() -> Iterator[bytes]:
            yield sheet.header
            yield from (sheet.rows(page.split(b"\n")[:-1]) for page in pages)

        format = self.export.format
        self._write_file(sheet.file_name(format), as_csv() if format == Export.Format.CSV else pages)

    def _write_file(self, name: str, pages: Iterable[bytes]) -> None:
        digest, size = hashlib.sha256(), 0
        with self.open_file(name) as file:
            for page in pages:
                digest.update(page)
                file.write(page)
                size += len(page)
                if self.progress:
                    self.progress(self.last or 0, self.through)
        self.files[name] = {"bytes": size, "sha256": digest.hexdigest()}


def _filters_of(export: Export) -> dict[str, str | None]:
    filters = {
        "since": rfc3339(export.since) if export.since else None,
        "until": rfc3339(export.until) if export.until else None,
        "player": export.player,
        "table": export.table,
    }
    # An earlier release's `verify` reads any manifest that has no brand.
    return filters | {"brand": export.brand} if export.brand else filters


def _place_in_series(export: Export) -> dict[str, Any]:
    assert export.number is not None and export.after is not None and export.until is not None
    zone = find_zone(export.time_zone)
    previous = Export.objects.filter(number=export.number - 1).values_list("manifest", flat=True).first()
    return manifest.Series(
        number=export.number,
        after=export.after,
        after_hash=_hash_at(export.after),
        previous_signature=previous["signature"] if previous else None,
        since=export.since.astimezone(zone).isoformat() if export.since else None,
        until=export.until.astimezone(zone).isoformat(),
        time_zone=zone.key,
    ).model_dump()


def _hash_at(position: int) -> str:
    return JournalRecord.objects.get(position=position).hash if position else chain.GENESIS


def _at(positions: Sequence[int]) -> JournalQuerySet:
    """Return the records at these ascending positions."""
    if positions[-1] - positions[0] + 1 == len(positions):
        return JournalRecord.objects.filter(position__range=(positions[0], positions[-1]))
    return JournalRecord.objects.filter(position__in=positions)


def _lines(records: JournalQuerySet) -> bytes:
    return b"\n".join([*records.order_by("position").lines().values(), b""])
