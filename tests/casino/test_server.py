"""The parts of the server that need no process of their own."""

import asyncio
import threading
import time

import pytest

from casino.core.errors import Refusal
from casino.server import environ
from casino.server.deadlines import Deadlines
from casino.server.pools import Pool
from tests.support.rounds import seated
from tests.support.streams import events_in

EVENTS = "/tables/main-floor/events"
STREAM = {"Accept": "text/event-stream"}


def test_under_wsgi_a_stream_sends_what_is_waiting_and_ends(casino):
    seated(casino, "main-floor", 3)
    response = casino.public.send("GET", EVENTS, headers=STREAM | {"Last-Event-ID": "2"})
    assert response.text.startswith("retry: ")
    events = list(events_in(response.content.splitlines()))
    assert len(events) == 2
    assert events == casino.public.all(f"{EVENTS}?after=2")


@pytest.mark.parametrize("value", ["-1", "1.5", "x", "9" * 19])
def test_a_bad_last_event_id_is_refused(casino, value):
    assert casino.public.refused("GET", EVENTS, headers=STREAM | {"Last-Event-ID": value}) == (400, "invalid")


def test_a_table_that_does_not_exist_has_no_stream(casino):
    assert casino.public.refused("GET", "/tables/nowhere/events", headers=STREAM) == (404, "not_found")


def test_a_request_that_finds_no_thread_is_refused_and_never_runs():
    release, ran = threading.Event(), []

    async def scenario():
        pool = Pool("test", threads=1, queue_seconds=0.5, total_seconds=None)
        first = asyncio.create_task(pool.run(release.wait))
        await asyncio.sleep(0)
        with pytest.raises(Refusal, match="busy"):
            await pool.run(lambda: ran.append("second"))
        release.set()
        return await first, await pool.run(lambda: list(ran))

    try:
        assert asyncio.run(scenario()) == (True, [])
    finally:
        release.set()


def test_a_request_that_hangs_is_answered():
    release = threading.Event()
    try:
        with pytest.raises(Refusal, match="same Idempotency-Key"):
            asyncio.run(Pool("test", threads=1, queue_seconds=60, total_seconds=0.05).run(release.wait))
    finally:
        release.set()


def test_a_request_that_has_started_outlasts_the_limit_on_queueing():
    pool = Pool("test", threads=1, queue_seconds=0.2, total_seconds=60)
    assert asyncio.run(pool.run(lambda: time.sleep(0.4) or "done")) == "done"


def test_an_error_reaches_its_caller_and_the_thread_serves_the_next():
    async def scenario():
        pool = Pool("test", threads=1, queue_seconds=60, total_seconds=60)
        with pytest.raises(ZeroDivisionError):
            await pool.run(lambda: 1 / 0)
        return await pool.run(lambda: "next")

    assert asyncio.run(scenario()) == "next"


def test_a_thread_and_so_a_connection_is_added_only_when_all_are_busy():
    together = threading.Barrier(3, timeout=30)

    async def scenario():
        pool = Pool("test", threads=3, queue_seconds=60, total_seconds=60)
        in_turn = {await pool.run(threading.get_ident) for _ in range(5)}
        at_once = await asyncio.gather(
            *(pool.run(lambda: (together.wait(), threading.get_ident())[1]) for _ in range(6))
        )
        return len(in_turn), len(set(at_once))

    assert asyncio.run(scenario()) == (1, 3)


def test_each_wait_expires_in_its_turn_and_never_early_unless_it_has_ended():
    async def scenario():
        loop, expired, began = asyncio.get_running_loop(), asyncio.Queue(), {}
        deadlines = Deadlines(
            0.05, lambda name: expired.put_nowait((name, loop.time() - began[name] >= 0.05))
        )

        def add(name):
            began[name] = loop.time()
            deadlines.add(name)

        add("ended"), add("first"), deadlines.discard("ended")
        await asyncio.sleep(0.02)
        add("second")
        async with asyncio.timeout(30):
            seen = [await expired.get(), await expired.get()]
            add("after a lull")
            return [*seen, await expired.get()]

    assert asyncio.run(scenario()) == [("first", True), ("second", True), ("after a lull", True)]


def test_a_body_that_never_arrives_is_refused(monkeypatch):
    monkeypatch.setattr(environ._unread_bodies, "_seconds", 0.05)
    request = {"REQUEST_METHOD": "POST", "PATH_INFO": "/api/v1/hands", "CONTENT_LENGTH": "2"}
    with pytest.raises(Refusal, match="did not arrive"):
        asyncio.run(asyncio.wait_for(environ.read_body(request, asyncio.Event().wait), 30))
