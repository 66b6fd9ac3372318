"""Plain SQL for the hot path, on both databases. Building ORM queries costs more than running them."""

import secrets
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import cache, lru_cache
from itertools import chain
from typing import Any, NamedTuple

from django.db import connection, models

Row = Mapping[str, object]

# Both of the project's database backends add `fetch`, `fetch_later` and `for_cursor`.
_database: Any = connection


class Write(NamedTuple):
    """One statement, to be run once for each set of parameters."""

    sql: str
    parameter_sets: Sequence[Sequence[object]]


def new_id() -> str:
    """An unguessable id that sorts by time, so that indexes grow at one end."""
    return f"{time.time_ns() // 1000:014x}{secrets.token_hex(9)}"


@cache
def on_postgresql() -> bool:
    return connection.vendor == "postgresql"


def for_update(*, skip_locked: bool = False) -> str:
    """SQLite has no row locks: there, a transaction holds the whole database."""
    if not on_postgresql():
        return ""
    return " FOR UPDATE SKIP LOCKED" if skip_locked else " FOR UPDATE"


def one_of(values: Sequence[object]) -> str:
    return f"IN ({', '.join(['%s'] * len(values))})"


def query(sql: str, parameters: Sequence[object] = ()) -> list[tuple[Any, ...]]:
    """A dict or a list among the parameters goes as JSON."""
    rows: list[tuple[Any, ...]] = _database.fetch(sql, parameters)
    return rows


def require_later(
    sql: str, parameters: Sequence[object], *, otherwise: type[Exception]
) -> Callable[[], None]:
    """A statement that must return a row. The next one travels with it, and raises `otherwise` if it does not.

    That one has run by then, so roll back. Call the function before the commit, as there may be no next one.
    """
    rows = _database.fetch_later(sql, parameters, if_empty=otherwise)

    def require() -> None:
        if not rows():
            raise otherwise

    return require


def stream(sql: str, parameters: Sequence[object] = ()) -> Iterator[tuple[Any, ...]]:
    """As `query`, through a cursor, for more rows than should be in memory at once."""
    with connection.chunked_cursor() as cursor:
        cursor.execute(sql, _database.for_cursor(parameters))
        while rows := cursor.fetchmany(1000):
            yield from rows


def moment(value: datetime | str) -> datetime:
    """A time from a result row; SQLite gives it without a zone, or as text."""
    parsed = datetime.fromisoformat(value) if isinstance(value, str) else value
    return parsed.replace(tzinfo=UTC) if parsed.tzinfo is None else parsed


def optional_moment(value: datetime | str | None) -> datetime | None:
    return None if value is None else moment(value)


def statement(sql: str, *parameters: object) -> Write:
    return Write(sql, [parameters])


def insert(model: type[models.Model], rows: Sequence[Row], *, replacing: tuple[str, ...] = ()) -> Write:
    """Insert rows that all have the same columns. A row that matches on `replacing` is updated instead."""
    if not rows:
        return Write("", [])
    postgresql = on_postgresql()
    sql = _insert_sql(model._meta.db_table, tuple(rows[0]), replacing, postgresql)
    return Write(sql, [[rows]] if postgresql else [list(row.values()) for row in rows])


def write(*writes: Write) -> None:
    """Run the writes. PostgreSQL gets them as one statement, so no two may touch the same row."""
    for sql, parameters in _statements_of(writes):
        _database.fetch(sql, parameters)


def write_later(*writes: Write) -> None:
    """As `write`, for writes that should not fail: the next statement or the commit sends them, and raises for them."""
    for sql, parameters in _statements_of(writes):
        _database.fetch_later(sql, parameters)


def _statements_of(writes: Sequence[Write]) -> list[tuple[str, Sequence[object]]]:
    runs = [(write.sql, parameters) for write in writes for parameters in write.parameter_sets]
    if len(runs) < 2 or not on_postgresql():
        return runs
    # PostgreSQL runs the main statement first and the others from last to first.
    statements, parameter_sets = zip(*reversed(runs), strict=True)
    return [(_as_one(statements), list(chain.from_iterable(parameter_sets)))]


@lru_cache(maxsize=256)
def _as_one(statements: tuple[str, ...]) -> str:
    others = ", ".join(f"write_{index} AS ({sql})" for index, sql in enumerate(statements[:-1]))
    return f"WITH {others} {statements[-1]}"


@cache
def _insert_sql(table: str, columns: tuple[str, ...], replacing: tuple[str, ...], postgresql: bool) -> str:
    names = _quoted(columns)
    if postgresql:
        # One parameter whatever the number of rows, so one prepared statement serves them all.
        source = f"SELECT {names} FROM json_populate_recordset(NULL::{table}, %s)"
    else:
        source = f"VALUES ({', '.join(['%s'] * len(columns))})"
    sql = f"INSERT INTO {table} ({names}) {source}"
    if replacing:
        changes = ", ".join(
            f'"{column}" = excluded."{column}"' for column in columns if column not in replacing
        )
        sql += f" ON CONFLICT ({_quoted(replacing)}) DO UPDATE SET {changes}"
    return sql


def _quoted(columns: Sequence[str]) -> str:
    return ", ".join(f'"{column}"' for column in columns)
