"""One poller in each process reads the watched tables, and encodes each new event once for all its readers.

While it hears Redis, it reads a table when that is announced, when its clock is missed, and once a second in
case an announcement was lost. Otherwise it reads every table at every poll.
"""

import asyncio
import time
from collections import deque
from collections.abc import AsyncGenerator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any, TypeVar

from django.conf import settings

from casino.core import logs, metrics
from casino.serializers import sse
from casino.streams import wakeups
from games import clock, queries, store, timekeeping
from games.models import Event
from games.projections import table_stream

T = TypeVar("T")

# The least time between two reads, so that a busy casino reads its events in batches.
POLL_SECONDS = 0.05
UNANNOUNCED_SECONDS = 1
KEEP_ALIVE_SECONDS = 15
# A table's latest events are kept encoded. A reader who is further behind gets pages from the database.
KEPT_EVENTS = 200
# The tick gets this long to apply a clock before the poller does.
_GRACE_SECONDS = 0.15
_TABLES_PER_QUERY = 100


class Feed:
    """`recent` holds the frames of the events that end at `version`. `read_at` is a monotonic time."""

    def __init__(self, version: int) -> None:
        self.version = version
        self.recent: deque[bytes] = deque(maxlen=KEPT_EVENTS)
        self.readers = 0
        self.read_at = 0.0
        self.changed = asyncio.Event()

    def wake_readers(self) -> None:
        self.changed.set()
        self.changed = asyncio.Event()


class Feeds:
    """It lives on the event loop, and asks the database on three threads, however many readers there are."""

    def __init__(self) -> None:
        self._feeds: dict[str, Feed] = {}
        self._closed = False
        self._hears_redis = False
        self._woken = asyncio.Event()
        self._poller: asyncio.Task[None] | None = None
        self._advancing: asyncio.Future[None] | None = None
        # Apart, so that neither a reader's backlog nor a wait for a lock delays new events.
        self._polls, self._backlogs, self._clocks = (
            ThreadPoolExecutor(1, name) for name in ("poller", "backlog", "watched-clocks")
        )

    async def follow(self, subscription: sse.Subscription) -> AsyncGenerator[bytes, None]:
        """Nothing is queued for a reader: it has a position, and takes what follows when it is ready."""
        position = subscription.after
        with self._watching(subscription) as feed:
            while not self._closed:
                behind = feed.version - position
                if behind <= 0:
                    try:
                        async with asyncio.timeout(KEEP_ALIVE_SECONDS):
                            await feed.changed.wait()
                    except TimeoutError:
                        yield sse.KEEP_ALIVE
                    continue
                if behind <= len(feed.recent):
                    frames = list(islice(feed.recent, len(feed.recent) - behind, None))
                elif not (frames := await _ask(self._backlogs, _page, subscription.slug, position) or []):
                    # The database is away. The client will reconnect, and be told so.
                    return
                position += len(frames)
                yield b"".join(frames)

    def close(self) -> None:
        """End every stream."""
        self._closed = True
        for feed in self._feeds.values():
            feed.wake_readers()

    @contextmanager
    def _watching(self, subscription: sse.Subscription) -> Iterator[Feed]:
        stream = table_stream(subscription.slug)
        feed = self._feeds.setdefault(stream, Feed(subscription.version))
        feed.readers += 1
        self._woken.set()
        if self._poller is None or self._poller.done():
            self._poller = asyncio.create_task(self._poll())
        try:
            with metrics.OPEN_STREAMS.track_inprogress():
                yield feed
        finally:
            feed.readers -= 1
            if not feed.readers:
                del self._feeds[stream]

    async def _poll(self) -> None:
        listener = None
        if settings.REDIS_URL:
            listener = asyncio.create_task(wakeups.listen(self._announced, self._note_redis))
        while self._feeds and not self._closed:
            self._woken.clear()
            now = time.monotonic()
            if due := {stream: feed for stream, feed in self._feeds.items() if feed.read_at <= now}:
                await self._read(due)
                await asyncio.sleep(POLL_SECONDS)
            else:
                with suppress(TimeoutError):
                    async with asyncio.timeout(min(feed.read_at for feed in self._feeds.values()) - now):
                        await self._woken.wait()
        if listener:
            listener.cancel()

    async def _read(self, feeds: dict[str, Feed]) -> None:
        started = time.monotonic()
        # Before the read, so that an announcement that comes during it brings another.
        for feed in feeds.values():
            feed.read_at = started + UNANNOUNCED_SECONDS if self._hears_redis else 0
        versions = {stream: feed.version for stream, feed in feeds.items()}
        news, missed_in = await _ask(self._polls, _read_news, versions) or ({}, {})
        for stream, frames in news.items():
            feeds[stream].recent.extend(frames)
            feeds[stream].version += len(frames)
            feeds[stream].wake_readers()
            if len(frames) == KEPT_EVENTS:
                feeds[stream].read_at = 0
        for stream, seconds in missed_in.items():
            feeds[stream].read_at = min(feeds[stream].read_at, started + seconds)
        overdue = [stream for stream, seconds in missed_in.items() if seconds < 0]
        if overdue and (self._advancing is None or self._advancing.done()):
            self._advancing = asyncio.create_task(_ask(self._clocks, clock.advance_each, overdue))

    def _announced(self, stream: str) -> None:
        if feed := self._feeds.get(stream):
            feed.read_at = 0
            self._woken.set()

    def _note_redis(self, heard: bool) -> None:
        self._hears_redis = heard
        for stream in self._feeds:
            self._announced(stream)


async def _ask(thread: ThreadPoolExecutor, function: Callable[..., T], *arguments: Any) -> T | None:
    """Call the function on this thread. Returns its result, or None if it failed."""
    results: list[T] = []
    await asyncio.get_running_loop().run_in_executor(
        thread, logs.attempt, "Following the watched tables", lambda: results.append(function(*arguments))
    )
    return results[0] if results else None


def _page(slug: str, after: int) -> list[bytes]:
    return sse.frames(queries.table_events(slug, after=after, count=KEPT_EVENTS))


def _read_news(versions: dict[str, int]) -> tuple[dict[str, list[bytes]], dict[str, float]]:
    """Return, by stream, the frames that follow these versions, and the seconds until a clock counts as missed."""
    now = timekeeping.roughly_now()
    heads = store.read_heads(list(versions))
    missed_in = {stream: (due - now).total_seconds() + _GRACE_SECONDS for stream, _, due in heads if due}
    ranges = [
        (stream, versions[stream], min(version, versions[stream] + KEPT_EVENTS))
        for stream, version, _ in heads
        if version > versions[stream]
    ]
    news: dict[str, list[bytes]] = {}
    for start in range(0, len(ranges), _TABLES_PER_QUERY):
        events = _events_in(ranges[start : start + _TABLES_PER_QUERY])
        for event, frame in zip(events, sse.frames(events), strict=True):
            news.setdefault(event.stream, []).append(frame)
    return news, missed_in


def _events_in(ranges: list[tuple[str, int, int]]) -> list[Event]:
    # Not `*`, with which a prepared statement would fail once a migration adds a column.
    columns = ", ".join(f'"{field.column}"' for field in Event._meta.concrete_fields)
    one_range = f"SELECT {columns} FROM games_event WHERE stream = %s AND number > %s AND number <= %s"
    statement = " UNION ALL ".join([one_range] * len(ranges)) + " ORDER BY number"
    return list(Event.objects.raw(statement, [value for each in ranges for value in each]))
