"""The ASGI application. Django answers every request on fixed pools of threads, and only streams are async.

Django's own ASGI handler would take a thread and a database connection for each request, and keep them for
as long as a stream stays open.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterable
from contextlib import aclosing, suppress
from functools import partial
from typing import Any

from casino.core import metrics
from casino.core.errors import Refusal
from casino.core.problems import problem
from casino.monitoring.middleware import id_of
from casino.serializers import sse
from casino.server.environ import Message, Receive, Scope, environ_of, read_body
from casino.server.pools import Pools
from casino.streams.feeds import Feeds

logger = logging.getLogger(__name__)

Send = Callable[[Message], Awaitable[None]]
Headers = Iterable[tuple[str, str]]

DRAIN_SECONDS = 8
_SEND_SECONDS = 60


class Gateway:
    def __init__(self, django: Callable[..., Any]) -> None:
        self._django = django
        self._feeds = Feeds()
        self._in_progress = 0
        self._pools = Pools()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        self._in_progress += 1
        try:
            await self._serve(scope, receive, send)
        finally:
            self._in_progress -= 1

    async def drain(self) -> None:
        """End the streams, and let the requests in progress finish."""
        self._feeds.close()
        with suppress(TimeoutError):
            async with asyncio.timeout(DRAIN_SECONDS):
                while self._in_progress:
                    await asyncio.sleep(0.01)

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        environ = environ_of(scope)
        subscriptions: list[sse.Subscription] = environ.setdefault(sse.SUBSCRIPTIONS, [])
        work = partial(self._answer, environ, send, asyncio.get_running_loop())
        try:
            await read_body(environ, receive)
            environ[metrics.ARRIVED_AT] = time.perf_counter()
            answer = await self._pools.run(environ["PATH_INFO"], work)
        except Refusal as refusal:
            answer = _refuse(environ, refusal)
        if answer is None:
            return
        start, content = answer
        await send(start)
        if subscriptions and start["status"] == 200 and scope["method"] == "GET":
            await send(_part(content))
            await self._stream(subscriptions[0], receive, send)
            content = b""
        await send({"type": "http.response.body", "body": content})

    def _answer(
        self, environ: dict[str, Any], send: Send, loop: asyncio.AbstractEventLoop
    ) -> tuple[Message, bytes] | None:
        """The whole answer, or None for a download, which is sent from here."""
        start: Message = {}
        response = self._django(
            environ, lambda status, headers: start.update(_start(int(status[:3]), headers))
        )
        try:
            if not response.streaming:
                return start, response.content

            def forward(message: Message) -> None:
                asyncio.run_coroutine_threadsafe(_sent(send, message), loop).result(_SEND_SECONDS)

            # On this thread, since the response may read from this thread's connection.
            forward(start)
            for chunk in response:
                forward(_part(chunk))
            forward({"type": "http.response.body", "body": b""})
            return None
        finally:
            response.close()

    async def _stream(self, subscription: sse.Subscription, receive: Receive, send: Send) -> None:
        async def relay() -> None:
            async with aclosing(self._feeds.follow(subscription)) as chunks:
                async for chunk in chunks:
                    await send(_part(chunk))

        async def hang_up() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass

        tasks = [asyncio.create_task(relay()), asyncio.create_task(hang_up())]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()


async def _sent(send: Send, message: Message) -> None:
    await send(message)


def _start(status: int, headers: Headers) -> Message:
    encoded = [(name.encode("latin-1"), value.strip().encode("latin-1")) for name, value in headers]
    return {"type": "http.response.start", "status": status, "headers": encoded}


def _part(content: bytes) -> Message:
    return {"type": "http.response.body", "body": content, "more_body": True}


def _refuse(environ: dict[str, Any], refusal: Refusal) -> tuple[Message, bytes]:
    """Without Django, which has no thread to spare."""
    response = problem(refusal)
    response["X-Request-ID"] = id_of(environ)
    if response.status_code == 503:
        logger.warning("%s", refusal.detail)
    metrics.RESPONSES.labels(response.status_code).inc()
    return _start(response.status_code, response.items()), response.content
