"""A named lock that one process of the casino holds at a time, for work that spans many transactions."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.db import DEFAULT_DB_ALIAS, connection, connections

_SQLITE_WAIT_SECONDS = 3600


@contextmanager
def exclusively(name: str, *, wait: bool) -> Iterator[bool]:
    """Yield whether the lock was taken, which with `wait` it always is. A crash frees it."""
    take = _on_postgresql if connection.vendor == "postgresql" else _on_sqlite
    with take(name, wait) as taken:
        yield taken


@contextmanager
def _on_postgresql(name: str, wait: bool) -> Iterator[bool]:
    # A transaction on a connection of its own, since a pooler would hand a session's lock to another client.
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as holder:
        holder.set_autocommit(False)
        with holder.cursor() as cursor:
            cursor.execute("SET LOCAL lock_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0")
            function = "pg_advisory_xact_lock" if wait else "pg_try_advisory_xact_lock"
            cursor.execute(f"SELECT {function}(%s)", [zlib.crc32(f"casino {name}".encode())])
            taken = wait or cursor.fetchone()[0]
        yield taken


@contextmanager
def _on_sqlite(name: str, wait: bool) -> Iterator[bool]:
    # An empty database of its own is a file lock that works on every system.
    connection.ensure_connection()
    path = Path(f"{connection.settings_dict['NAME']}-{name}")
    path.touch(mode=0o600)
    with closing(sqlite3.connect(path, timeout=_SQLITE_WAIT_SECONDS if wait else 0)) as holder:
        try:
            holder.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            if wait:
                raise
        yield holder.in_transaction
