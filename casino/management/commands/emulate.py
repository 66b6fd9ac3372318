"""`casino emulate`: settle hands that are written down, one a line."""

import io
import json
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any, TextIO

from casino.core.files import encoding_of
from casino.management.base import CasinoCommand, CheckFailed, UsageError
from games.engine.documents import MAX_DOCUMENT_BYTES
from games.engine.emulate import emulate

_STANDARD_INPUT = 0
_LINES_BETWEEN_COUNTS = 1000


class Command(CasinoCommand):
    help = "Settle forced hands with the engine of real play: one JSON hand a line in, one answer a line out."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", nargs="?", default="-", metavar="FILE", help="the hands (default: standard input)"
        )

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        # On a terminal, the answers themselves show the progress.
        counting = sys.stderr.isatty() and not self.stdout.isatty()
        answered, refused, first_refusal = 0, 0, ""
        for number, line in _read_lines(file):
            answer = emulate(line)
            self.stdout.write(json.dumps(answer))
            # The caller may wait for this answer before it sends the next line.
            self.stdout.flush()
            answered += 1
            if "error" in answer:
                refused += 1
                first_refusal = first_refusal or f"line {number}"
            if counting and answered % _LINES_BETWEEN_COUNTS == 0:
                print(f"{answered:,} hands", end="\r", file=sys.stderr)
        if refused:
            raise CheckFailed(f"Refused {refused} of {answered} lines; the first is {first_refusal}.")


def _read_lines(path: str) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its number."""
    piped = path == "-"
    try:
        with open(_STANDARD_INPUT if piped else path, "rb", closefd=not piped) as binary:
            encoding = encoding_of(binary.peek(2))
            # Either way, bytes that are not text get their own line refused, and no other.
            errors = "backslashreplace" if encoding == "utf-16" else "surrogateescape"
            lines = _bounded_lines(io.TextIOWrapper(binary, encoding, errors))
            yield from ((number, line) for number, line in enumerate(lines, 1) if line)
    except OSError as error:
        raise UsageError(f"Cannot read {'standard input' if piped else path}: {error.strerror}.") from None


def _bounded_lines(text: TextIO) -> Iterator[str]:
    """Of a line that is too long, only enough is kept to have it refused."""
    while line := text.readline(MAX_DOCUMENT_BYTES + 1):
        if line.endswith("\n") or len(line) <= MAX_DOCUMENT_BYTES:
            # Files that were joined together have a BOM at the start of each part.
            yield line.lstrip("\ufeff").strip()
            continue
        yield line
        while line and not line.endswith("\n"):
            line = text.readline(MAX_DOCUMENT_BYTES)
