"""A document of tables as one HTML file, which needs no server, script or other file to be read or printed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from django.utils.html import escape

from casino.core.periods import find_zone

_STYLE = (
    "body{font:15px/1.45 system-ui,sans-serif;margin:2em auto;padding:0 1em;max-width:90em;color:#111;background:#fff}"
    "table{border-collapse:collapse}h2{margin:1.6em 0 .3em}p{max-width:48em}"
    "th,td{padding:.3em 1.2em .3em 0;border-bottom:1px solid #ccc;text-align:left;vertical-align:top}"
    "td{overflow-wrap:break-word;white-space:pre-line;max-width:52em}time{white-space:nowrap}"
)


@dataclass(frozen=True)
class Table:
    """Without `headings`, each row is a label and its value."""

    title: str
    rows: Iterable[Sequence[object]]
    headings: Sequence[str] = ()
    note: str = ""


def html_document(title: str, paragraphs: Sequence[str], tables: Iterable[Table]) -> Iterator[str]:
    """Yield the file a row at a time, since a table may be as long as a player's history."""
    yield (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style>\n<h1>{escape(title)}</h1>\n"
    )
    yield from map(_paragraph, [*paragraphs, f"Times are {find_zone()}."])
    for table in tables:
        yield f"<h2>{escape(table.title)}</h2>\n{_paragraph(table.note)}"
        yield from _rows(table)
    yield "</html>\n"


def _rows(table: Table) -> Iterator[str]:
    is_empty = True
    for row in table.rows:
        if is_empty:
            is_empty = False
            headings = "".join(f"<th>{escape(heading)}</th>" for heading in table.headings)
            yield f"<table><thead><tr>{headings}</tr></thead>\n" if headings else "<table>\n"
        tags = ["td" if table.headings or index else "th" for index in range(len(row))]
        cells = (f"<{tag}>{_cell(value)}</{tag}>" for tag, value in zip(tags, row, strict=True))
        yield f"<tr>{''.join(cells)}</tr>\n"
    yield _paragraph("None.") if is_empty else "</table>\n"


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>\n" if text else ""


def _cell(value: object) -> str:
    match value:
        case None | "":
            return "–"
        case bool():
            return "Yes" if value else "No"
        case datetime():
            return f"<time>{value.astimezone(find_zone()):%Y-%m-%d %H:%M:%S}</time>"
    return escape(str(value))
