"""Reading rows that may be damaged, a few at a time. A value that cannot be parsed is left as it is stored."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from functools import cache
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, models

from casino.journal.facts import among
from wallet import sql

AT_ONCE = 500

Row = dict[str, Any]
Model = type[models.Model]
T = TypeVar("T")

_PARSERS: dict[str, Callable[[str], object]] = {
    "DateField": date.fromisoformat,
    "DateTimeField": sql.moment,
    "JSONField": json.loads,
}


def scan(
    model: Model, where: str = "TRUE", parameters: Sequence[object] = (), *, order: str = ""
) -> Iterator[Row]:
    """Rows through a cursor, so that any number of them fit in memory. `where` calls the table `t`."""
    for page in batches(sql.stream(_select(model, where) + (order and f" ORDER BY {order}"), parameters)):
        yield from _parsed(model, page)


def select(model: Model, where: str, parameters: Sequence[object] = ()) -> list[Row]:
    return _parsed(model, sql.query(_select(model, where), parameters))


def having(model: Model, column: str, values: Iterable[object], also: str = "TRUE") -> list[Row]:
    condition, parameters = one_of(f't."{column}"', values)
    return select(model, f"{condition} AND {also}", parameters)


def by_key(model: Model, column: str, values: Iterable[object], also: str = "TRUE") -> dict[str, Row]:
    return {row[column]: row for row in having(model, column, values, also)}


def paired(
    model: Model, columns: tuple[str, str], pairs: Iterable[tuple[object, object]], second_type: str = "text"
) -> list[Row]:
    """The rows that match on two columns, with one index look-up for each pair."""
    fits = _is_text if second_type == "text" else _is_bigint
    wanted = {(first, second) for first, second in pairs if _is_text(first) and fits(second)}
    if sql.on_postgresql():
        source = f"SELECT pair->>0, (pair->>1)::{second_type} FROM json_array_elements(%s) AS pair"
    else:
        source = "SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]') FROM json_each(%s)"
    return select(model, f"(t.{columns[0]}, t.{columns[1]}) IN ({source})", [list(wanted)])


def grouped(rows: Iterable[Row], column: str) -> defaultdict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[column]].append(row)
    return groups


def pages(model: Model, column: str, keys: Collection[str] | None) -> Iterator[list[Row]]:
    """The rows with these keys, or all of them."""
    if keys is None:
        return batches(scan(model))
    return (having(model, column, some) for some in batches(sorted(keys)))


def one_of(column: str, values: Iterable[object]) -> tuple[str, list[object]]:
    return among(column, list(set(filter(_is_text, values))), "text")


def batches(items: Iterable[T], size: int | None = None) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size or AT_ONCE)):
        yield batch


@contextmanager
def lenient_text() -> Iterator[None]:
    """SQLite stores any bytes as text, and its driver would end the whole query at the first bad one."""
    if sql.on_postgresql():
        yield
        return
    connection.ensure_connection()
    driver = connection.connection
    driver.text_factory = lambda stored: stored.decode(errors="replace")
    try:
        yield
    finally:
        driver.text_factory = str


def _select(model: Model, where: str) -> str:
    columns = [
        f'CAST(t."{name}" AS text)' if parser else f't."{name}"' for name, parser in _columns(model).items()
    ]
    return f"SELECT {', '.join(columns)} FROM {model._meta.db_table} AS t WHERE {where}"


@cache
def _columns(model: Model) -> dict[str, Callable[[str], object] | None]:
    return {f.column: _PARSERS.get(f.get_internal_type()) for f in model._meta.fields if f.column}


def _parsed(model: Model, stored: Iterable[Sequence[object]]) -> list[Row]:
    columns = _columns(model)
    rows: list[Row] = [dict(zip(columns, values, strict=True)) for values in stored]
    for name, parser in columns.items():
        if parser:
            for row in rows:
                row[name] = _parsed_value(parser, row[name])
    return rows


def _parsed_value(parser: Callable[[str], object], stored: str | None) -> object:
    try:
        return None if stored is None else parser(stored)
    except (ValueError, RecursionError):
        return stored


def _is_text(key: object) -> bool:
    """A damaged row may name a key that the database could not even look for."""
    return isinstance(key, str) and "\0" not in key


def _is_bigint(key: object) -> bool:
    return isinstance(key, int) and abs(key) < 2**63
