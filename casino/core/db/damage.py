"""Reading rows that may be damaged, so that one of them does not spoil the others."""

import sqlite3
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from django.db import DataError, Error

Key = TypeVar("Key")
Row = TypeVar("Row")


def is_damage(error: Exception) -> bool:
    """Tell an error that a stored value can cause from a failure of the database or the machine."""
    return isinstance(error, DataError) or not isinstance(
        error, Error | sqlite3.Error | OSError | MemoryError
    )


def readable(read: Callable[[Sequence[Key]], Iterable[Row]], keys: Sequence[Key]) -> list[Row]:
    """Return what `read` gives for these keys, leaving out each key whose row is too damaged to read."""
    try:
        return list(read(keys))
    except Exception as error:
        if not is_damage(error):
            raise
    middle = len(keys) // 2
    return readable(read, keys[:middle]) + readable(read, keys[middle:]) if middle else []
