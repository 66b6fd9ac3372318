"""Event streams wake on a signal from Redis, and need none."""

import asyncio
from contextlib import aclosing, closing

import pytest
from django.db import connection

from casino.core import caches
from casino.serializers.sse import Subscription
from casino.streams import feeds, wakeups
from games import store
from tests.support.races import at_once
from tests.support.redis import Redis
from tests.support.streams import events_in


@pytest.fixture
def redis(tmp_path, settings, monkeypatch):
    with Redis(tmp_path) as redis:
        settings.REDIS_URL = redis.url
        monkeypatch.setattr(caches, "TIMEOUT_SECONDS", 1)
        settings.CACHES = caches.configure(redis.url)
        monkeypatch.setattr(wakeups, "_publisher", vars(wakeups)["_publisher"].__wrapped__)
        monkeypatch.setattr(wakeups, "_resume_at", 0)
        store.table_changed.connect(wakeups.announce)
        yield redis
        store.table_changed.disconnect(wakeups.announce)


@pytest.fixture
def watch(casino, redis, monkeypatch):
    """Follow a table until its reads have stopped, call `mishap`, and return the event of a player who then sits."""
    reads, read = [], vars(feeds)["_read_news"]

    def counted(versions):
        reads.append(versions)
        # A connection that the poller's thread kept would stop the test database from being dropped.
        with closing(connection):
            return read(versions)

    monkeypatch.setattr(feeds, "_read_news", counted)
    player = casino.player()
    version = player.table()["version"]

    async def scenario(mishap):
        async with aclosing(feeds.Feeds().follow(Subscription("main-floor", version, version))) as chunks:
            first, before = asyncio.ensure_future(anext(chunks)), None
            while before != len(reads) or not redis.call("PUBSUB", "CHANNELS"):
                before = len(reads)
                await asyncio.sleep(6 * feeds.POLL_SECONDS)
            mishap()
            await asyncio.to_thread(at_once, player.sit)
            return next(events_in((await first).splitlines()))["type"]

    return lambda mishap: asyncio.run(asyncio.wait_for(scenario(mishap), 14))


def test_an_idle_stream_reads_nothing_until_it_is_woken(watch, monkeypatch):
    monkeypatch.setattr(feeds, "UNANNOUNCED_SECONDS", 3600)
    assert watch(lambda: None) == "player_sat"


@pytest.mark.parametrize("fault", ["kill", "freeze"])
def test_without_redis_it_polls(watch, redis, monkeypatch, fault):
    monkeypatch.setattr(feeds, "UNANNOUNCED_SECONDS", 3600)
    assert watch(getattr(redis, fault)) == "player_sat"


def test_an_event_whose_signal_is_lost_still_arrives(watch):
    assert watch(lambda: store.table_changed.disconnect(wakeups.announce)) == "player_sat"
