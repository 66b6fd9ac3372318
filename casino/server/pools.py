"""Requests run on separate pools of threads, so that no slow kind can keep a player's command waiting."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from django.conf import settings

from games.engine.errors import Refusal

T = TypeVar("T")


class Pool:
    """A request is refused if it has not started within `queue_seconds`, or ended within `total_seconds`."""

    def __init__(self, name: str, threads: int, queue_seconds: float, total_seconds: float | None) -> None:
        self._threads = ThreadPoolExecutor(threads, name)
        self._queue_seconds, self._total_seconds = queue_seconds, total_seconds

    async def run(self, function: Callable[[], T]) -> T:
        # By hand, since `wrap_future` and `wait` cost each request two more turns of the loop.
        loop, over = asyncio.get_running_loop(), asyncio.Event()
        work = self._threads.submit(function)
        work.add_done_callback(lambda _: loop.is_closed() or loop.call_soon_threadsafe(over.set))
        # Work that has started cannot be cancelled: at worst, nobody waits for it any more.
        timers = [loop.call_later(self._queue_seconds, work.cancel)]
        if self._total_seconds is not None:
            timers.append(loop.call_later(self._total_seconds, over.set))
        try:
            await over.wait()
        finally:
            for timer in timers:
                timer.cancel()
            work.cancel()
        if work.cancelled() or not work.done():
            raise Refusal(
                "unavailable",
                "The server is busy, or its database does not answer. Try again with the same Idempotency-Key.",
            )
        return work.result()


class Pools:
    def __init__(self) -> None:
        self._play = Pool("play", settings.CASINO_THREADS, 5, 15)
        self._passwords = Pool("passwords", 2, 20, 30)
        self._analysis = Pool("analysis", 2, 30, None)
        # A download takes as long as it takes.
        self._office = Pool("office", 4, 10, None)
        self._probes = Pool("probes", 1, 3, 3)

    async def run(self, path: str, function: Callable[[], T]) -> T:
        return await self._for(path).run(function)

    def _for(self, path: str) -> Pool:
        if path in ("/healthz", "/readyz"):
            return self._probes
        if not path.startswith("/api/v1/") or path.startswith("/api/v1/operator/"):
            return self._office
        if path in ("/api/v1/login", "/api/v1/register"):
            return self._passwords
        is_advice = path.startswith("/api/v1/hands/") and path.endswith("/advice")
        return self._analysis if is_advice or path == "/api/v1/verify" else self._play
