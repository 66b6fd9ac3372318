"""One poller in each process reads the watched tables, and encodes each new event once for all its readers."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from itertools import islice
from typing import Any, TypeVar

from casino.core import logs, metrics
from casino.serializers import sse
from games import clock, queries, timekeeping
from games.models import Event, StreamHead
from games.projections import table_stream

T = TypeVar("T")

POLL_SECONDS = 0.05
KEEP_ALIVE_SECONDS = 15
# A table's latest events are kept encoded. A reader who is further behind gets pages from the database.
KEPT_EVENTS = 200
# The tick gets this long to apply a clock before the poller does.
_GRACE = timedelta(seconds=0.15)
_TABLES_PER_QUERY = 100


class Feed:
    """`recent` holds the frames of the events that end at `version`."""

    def __init__(self, version: int) -> None:
        self.version = version
        self.recent: deque[bytes] = deque(maxlen=KEPT_EVENTS)
        self.readers = 0
        self.changed = asyncio.Event()

    def wake_readers(self) -> None:
        self.changed.set()
        self.changed = asyncio.Event()


class Feeds:
    """It lives on the event loop, and asks the database on three threads, however many readers there are."""

    def __init__(self) -> None:
        self._feeds: dict[str, Feed] = {}
        self._closed = False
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
        while self._feeds and not self._closed:
            feeds = dict(self._feeds)
            versions = {stream: feed.version for stream, feed in feeds.items()}
            news, overdue = await _ask(self._polls, _read_news, versions) or ({}, [])
            for stream, frames in news.items():
                feeds[stream].recent.extend(frames)
                feeds[stream].version += len(frames)
                feeds[stream].wake_readers()
            if overdue and (self._advancing is None or self._advancing.done()):
                self._advancing = asyncio.create_task(_ask(self._clocks, clock.advance_each, overdue))
            await asyncio.sleep(POLL_SECONDS)


async def _ask(thread: ThreadPoolExecutor, function: Callable[..., T], *arguments: Any) -> T | None:
    """Call the function on this thread. Returns its result, or None if it failed."""
    results: list[T] = []
    await asyncio.get_running_loop().run_in_executor(
        thread, logs.attempt, "Following the watched tables", lambda: results.append(function(*arguments))
    )
    return results[0] if results else None


def _page(slug: str, after: int) -> list[bytes]:
    return sse.frames(queries.table_events(slug, after=after, count=KEPT_EVENTS))


def _read_news(versions: dict[str, int]) -> tuple[dict[str, list[bytes]], list[str]]:
    """The frames that follow these versions, by stream, and the streams whose clocks were missed."""
    missed_before = timekeeping.now() - _GRACE
    heads = StreamHead.objects.filter(id__in=versions).values_list("id", "version", "deadline")
    overdue = [stream for stream, _, due in heads if due and due < missed_before]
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
    return news, overdue


def _events_in(ranges: list[tuple[str, int, int]]) -> list[Event]:
    one_range = "SELECT * FROM games_event WHERE stream = %s AND number > %s AND number <= %s"
    statement = " UNION ALL ".join([one_range] * len(ranges)) + " ORDER BY number"
    return list(Event.objects.raw(statement, [value for each in ranges for value in each]))
