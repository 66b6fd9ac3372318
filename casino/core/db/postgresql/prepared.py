"""Statements straight through libpq, at under a third of the processor time of a Django cursor over psycopg's."""

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import psycopg
from psycopg.adapt import Transformer
from psycopg.errors import InFailedSqlTransaction, error_from_result
from psycopg.pq import ConnStatus, ExecStatus, TransactionStatus
from psycopg.pq.abc import PGresult
from psycopg.types.datetime import TimestamptzLoader
from pydantic_core import to_json

from casino.core.db.postgresql import pipeline
from casino.core.db.postgresql.pipeline import Call

MAX_KEPT = 200
# PostgreSQL judges a statement by its first plans, which do not suit tables that have grown since.
MAX_USES = 500
_SUCCESSES = (ExecStatus.COMMAND_OK, ExecStatus.TUPLES_OK)
_AS_JSON = (dict, list)


@dataclass
class _Kept:
    name: bytes | None = None
    uses: int = 0


class Statements:
    """One connection's statements. Each is prepared on its second use, and the least recent is forgotten.

    They wait in a queue, and all that is in it goes to the server in one round trip.
    """

    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        # psycopg drops every prepared statement at each rollback, unless it has none of its own.
        connection.prepare_threshold = None
        self._connection, self._libpq = connection, connection.pgconn
        self._kept: OrderedDict[str, _Kept] = OrderedDict()
        self._numbers = count()
        self._queued: list[Call] = []
        context = connection.cursor()
        # Django's loader is written in Python, and this one in C.
        context.adapters.register_loader("timestamptz", TimestamptzLoader)
        self._loader = Transformer(context)

    def queue(self, sql: str, parameters: Sequence[object]) -> Call:
        values = encoded(parameters)
        if not (self._in_transaction() or self._connection.autocommit):
            self._add("BEGIN", [])
        return self._add(sql, values)

    def rows_of(self, call: Call) -> list[tuple[Any, ...]]:
        if call.result is None:
            self.send()
        if (result := call.result) is None:
            raise InFailedSqlTransaction("the statement failed, or was rolled back before it ran")
        if not result.ntuples:
            return []
        self._loader.set_pgresult(result)
        rows: list[tuple[Any, ...]] = self._loader.load_rows(0, result.ntuples, tuple)
        self._loader.set_pgresult(None)
        return rows

    def send(self) -> None:
        """Run what is queued, and raise its first error."""
        if calls := self._queued:
            self._queued = []
            for call, result in zip(calls, pipeline.run(self._libpq, calls), strict=True):
                call.result = self._checked(result)
                if call.if_empty and not result.ntuples:
                    raise call.if_empty

    def commit(self) -> None:
        if any(call.if_empty for call in self._queued):
            # The server would not stop at an empty result, and would go on to commit.
            raise psycopg.ProgrammingError("a required row must be checked before the commit")
        if self._libpq.transaction_status == TransactionStatus.INERROR:
            # The server would roll back and report success. Whoever caught the error took it for their own.
            raise InFailedSqlTransaction("a statement of this transaction failed, so it cannot be committed")
        if self._in_transaction():
            self._add("COMMIT", [])
            self.send()

    def drop_queued(self) -> None:
        self._queued = []

    def _in_transaction(self) -> bool:
        return bool(self._queued) or self._libpq.transaction_status != TransactionStatus.IDLE

    def _add(self, sql: str, values: list[bytes | None]) -> Call:
        name = self._name_of(sql, len(values))
        call = Call(bool(name), name or _numbered(sql, len(values)), values)
        self._queued.append(call)
        return call

    def _name_of(self, sql: str, parameter_count: int) -> bytes | None:
        if (kept := self._kept.get(sql)) is None:
            if len(self._kept) == MAX_KEPT:
                self._forget(next(iter(self._kept)))
            kept = self._kept[sql] = _Kept()
        elif kept.uses == MAX_USES:
            self._forget(sql)
            return None
        elif kept.name is None:
            name = b"casino_%d" % next(self._numbers)
            self.send()
            self._checked(self._libpq.prepare(name, _numbered(sql, parameter_count)))
            kept.name = name
        kept.uses += 1
        self._kept.move_to_end(sql)
        return kept.name

    def _forget(self, sql: str) -> None:
        self.send()
        if name := self._kept.pop(sql).name:
            self._checked(self._libpq.close_prepared(name))

    def _checked(self, result: PGresult) -> PGresult:
        if result.status in _SUCCESSES:
            return result
        if self._libpq.status == ConnStatus.BAD:
            raise psycopg.OperationalError(result.get_error_message())
        raise error_from_result(result)


def encoded(parameters: Sequence[object]) -> list[bytes | None]:
    """As text, so that the server picks their types. A dict or a list goes as JSON."""
    values = [
        None if value is None else to_json(value) if isinstance(value, _AS_JSON) else str(value).encode()
        for value in parameters
    ]
    if b"\0" in b"".join(filter(None, values)):
        # libpq would cut the value short.
        raise psycopg.DataError("PostgreSQL text fields cannot contain NUL (0x00) bytes")
    return values


def _numbered(sql: str, parameter_count: int) -> bytes:
    return (sql % tuple(f"${number}" for number in range(1, parameter_count + 1))).encode()
