from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.db import connection, transaction


@contextmanager
def snapshot() -> Iterator[None]:
    """Read the database as it stands at one moment, without stopping play. Use it outside any transaction."""
    database: Any = connection
    database.ensure_connection()
    with ExitStack() as stack:
        if connection.vendor == "sqlite":
            database.transaction_mode = "DEFERRED"
            stack.callback(setattr, database, "transaction_mode", "IMMEDIATE")
        stack.enter_context(transaction.atomic(durable=True))
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        yield
