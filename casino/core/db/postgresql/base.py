import select
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from django.db.backends.postgresql import base, schema

from casino.core.db.postgresql.pipeline import Call
from casino.core.db.postgresql.prepared import Statements, encoded

Rows = list[tuple[Any, ...]]


class SchemaEditor(schema.DatabaseSchemaEditor):
    def _create_like_index_sql(self, model: object, field: object) -> None:
        """Django gives each text key a second index, for LIKE. No query here needs one, and each write would pay."""


class DatabaseWrapper(base.DatabaseWrapper):
    SchemaEditorClass = SchemaEditor

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        self._statements = Statements(connection)
        return connection

    def fetch(self, sql: str, parameters: Sequence[object]) -> Rows:
        """Run one statement and return its rows, if any. Plain SQL in every app comes through here."""
        if self._is_watched():
            with self.cursor() as cursor:
                cursor.execute(sql, self.for_cursor(parameters))
                return cursor.fetchall() if cursor.description else []
        self.close_if_health_check_failed()
        if self.connection is None:
            self.ensure_connection()
        self.validate_no_broken_transaction()
        with self.wrap_database_errors:
            return self._statements.rows_of(self._statements.queue(sql, parameters))

    def fetch_later(
        self, sql: str, parameters: Sequence[object], *, if_empty: type[Exception] | None = None
    ) -> Callable[[], Rows]:
        """In a transaction, save a round trip: send the statement ahead of the next one, or of the commit.

        That is also where its error is raised, or `if_empty`. The function that is returned gives its rows.
        Opening a cursor sends it too, but a cursor that is already open would overtake it.
        """
        if not self.in_atomic_block or self._is_watched():
            rows = self.fetch(sql, parameters)
            if if_empty and not rows:
                raise if_empty
            return rows.copy
        self.validate_no_broken_transaction()
        with self.wrap_database_errors:
            call = self._statements.queue(sql, parameters)
        call.if_empty = if_empty
        return partial(self._rows_of, call)

    def for_cursor(self, parameters: Sequence[object]) -> list[str | None]:
        with self.wrap_database_errors:
            return [None if value is None else value.decode() for value in encoded(parameters)]

    def create_cursor(self, name: Any = None) -> Any:
        self._statements.send()
        return super().create_cursor(name)

    def is_usable(self) -> bool:
        """Skip the round trip before each request: a server that has gone leaves the idle socket readable."""
        if self.connection is None or self.connection.closed:
            return False
        socket = select.poll()
        socket.register(self.connection.fileno(), select.POLLIN)
        return not (socket.poll(0) or self.errors_occurred) or super().is_usable()

    def _is_watched(self) -> bool:
        """Django's query log and wrappers see only what goes through a cursor."""
        return bool(self.execute_wrappers or self.queries_logged)

    def _rows_of(self, call: Call) -> Rows:
        with self.wrap_database_errors:
            return self._statements.rows_of(call)

    def _commit(self) -> None:
        if self.connection is not None:
            with self.wrap_database_errors:
                self._statements.commit()

    def _savepoint_rollback(self, sid: str) -> None:
        # Setting the savepoint sent all that came before it.
        self._statements.drop_queued()
        super()._savepoint_rollback(sid)  # type: ignore[misc]

    def _rollback(self) -> None:
        if self.connection is not None:
            self._statements.drop_queued()
        super()._rollback()  # type: ignore[misc]
