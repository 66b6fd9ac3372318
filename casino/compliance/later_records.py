"""Reads the records that someone kept from after a backup: an export, or lines that a follower saved."""

import json
import re
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from zipfile import is_zipfile

from casino.compliance.checker import parse, read_record
from casino.compliance.checker.faults import Fault
from casino.compliance.export.manifest import CONTEXT_FILE, FILE_NAME
from casino.compliance.export.sheets import EVENTS
from casino.compliance.verify.series import exports_in
from casino.compliance.verify.source import Lines, Source
from casino.core.errors import Invalid
from casino.core.files import read_text
from casino.journal.records import Record

MAX_SAVED_BYTES = 256 * 1024 * 1024

# Between values. A file that was appended to may have a BOM at each join.
_GAP = re.compile(r"[\s\ufeff]*")


def read(path: Path) -> Iterator[Record]:
    """Yield the records in an export, a folder of exports, or a file. Damage is refused, perhaps only at the end."""
    if path.name in (FILE_NAME, "events.csv") and path.is_file():
        path = path.parent
    if path.is_dir() and (exports := exports_in(path)):
        yield from chain.from_iterable(map(read, exports))
        return
    try:
        yield from _exported(path) if path.is_dir() or is_zipfile(path) else _saved(path)
    except Fault as fault:
        raise Invalid("path", f"{path}: {fault}") from None


def _exported(path: Path) -> Iterator[Record]:
    with ExitStack() as stack:
        source = Source(path, stack)
        manifest = source.manifest()
        for name in (EVENTS.file_name(manifest.format), CONTEXT_FILE):
            if name in manifest.files:
                lines = Lines(source, name, EVENTS)
                yield from map(parse, lines)
                lines.check_digest(manifest.files[name])


def _saved(path: Path) -> Iterator[Record]:
    """Read records, lists of them, or the journal route's pages. Their layout may differ, so no hash is checked."""
    text, decoder, end = read_text(path, max_bytes=MAX_SAVED_BYTES), json.JSONDecoder(), 0
    while (gap := _GAP.match(text, end)) and (start := gap.end()) < len(text):
        try:
            value, end = decoder.raw_decode(text, start)
            found = value.get("results", [value]) if isinstance(value, dict) else value
            yield from (
                read_record(json.dumps(each)) for each in (found if isinstance(found, list) else [found])
            )
        except (Fault, ValueError, RecursionError) as error:
            line = text.count("\n", 0, start) + 1
            cause = error if isinstance(error, Fault) else "It is not JSON, or is cut off."
            raise Fault(f"line {line}: {cause}") from None
