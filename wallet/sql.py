"""Plain SQL for the hot path, on both databases. Building ORM queries costs more than running them."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import cache
from typing import Any, NamedTuple

from django.db import connection, models
from pydantic_core import to_json

from wallet.ids import new_id as new_id

Row = Mapping[str, object]


class Write(NamedTuple):
    """One statement, to be run once for each set of parameters."""

    sql: str
    parameter_sets: Sequence[Sequence[object]]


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
    with connection.cursor() as cursor:
        cursor.execute(sql, adapted(parameters))
        return list(cursor.fetchall()) if cursor.description else []


def adapted(parameters: Sequence[Any]) -> list[Any]:
    return [
        to_json(value).decode()
        if isinstance(value, dict | list)
        else connection.ops.adapt_unknown_value(value)
        for value in parameters
    ]


def stream(sql: str, parameters: Sequence[object] = ()) -> Iterator[tuple[Any, ...]]:
    """As `query`, through a cursor, for more rows than should be in memory at once."""
    with connection.chunked_cursor() as cursor:
        cursor.execute(sql, adapted(parameters))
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
    for each in writes:
        for parameters in each.parameter_sets:
            query(each.sql, parameters)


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
