"""SQLite with writers served in the order they came. Its own busy wait lets a thread starve."""

import os
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base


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


def _text_unless_damaged(stored: bytes) -> str | bytes:
    """Leave a value that is not UTF-8 as bytes, so that it cannot pass for sound text.

    By default it fails its whole query, and with the error of an outage.
    """
    try:
        return stored.decode()
    except UnicodeDecodeError:
        return stored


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
        driver = super().get_new_connection(conn_params)
        driver.text_factory = _text_unless_damaged
        return driver

    @contextmanager
    def as_reader(self) -> Iterator[None]:
        """Transactions that begin inside this block take no write lock, and do not queue."""
        self.ensure_connection()
        self.transaction_mode = "DEFERRED"
        try:
            yield
        finally:
            self.transaction_mode = "IMMEDIATE"

    def set_autocommit(
        self, autocommit: bool, force_begin_transaction_with_broken_autocommit: bool = False
    ) -> None:
        """Django turns autocommit off to begin a transaction, and on again after it."""
        if autocommit:
            self._end_turn()
        elif self.transaction_mode == "IMMEDIATE":
            _writers.wait_for_turn(self.settings_dict["OPTIONS"]["timeout"])
            self._has_turn = True
        try:
            super().set_autocommit(autocommit, force_begin_transaction_with_broken_autocommit)
        except BaseException:
            self._end_turn()
            raise

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._end_turn()

    def _end_turn(self) -> None:
        if self._has_turn:
            self._has_turn = False
            _writers.end_turn()
