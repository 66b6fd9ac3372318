"""SQLite with writers served in the order they came. Its own busy wait lets a thread starve."""

import os
import threading
from collections import deque
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base
from pydantic_core import to_json


class WriterQueue:
    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._turns: deque[threading.Event] = deque()

    def wait_for_turn(self, timeout: float) -> None:
        turn = threading.Event()
        with self._guard:
            self._turns.append(turn)
            if len(self._turns) == 1:
                return
        turn.wait(timeout)
        with self._guard:
            if not turn.is_set():
                self._turns.remove(turn)
                raise OperationalError("database is locked")

    def end_turn(self) -> None:
        with self._guard:
            self._turns.popleft()
            if self._turns:
                self._turns[0].set()


_writers = WriterQueue()


class DatabaseWrapper(base.DatabaseWrapper):
    transaction_mode: str | None
    _has_turn = False

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        path = Path(conn_params["database"])
        try:
            if not path.exists():
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))
        except OSError as error:
            raise OperationalError(f"cannot create {path}: {error.strerror}") from None
        return super().get_new_connection(conn_params)

    def fetch(self, sql: str, parameters: Sequence[Any]) -> list[tuple[Any, ...]]:
        """Run one statement and return its rows, if any. Plain SQL in every app comes through here."""
        with self.cursor() as cursor:
            cursor.execute(sql, self.for_cursor(parameters))
            return list(cursor.fetchall())

    def fetch_later(
        self, sql: str, parameters: Sequence[object], *, if_empty: type[Exception] | None = None
    ) -> Callable[[], list[tuple[Any, ...]]]:
        """There is no round trip to save, so it runs now."""
        rows = self.fetch(sql, parameters)
        if if_empty and not rows:
            raise if_empty
        return rows.copy

    def for_cursor(self, parameters: Sequence[object]) -> list[Any]:
        return [_stored(value) for value in parameters]

    def _start_transaction_under_autocommit(self) -> None:
        if self.transaction_mode == "IMMEDIATE":
            _writers.wait_for_turn(self.settings_dict["OPTIONS"]["timeout"])
            self._has_turn = True
        try:
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            self._end_turn()
            raise

    def _commit(self) -> None:
        # After a failed commit Django rolls back, which ends the turn.
        super()._commit()  # type: ignore[misc]
        self._end_turn()

    def _rollback(self) -> None:
        try:
            super()._rollback()  # type: ignore[misc]
        finally:
            self._end_turn()

    def _close(self) -> None:
        try:
            super()._close()  # type: ignore[misc]
        finally:
            self._end_turn()

    def _end_turn(self) -> None:
        if self._has_turn:
            self._has_turn = False
            _writers.end_turn()


def _stored(value: object) -> object:
    if isinstance(value, datetime):
        return str(value.astimezone(UTC).replace(tzinfo=None))
    return to_json(value).decode() if isinstance(value, dict | list) else value
