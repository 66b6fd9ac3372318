"""Inserting the rows that every bet writes. `bulk_create` costs over twice as much."""

from collections.abc import Sequence
from typing import Any

from django.db import connection, models

Row = dict[str, Any]


def insert(model: type[models.Model], rows: Sequence[Row], *, replacing: str = "") -> None:
    """Insert rows in one statement, or update those that match on the columns in `replacing`.

    It is not `executemany`, since a process that froze in its pipeline would keep its locks without a time limit.
    """
    if not rows:
        return
    columns = [f'"{name}"' for name in rows[0]]
    values = ", ".join([f"({', '.join(['%s'] * len(columns))})"] * len(rows))
    statement = f"INSERT INTO {model._meta.db_table} ({', '.join(columns)}) VALUES {values}"
    if replacing:
        changes = ", ".join(f"{column} = excluded.{column}" for column in columns)
        statement += f" ON CONFLICT ({replacing}) DO UPDATE SET {changes}"
    stored = connection.ops.adapt_unknown_value
    with connection.cursor() as cursor:
        cursor.execute(statement, [stored(row[name]) for row in rows for name in rows[0]])
