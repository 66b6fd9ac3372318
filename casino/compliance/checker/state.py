"""What the checker knows of accounts, seeds, tables and open hands, in memory that does not grow with them."""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import Any, Generic, Protocol, TypeVar

from games.engine import codec

T = TypeVar("T")

# The state is moved out of memory each time that this much input has been read.
BYTES_BETWEEN_SPILLS = 8 * 1024 * 1024
_FILTER_BITS = 8 * 1024 * 1024

# A map's name, a key, and the value as JSON or None if it was removed.
Change = tuple[str, str, str | None]


class Store(Protocol):
    def get(self, name: str, key: str) -> str | None: ...

    def items(self, name: str) -> Iterable[tuple[str, str]]: ...

    def save(self, changes: Iterable[Change]) -> None: ...


class StateMap(Generic[T]):
    """A dictionary over a store. A value that was fetched or put may be changed in place until the next spill."""

    def __init__(self, name: str, value_type: type[T], store: Store) -> None:
        self._name, self._type, self._store = name, value_type, store
        self.in_memory: dict[str, T | None] = {}
        self._as_stored: dict[str, str] = {}

    def get(self, key: str) -> T | None:
        if key in self.in_memory:
            return self.in_memory[key]
        if (text := self._store.get(self._name, key)) is None:
            return None
        self._as_stored[key] = text
        return self.put(key, codec.from_json(self._type, text))

    def put(self, key: str, value: T) -> T:
        self.in_memory[key] = value
        return value

    def pop(self, key: str) -> T | None:
        value = self.get(key)
        if key in self._as_stored:
            self.in_memory[key] = None
        else:
            self.in_memory.pop(key, None)
        return value

    def items(self) -> Iterator[tuple[str, T]]:
        yield from [(key, value) for key, value in self.in_memory.items() if value is not None]
        for key, text in self._store.items(self._name):
            if key not in self.in_memory:
                yield key, codec.from_json(self._type, text)

    def changes(self) -> Iterator[Change]:
        for key, value in self.in_memory.items():
            text = None if value is None else codec.to_json(value)
            if text != self._as_stored.get(key):
                yield self._name, key, text

    def clear_memory(self) -> None:
        self.in_memory, self._as_stored = {}, {}


class State:
    """Named maps in one store. The periodic audit keeps them, so a new field in a value needs a default."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._maps: list[StateMap[Any]] = []
        self._bytes_read = 0

    def map(self, name: str, value_type: type[T]) -> StateMap[T]:
        self._maps.append(StateMap(name, value_type, self._store))
        return self._maps[-1]

    def changes(self) -> Iterator[Change]:
        return (change for each in self._maps for change in each.changes())

    def limit_memory(self, bytes_read: int) -> None:
        """Count input, and spill to the store when that is due. Call it between records."""
        self._bytes_read += bytes_read
        if self._bytes_read >= BYTES_BETWEEN_SPILLS:
            self._bytes_read = 0
            self._store.save(self.changes())
            for each in self._maps:
                each.clear_memory()


class TemporaryStore:
    def __init__(self) -> None:
        # With no name, SQLite makes a private file when it needs one, and deletes it on closing.
        self._file = sqlite3.connect("")
        self._file.execute("PRAGMA journal_mode = OFF")
        self._file.execute("CREATE TABLE state (name, key, value, PRIMARY KEY (name, key))")
        # Most look-ups are for keys that were never saved. A bit for each saved key's hash answers those.
        self._saved = bytearray(_FILTER_BITS // 8)

    def get(self, name: str, key: str) -> str | None:
        bit = hash((name, key)) % _FILTER_BITS
        if not self._saved[bit >> 3] >> (bit & 7) & 1:
            return None
        row = self._file.execute("SELECT value FROM state WHERE name = ? AND key = ?", [name, key]).fetchone()
        return row[0] if row else None

    def items(self, name: str) -> Iterable[tuple[str, str]]:
        return self._file.execute("SELECT key, value FROM state WHERE name = ?", [name])

    def save(self, changes: Iterable[Change]) -> None:
        for name, key, text in changes:
            bit = hash((name, key)) % _FILTER_BITS
            self._saved[bit >> 3] |= 1 << (bit & 7)
            if text is None:
                self._file.execute("DELETE FROM state WHERE name = ? AND key = ?", [name, key])
            else:
                self._file.execute("REPLACE INTO state VALUES (?, ?, ?)", [name, key, text])

    def close(self) -> None:
        self._file.close()
