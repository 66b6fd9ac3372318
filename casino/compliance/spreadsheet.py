"""CSV cells that a spreadsheet shows as they are, and never runs as a formula."""

import csv
import io
from collections.abc import Iterable, Sequence
from datetime import datetime
from decimal import Decimal

_MARK = "'"
# Some spreadsheets also take the full-width forms for the start of a formula.
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def cell(value: object) -> str:
    """Text that could start a formula gets an apostrophe in front. A negative number stays a number."""
    match value:
        case None:
            return ""
        case bool():
            return "true" if value else "false"
        case datetime():
            return value.isoformat().replace("+00:00", "Z")
        case Decimal():
            return f"{value:f}"
        case str():
            # Spaces may be trimmed from in front of a formula. The mark is escaped too, so that it can be undone.
            risky = value.startswith((_MARK, *_FORMULA_STARTS)) or value[:1].isspace()
            return _MARK + value if risky else value
        case _:
            return str(value)


def restore(text: str) -> str:
    """The text that `cell` was given."""
    return text.removeprefix(_MARK)


def document(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A small CSV file, with a header."""
    text = io.StringIO()
    plain, quoted = csv.writer(text), csv.writer(text, quoting=csv.QUOTE_ALL)
    for row in (columns, *rows):
        cells = [cell(value) for value in row]
        # Some spreadsheets also split at semicolons and tabs, and what follows one could be a formula.
        (quoted if any(";" in each or "\t" in each for each in cells) else plain).writerow(cells)
    # Excel needs a BOM to read anything but ASCII as UTF-8.
    return text.getvalue() if text.getvalue().isascii() else "\ufeff" + text.getvalue()
