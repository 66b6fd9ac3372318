"""One timer for many waits of the same length. It spares each request three timers of its own."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)


class Deadlines(Generic[K]):
    """Calls `expire` with whatever has been here for `seconds`. Use it only on the event loop's thread."""

    def __init__(self, seconds: float, expire: Callable[[K], object]) -> None:
        self._seconds, self._expire = seconds, expire
        self._due: OrderedDict[K, float] = OrderedDict()
        self._timed_by: asyncio.AbstractEventLoop | None = None

    def add(self, waiter: K) -> None:
        loop = asyncio.get_running_loop()
        self._due[waiter] = loop.time() + self._seconds
        if self._timed_by is not loop:
            self._set_timer(loop)

    def discard(self, waiter: K) -> None:
        self._due.pop(waiter, None)

    def _set_timer(self, loop: asyncio.AbstractEventLoop) -> None:
        self._timed_by = loop if self._due else None
        if self._due:
            loop.call_at(next(iter(self._due.values())), self._expire_overdue, loop)

    def _expire_overdue(self, loop: asyncio.AbstractEventLoop) -> None:
        try:
            while self._due and next(iter(self._due.values())) <= loop.time():
                self._expire(self._due.popitem(last=False)[0])
        finally:
            self._set_timer(loop)
