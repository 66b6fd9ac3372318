"""POSTs to other hosts. They go only where CASINO_OUTBOUND_HOSTS allows, and are bounded in time and size."""

import asyncio
import logging
import os
import threading
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from http.cookiejar import CookieJar, DefaultCookiePolicy

import httpx
from django.conf import settings

from casino.core.errors import Invalid

MAX_URL_LENGTH = 1000
MAX_ANSWER_BYTES = 64 * 1024

# It would log each address, whose query may hold a secret.
logging.getLogger("httpx").setLevel(logging.WARNING)

_LOOK_UPS_AT_ONCE = 256


@dataclass(frozen=True)
class Answer:
    """What came back. If no whole answer did, `status` is None and `failure` says why."""

    status: int | None
    body: bytes = b""
    failure: str = ""


def check_url(field: str, url: str) -> None:
    """Refuse an address that may not be called."""
    malformed = Invalid(
        field, "Give an http:// or https:// address, without a user name, a fragment or spaces."
    )
    try:
        parsed = httpx.URL(url)
    except (httpx.InvalidURL, UnicodeError):
        raise malformed from None
    plain = len(url) <= MAX_URL_LENGTH and url.isprintable() and not set(url) & set(" #\\")
    port = parsed.port if parsed.port is not None else {"http": 80, "https": 443}.get(parsed.scheme, 0)
    if (
        not (plain and parsed.scheme in ("http", "https") and parsed.raw_host and 0 < port < 2**16)
        or parsed.userinfo
    ):
        raise malformed
    ascii_host = parsed.raw_host.decode()
    names = {ascii_host, f"[{ascii_host}]"}
    if not {*names, *(f"{name}:{port}" for name in names)} & {
        *map(str.lower, settings.CASINO_OUTBOUND_HOSTS)
    }:
        raise Invalid(field, f"The host {ascii_host} is not in CASINO_OUTBOUND_HOSTS.")


def post(url: str, body: bytes, headers: Mapping[str, str], *, seconds: float) -> Future[Answer]:
    """Start a POST of JSON, which ends within `seconds` and never raises. Any number can be in flight at once."""
    loop, client = _sender(os.getpid())
    return asyncio.run_coroutine_threadsafe(_post(client, url, body, headers, seconds), loop)


async def _post(
    client: httpx.AsyncClient, url: str, body: bytes, headers: Mapping[str, str], seconds: float
) -> Answer:
    try:
        # Again, since the setting may have changed since the address was saved.
        check_url("url", url)
        # httpx's own timeouts start afresh with each byte.
        async with (
            asyncio.timeout(seconds),
            client.stream("POST", url, content=body, headers=headers) as response,
        ):
            content = b""
            async for part in response.aiter_raw():
                content += part
                if len(content) > MAX_ANSWER_BYTES:
                    break
            return Answer(response.status_code, content[:MAX_ANSWER_BYTES])
    except TimeoutError:
        return Answer(None, failure=f"No answer within {seconds:g} seconds.")
    # httpx reads a redirect's address even though it does not follow it, and lets some TLS errors through.
    except (Invalid, httpx.HTTPError, httpx.InvalidURL, UnicodeError, OSError) as error:
        return Answer(None, failure=str(error) or type(error).__name__)


@cache
def _sender(process: int) -> tuple[asyncio.AbstractEventLoop, httpx.AsyncClient]:
    """Start this process's event loop. A forked worker does not inherit its parent's thread."""
    loop = asyncio.new_event_loop()
    # Names are looked up on these. With the default few, one slow name server would hold up every other host.
    loop.set_default_executor(ThreadPoolExecutor(_LOOK_UPS_AT_ONCE, "outbound-look-up"))
    threading.Thread(target=loop.run_forever, name="outbound", daemon=True).start()
    return loop, httpx.AsyncClient(
        # Asking for no compression keeps the bound on an answer's size true.
        headers={"Content-Type": "application/json", "Accept-Encoding": "identity", "User-Agent": "casino"},
        cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
        limits=httpx.Limits(max_connections=None, max_keepalive_connections=64),
        timeout=None,
        trust_env=False,
    )
