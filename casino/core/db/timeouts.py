"""PostgreSQL's own limits on waiting, so that a stuck process holds up others for seconds at most."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.db.backends.base.base import BaseDatabaseWrapper
from psycopg.pq import TransactionStatus

LOCK_SECONDS = 3
IDLE_SECONDS = 5


def apply(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """Set the limits on a new connection. They are not start-up options, since PgBouncer refuses those."""
    if connection.vendor != "postgresql":
        return
    if settings.CASINO_POOLER != "transaction":
        connection.connection.execute(_statements("SESSION"))
    elif _in_each_transaction not in connection.execute_wrappers:
        # At the front, since `execute_wrapper` removes the last one when its block ends.
        connection.execute_wrappers.insert(0, _in_each_transaction)


def _in_each_transaction(
    execute: Callable[..., Any], sql: str, parameters: Any, many: bool, context: dict[str, Any]
) -> Any:
    """Set the limits ahead of a transaction's first statement, as a pooler may give it any server connection."""
    wrapper = context["connection"]
    driver = wrapper.connection
    if driver.info.transaction_status != TransactionStatus.IDLE:
        return execute(sql, parameters, many, context)
    with wrapper.wrap_database_errors:
        if not driver.autocommit:
            driver.execute(_statements("LOCAL"))
            return execute(sql, parameters, many, context)
        verb = sql.lstrip().upper()
        if verb.startswith(("CREATE", "DROP", "VACUUM")):
            # Some of these may not share a transaction.
            return execute(sql, parameters, many, context)
        if verb.startswith("SELECT"):
            # The statements of a pipeline share a transaction, and one round trip.
            with driver.pipeline():
                driver.execute(f"SELECT set_config('lock_timeout', '{LOCK_SECONDS}s', true)")
                return execute(sql, parameters, many, context)
        # A lone write locks rows, and a process that freezes in a pipeline never counts as idle.
        with driver.transaction():
            driver.execute(_statements("LOCAL"))
            return execute(sql, parameters, many, context)


def _statements(scope: str) -> str:
    return (
        f"SET {scope} lock_timeout = '{LOCK_SECONDS}s';"
        f" SET {scope} idle_in_transaction_session_timeout = '{IDLE_SECONDS}s'"
    )
