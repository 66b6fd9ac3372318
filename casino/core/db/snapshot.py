from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connections, transaction

from casino.core.db import replica
from casino.core.db.sqlite.base import DatabaseWrapper as SQLite


@contextmanager
def snapshot() -> Iterator[None]:
    """Read the database as it stands at one moment, without stopping play. Use it outside any transaction."""
    connection = connections[replica.reading_from.get()]
    if isinstance(connection, SQLite):
        with connection.as_reader(), transaction.atomic(durable=True):
            yield
        return
    with transaction.atomic(connection.alias, durable=True):
        with connection.cursor() as cursor:
            # It blocks no writer, so its reader may take its time between statements.
            cursor.execute(
                "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY;"
                " SET LOCAL idle_in_transaction_session_timeout = '10min'"
            )
        yield
