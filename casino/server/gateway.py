"""The ASGI application. Django's WSGI handler answers every request on a pool of threads; only streams are async.

Django's own ASGI handler would take a thread and a database connection for each request, and keep them for
as long as a stream stays open.
"""

import asyncio
import logging
import re
import string
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import aclosing, suppress
from io import BytesIO
from typing import Any
from urllib.parse import quote

from casino.core import metrics, waiting
from casino.core.errors import Invalid, Refusal, TooLarge
from casino.core.problems import problem
from casino.monitoring.middleware import request_id_for
from casino.serializers import sse
from casino.server.pools import EXTRA_ENVIRON, REQUEST_CLASSES, Message, Pool, Receive, Scope, Send, header
from casino.server.prefix import without_prefix
from casino.streams.feeds import Feeds
from games.engine.documents import MAX_DOCUMENT_BYTES

logger = logging.getLogger(__name__)

MAX_FORM_BYTES = 1024 * 1024
# How long a client may take to send its body, or to take the next part of a download or a stream.
CLIENT_SECONDS = 30
DRAIN_SECONDS = 8


class Gateway:
    def __init__(self, wsgi: Callable[..., Iterable[bytes]]) -> None:
        self._pools = [(re.compile(kind.pattern), Pool(kind, wsgi)) for kind in REQUEST_CLASSES.values()]
        self._feeds = Feeds()
        self._in_progress = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        scope = without_prefix(scope)
        self._in_progress += 1
        try:
            await self._serve(scope, receive, send)
        except Refusal as refusal:
            await _refuse(scope, refusal, send)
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
        body, length = await _read_body(scope, receive)
        subscriptions: list[sse.Subscription] = []
        answer: list[Message] = []
        suspended: list[tuple[Future[Any], waiting.Steps[Any]]] = []
        extras = {
            waiting.SUSPENDED: suspended,
            "CONTENT_LENGTH": str(length),
            # Or the thread would come back to the event loop for it.
            "wsgi.input": BytesIO(body),
            sse.SUBSCRIPTIONS: subscriptions,
            metrics.ARRIVED_AT: time.perf_counter(),
        }
        scope = {**scope, **_safe_for_wsgi(scope), EXTRA_ENVIRON: extras}

        async def collect(message: Message) -> None:
            answer.append(message)

        request_line = f"{scope['method']} {scope['path']}"
        pool = next(pool for pattern, pool in self._pools if pattern.match(request_line))
        if pool.kind.downloads:
            return await pool(scope, receive, _until_stalled(send))
        await pool(scope, receive, collect)
        while suspended:
            future, extras[waiting.RESUMED] = suspended.pop()
            extras["HTTP_X_REQUEST_ID"] = header(answer[0], b"x-request-id")
            answer.clear()
            await asyncio.wait([asyncio.wrap_future(future)])
            await pool(scope, receive, collect)
        start, content = answer[0], b"".join(part["body"] for part in answer[1:])
        await send(start)
        if subscriptions and start["status"] == 200 and scope["method"] == "GET":
            await send(_part(content))
            await self._stream(subscriptions[0], receive, send)
            content = b""
        await send({"type": "http.response.body", "body": content})

    async def _stream(self, subscription: sse.Subscription, receive: Receive, send: Send) -> None:
        async def relay() -> None:
            with suppress(TimeoutError):
                async with aclosing(self._feeds.follow(subscription)) as chunks:
                    async for chunk in chunks:
                        async with asyncio.timeout(CLIENT_SECONDS):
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


async def _read_body(scope: Scope, receive: Receive) -> tuple[bytes, int]:
    """Read the body before the request takes a thread, so that a slow sender holds none. Returns its length too."""
    declared, is_api = header(scope, b"content-length"), scope["path"].startswith("/api/v1/")
    limit = MAX_DOCUMENT_BYTES if is_api else MAX_FORM_BYTES
    body, length = bytearray(), int(declared) if declared.isdecimal() else 0
    more = bool(declared) or scope["method"] not in ("GET", "HEAD")
    try:
        async with asyncio.timeout(CLIENT_SECONDS):
            while more and length <= limit:
                message = await receive()
                if message["type"] == "http.disconnect":
                    raise Invalid("body", "The body broke off.")
                body += message.get("body", b"")
                length, more = max(length, len(body)), message.get("more_body", False)
    except TimeoutError:
        raise Invalid("body", f"The body did not arrive within {CLIENT_SECONDS} seconds.") from None
    # The API refuses by the length alone, and adds the headers that let a browser read the refusal.
    if length > limit and not is_api:
        raise TooLarge(f"The body is over {limit // 1024} KiB.")
    return bytes(body), length


def _safe_for_wsgi(scope: Scope) -> Scope:
    return {
        # `X_Forwarded_For` would pass a proxy, and then be taken for `X-Forwarded-For`.
        "headers": [(name, value) for name, value in scope["headers"] if b"_" not in name],
        # a2wsgi takes only ASCII here, and curl sends a query as it was typed.
        "query_string": quote(scope["query_string"], safe=string.punctuation).encode(),
    }


def _until_stalled(send: Send) -> Send:
    """Discard the rest of a download once its client has gone or stalled. An error would strand its thread."""
    stalled = False

    async def guarded(message: Message) -> None:
        nonlocal stalled
        try:
            if not stalled:
                async with asyncio.timeout(CLIENT_SECONDS):
                    await send(message)
        except (OSError, RuntimeError):
            stalled = True

    return guarded


def _part(content: bytes) -> Message:
    return {"type": "http.response.body", "body": content, "more_body": True}


async def _refuse(scope: Scope, refusal: Refusal, send: Send) -> None:
    """Answer without Django, which may have no thread to spare."""
    response = problem(refusal)
    response["X-Request-ID"] = request_id_for(header(scope, b"x-request-id"))
    if response.status_code == 503:
        logger.warning("%s", refusal.detail)
    metrics.RESPONSES.labels(response.status_code).inc()
    headers = [(name.lower().encode(), value.encode()) for name, value in response.items()]
    await send({"type": "http.response.start", "status": response.status_code, "headers": headers})
    await send({"type": "http.response.body", "body": response.content})
