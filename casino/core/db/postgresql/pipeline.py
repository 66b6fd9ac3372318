"""Several statements in one round trip, in libpq's pipeline mode."""

import select
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import psycopg
from psycopg.pq import ConnStatus, ExecStatus
from psycopg.pq.abc import PGconn, PGresult


@dataclass(slots=True)
class Call:
    """`text` is the name of a prepared statement, or else SQL. `result` is set once the server has answered."""

    prepared: bool
    text: bytes
    values: list[Any]
    result: PGresult | None = None
    if_empty: type[Exception] | None = None


def run(libpq: PGconn, calls: Sequence[Call]) -> list[PGresult]:
    """The server runs them in order, and skips all that follow an error."""
    if len(calls) == 1:
        (call,) = calls
        return [(libpq.exec_prepared if call.prepared else libpq.exec_params)(call.text, call.values)]
    try:
        libpq.enter_pipeline_mode()
        for call in calls:
            (libpq.send_query_prepared if call.prepared else libpq.send_query_params)(call.text, call.values)
        libpq.pipeline_sync()
        results = _results(libpq)
        libpq.exit_pipeline_mode()
    except BaseException:
        # Half an exchange cannot be resumed. The server rolls back whatever is open.
        libpq.finish()
        raise
    return results


def _results(libpq: PGconn) -> list[PGresult]:
    results: list[PGresult] = []
    socket = select.poll()
    while libpq.status == ConnStatus.OK:
        # `get_result` would wait too, but no other thread could run meanwhile, not even one whose lock we need.
        if libpq.is_busy():
            socket.register(libpq.socket, select.POLLIN | (select.POLLOUT if libpq.flush() else 0))
            socket.poll()
            libpq.consume_input()
        elif (result := libpq.get_result()) is not None:
            if result.status == ExecStatus.PIPELINE_SYNC:
                return results
            results.append(result)
            # The end of this statement's results, which takes no wait.
            libpq.get_result()
    raise psycopg.OperationalError(libpq.get_error_message())
