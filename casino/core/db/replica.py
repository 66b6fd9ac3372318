"""Long reads from the PostgreSQL standby in CASINO_REPLICA_URL, whenever it has all that the primary has."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, DatabaseError, InterfaceError, connection, connections

from casino.core import logs

logger = logging.getLogger(__name__)

ALIAS = "replica"
CATCH_UP_SECONDS = 1

_HAS_REACHED = """
    SELECT pg_is_in_recovery() AND system_identifier = %s, pg_last_wal_replay_lsn() >= %s::pg_lsn
    FROM pg_control_system()
"""

# The alias of the database that the ORM reads.
reading_from = ContextVar("reading_from", default=DEFAULT_DB_ALIAS)


class Router:
    def db_for_read(self, model: object, **hints: Any) -> str:
        return reading_from.get()

    def db_for_write(self, model: object, **hints: Any) -> str:
        return DEFAULT_DB_ALIAS

    def allow_migrate(self, db: str, app_label: str, **hints: Any) -> bool:
        return db == DEFAULT_DB_ALIAS


@contextmanager
def preferred() -> Iterator[str]:
    """Make the ORM read the replica, unless that lacks something that was committed before. Yields the alias."""
    alias = reading_from.get()
    # A transaction must see its own writes.
    if alias != ALIAS and ALIAS in settings.DATABASES and not connection.in_atomic_block:
        if obstacle := _obstacle():
            logger.warning("Reading from the primary, since the replica %s", obstacle)
        else:
            alias = ALIAS
    token = reading_from.set(alias)
    try:
        yield alias
    finally:
        reading_from.reset(token)


def _obstacle() -> str | None:
    """Wait a moment for the replica to reach the primary's present. Return why it did not, or None."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT system_identifier, pg_current_wal_insert_lsn()::text FROM pg_control_system()")
        cluster, present = cursor.fetchone()
    try:
        with connections[ALIAS].cursor() as cursor:
            give_up = time.monotonic() + CATCH_UP_SECONDS
            while time.monotonic() < give_up:
                cursor.execute(_HAS_REACHED, [cluster, present])
                is_our_standby, has_reached = cursor.fetchone()
                if not is_our_standby:
                    # After a failover, the next connection may find the new standby.
                    connections[ALIAS].close()
                    return "is not a standby of this database"
                if has_reached:
                    return None
                time.sleep(0.02)
    except (DatabaseError, InterfaceError) as error:
        return f"is unavailable: {logs.first_line(error)}"
    return "is behind"
