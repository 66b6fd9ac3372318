"""Each class of request has its own pool of threads, so that a slow class cannot keep another waiting."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterable, MutableMapping
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

from a2wsgi import WSGIMiddleware
from django.conf import settings

from casino.core.errors import Unavailable

Scope = MutableMapping[str, Any]
Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

# Where a request's scope keeps the entries that are added to its WSGI environment.
EXTRA_ENVIRON = "casino.environ"

_BUSY = "The server is busy, or its database does not answer. Try again with the same Idempotency-Key."
_RESOURCE = re.compile(r"/(tables|hands|players)/[^/]+")


def header(scope: Scope, name: bytes) -> str:
    return ",".join(value.decode("latin-1") for each, value in scope["headers"] if each == name)


def _token(scope: Scope) -> str:
    return header(scope, b"authorization")


def _resource(scope: Scope) -> str:
    """The table, hand or player that the path names, and whose lock the request may wait for."""
    match = _RESOURCE.search(scope["path"])
    return match[0] if match else ""


def _address(scope: Scope) -> str:
    hops = [*header(scope, b"x-forwarded-for").split(","), (scope.get("client") or [""])[0]]
    return str(hops[-1 - settings.CASINO_TRUSTED_PROXIES :][0]).strip()


@dataclass(frozen=True)
class RequestClass:
    """The requests whose `METHOD /path` starts with `pattern`.

    One that has no thread after `queue_seconds`, or no answer `answer_seconds` later, gets a 503.
    Requests that have the same value of any function in `group_by` take at most `group_threads` between them.
    A download is sent from its thread as it is read. Any other answer is collected first, and frees its thread.
    """

    pattern: str
    threads: int
    queue_seconds: float = 10
    answer_seconds: float | None = None
    group_by: tuple[Callable[[Scope], str], ...] = ()
    group_threads: int = 1
    downloads: bool = False


# The first that matches takes the request.
REQUEST_CLASSES = {
    "probes": RequestClass(r"\w+ /(healthz|readyz)$", 1, 1.5, 1.5),
    "metrics": RequestClass(r"\w+ /metrics$", 1, 5, 5),
    # Only these are too large for a socket's buffer. Their threads hold no database connection.
    "large files": RequestClass(r"\w+ /static/drf_spectacular_sidecar/", 128, downloads=True),
    "static files": RequestClass(r"\w+ /static/", 2),
    "exports": RequestClass(
        r"GET (/api/v1/operator/(exports/|.*/personal-data)|/admin/(.*/download|players/.*/data|players/.*/json)/)",
        4,
        group_by=(_token,),
        group_threads=3,
        downloads=True,
    ),
    "passwords": RequestClass(
        r"POST /(api/v1/(login|register|password.*)|admin/login/)$", 3, 20, 10, (_address,), group_threads=2
    ),
    "analysis": RequestClass(r"\w+ /api/v1/(hands/[^/]+/advice|verify)$", 2, 30),
    "operator reads": RequestClass(r"(GET|HEAD) /api/v1/operator/", 3, group_by=(_resource,)),
    "operator commands": RequestClass(r"\w+ /api/v1/operator/", 3, 10, 20, (_resource,)),
    "player reads": RequestClass(r"(GET|HEAD) /api/v1/", settings.CASINO_THREADS, 5, 10, (_token, _resource)),
    "player commands": RequestClass(r"\w+ /api/v1/", settings.CASINO_THREADS, 5, 10, (_token, _resource)),
    "pages": RequestClass(r"", 3),
}


class Pool:
    """An ASGI application that runs a WSGI one on a class's threads. It raises `Unavailable` on a timeout."""

    def __init__(self, kind: RequestClass, wsgi: Callable[..., Iterable[bytes]]) -> None:
        def with_extras(environ: Any, start_response: Any) -> Iterable[bytes]:
            return wsgi(environ | environ["asgi.scope"].get(EXTRA_ENVIRON, {}), start_response)

        self.kind = kind
        # Without a bound on the queue, a thread whose request has timed out can still finish.
        self._bridge: Any = WSGIMiddleware(
            with_extras, kind.threads, send_queue_size=2 if kind.downloads else 0
        )
        self._threads = asyncio.Semaphore(kind.threads)
        self._groups: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        groups = [
            self._groups.setdefault(f"{key.__name__} {value}", asyncio.Semaphore(self.kind.group_threads))
            for key in self.kind.group_by
            if (value := key(scope))
        ]
        try:
            async with AsyncExitStack() as held:
                async with asyncio.timeout(self.kind.queue_seconds):
                    for semaphore in (*groups, self._threads):
                        await held.enter_async_context(semaphore)
                # Work that has started cannot be stopped: at worst, nobody waits for it any more.
                async with asyncio.timeout(self.kind.answer_seconds):
                    await self._bridge(scope, receive, send)
        except TimeoutError:
            raise Unavailable(_BUSY) from None
