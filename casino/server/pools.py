"""Requests run on separate pools of threads, so that no slow kind can keep a player's command waiting."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar

from django.conf import settings

from casino.core.errors import Unavailable
from casino.server.deadlines import Deadlines

T = TypeVar("T")

_Answer = asyncio.Future[Any]


class Pool:
    """A request is refused if it has not started within `queue_seconds`, or ended within `total_seconds`.

    `ThreadPoolExecutor`, with its locks and its second future, costs each request measurably more.
    """

    def __init__(self, name: str, threads: int, queue_seconds: float, total_seconds: float | None) -> None:
        self._name, self._max_threads = name, threads
        self._threads = self._unfinished = 0
        self._queue: SimpleQueue[_Answer] = SimpleQueue()
        # Whoever takes a function out of here, a thread or the deadline, decides whether it runs.
        self._unstarted: dict[_Answer, Callable[[], object]] = {}
        self._deadlines = [Deadlines(queue_seconds, self._refuse_if_unstarted)]
        if total_seconds is not None:
            # Work that has started cannot be stopped: at worst, nobody waits for it any more.
            self._deadlines.append(Deadlines(total_seconds, _refuse))

    async def run(self, function: Callable[[], T]) -> T:
        if self._threads <= self._unfinished and self._threads < self._max_threads:
            threading.Thread(target=self._work, name=f"{self._name}_{self._threads}", daemon=True).start()
            self._threads += 1
        answer: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._unstarted[answer] = function
        self._unfinished += 1
        self._queue.put(answer)
        for deadlines in self._deadlines:
            deadlines.add(answer)
        try:
            return await answer
        finally:
            self._unstarted.pop(answer, None)
            for deadlines in self._deadlines:
                deadlines.discard(answer)

    def _work(self) -> None:
        while True:
            self._answer(self._queue.get())

    def _answer(self, answer: _Answer) -> None:
        result = error = None
        try:
            if function := self._unstarted.pop(answer, None):
                result = function()
        except BaseException as raised:
            error = raised
        # The loop may have been closed meanwhile.
        with suppress(RuntimeError):
            answer.get_loop().call_soon_threadsafe(self._finish, answer, result, error)

    def _finish(self, answer: _Answer, result: object, error: BaseException | None) -> None:
        self._unfinished -= 1
        if answer.done():
            return
        if error is None:
            answer.set_result(result)
        else:
            answer.set_exception(error)

    def _refuse_if_unstarted(self, answer: _Answer) -> None:
        if self._unstarted.pop(answer, None):
            _refuse(answer)


def _refuse(answer: _Answer) -> None:
    if not answer.done():
        detail = (
            "The server is busy, or its database does not answer. Try again with the same Idempotency-Key."
        )
        answer.set_exception(Unavailable(detail))


class Pools:
    def __init__(self) -> None:
        self._play = Pool("play", settings.CASINO_THREADS, 5, 15)
        self._passwords = Pool("passwords", 2, 20, 30)
        self._analysis = Pool("analysis", 2, 30, None)
        # A download takes as long as it takes.
        self._office = Pool("office", 4, 10, None)
        self._probes = Pool("probes", 1, 3, 3)

    def run(self, path: str, function: Callable[[], T]) -> Awaitable[T]:
        return self._for(path).run(function)

    def _for(self, path: str) -> Pool:
        if path in ("/healthz", "/readyz"):
            return self._probes
        if not path.startswith("/api/v1/") or path.startswith("/api/v1/operator/"):
            return self._office
        if path in ("/api/v1/login", "/api/v1/register"):
            return self._passwords
        is_advice = path.startswith("/api/v1/hands/") and path.endswith("/advice")
        return self._analysis if is_advice or path == "/api/v1/verify" else self._play
