"""An ASGI request, as WSGI describes it."""

import asyncio
import io
import sys
from collections.abc import Awaitable, Callable
from typing import Any

from casino.core.errors import Invalid, TooLarge
from casino.server.deadlines import Deadlines
from games.engine.documents import MAX_DOCUMENT_BYTES

Scope = dict[str, Any]
Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]

MAX_FORM_BYTES = 1024 * 1024
BODY_SECONDS = 30

_unread_bodies: Deadlines[asyncio.Timeout] = Deadlines(BODY_SECONDS, lambda timeout: timeout.reschedule(0))


def environ_of(scope: Scope) -> dict[str, Any]:
    host, port = scope["server"]
    environ = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "REMOTE_ADDR": scope["client"][0],
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.errors": sys.stderr,
        "wsgi.input": io.BytesIO(),
    }
    for raw_name, raw_value in scope["headers"]:
        # `X_Forwarded_For` would pass a proxy, and then be taken for `X-Forwarded-For`.
        if b"_" in raw_name:
            continue
        name, value = raw_name.decode("latin-1").upper().replace("-", "_"), raw_value.decode("latin-1")
        key = name if name in ("CONTENT_LENGTH", "CONTENT_TYPE") else f"HTTP_{name}"
        separator = "; " if name == "COOKIE" else ","
        environ[key] = environ[key] + separator + value if key in environ else value
    return environ


async def read_body(environ: dict[str, Any], receive: Receive) -> None:
    """Take in the body before a thread is given the request, so that a slow sender holds none."""
    declared = environ.get("CONTENT_LENGTH", "")
    if not declared and environ["REQUEST_METHOD"] in ("GET", "HEAD"):
        return
    is_api = environ["PATH_INFO"].startswith("/api/v1/")
    limit = MAX_DOCUMENT_BYTES if is_api else MAX_FORM_BYTES
    length = int(declared) if declared.isdecimal() else 0
    if length <= limit:
        body = await _receive_up_to(limit, receive)
        length = max(length, len(body))
        environ["wsgi.input"] = io.BytesIO(body)
    environ["CONTENT_LENGTH"] = str(length)
    # The API refuses by the length alone, and adds the headers that let a browser read the refusal.
    if length > limit and not is_api:
        raise TooLarge(f"The body is over {limit // 1024} KiB.")


async def _receive_up_to(limit: int, receive: Receive) -> bytearray:
    body, more, timeout = bytearray(), True, asyncio.timeout(None)
    try:
        async with timeout:
            _unread_bodies.add(timeout)
            while more and len(body) <= limit:
                message = await receive()
                if message["type"] == "http.disconnect":
                    raise Invalid("body", "The body broke off.")
                body += message.get("body", b"")
                more = message.get("more_body", False)
    except TimeoutError:
        raise Invalid("body", f"The body did not arrive within {BODY_SECONDS} seconds.") from None
    finally:
        _unread_bodies.discard(timeout)
    return body
