"""CASINO_RATE_LIMIT, counted in Django's cache. While Redis is down, each process counts in its own memory."""

import functools
import logging
import math
import threading
import time
from contextlib import suppress

from django.conf import settings
from django.core.cache import BaseCache, caches
from redis import RedisError
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from casino.accounts.authentication import caller_of

logger = logging.getLogger(__name__)

# One key speaks for all of an operator's players.
KEY_RATE_FACTOR = 10
RECONNECT_SECONDS = 2.0

_redis_is_down = threading.Lock()


class CallerRateThrottle(BaseThrottle):
    """Limits each player, key or anonymous address.

    It keeps one counter for each. DRF's own throttles keep a list of times, which grows with the rate.
    """

    def allow_request(self, request: Request, view: object) -> bool:
        if settings.CASINO_RATE_LIMIT is None:
            return True
        (allowed, seconds), caller = settings.CASINO_RATE_LIMIT, caller_of(request)
        if caller.actor:
            key, allowed = caller.actor.id, allowed * KEY_RATE_FACTOR
        else:
            key = f"player:{caller.session.player}" if caller.session else f"ip:{self.get_ident(request)}"
        self._wait = count_request(key, allowed, seconds)
        return not self._wait

    def wait(self) -> int:
        return self._wait


def count_request(key: str, allowed: int, seconds: int) -> int:
    """Count a request against a rate. Return the seconds to wait, or 0 if it is allowed."""
    try:
        return _count_in(
            caches["local"] if _redis_is_down.locked() else shared_cache(), key, allowed, seconds
        )
    except RedisError as error:
        if _redis_is_down.acquire(blocking=False):
            logger.warning("Rate limits are counted per process until Redis answers: %s", error)
            threading.Thread(target=_wait_for_redis, name="wait-for-redis", daemon=True).start()
        return _count_in(caches["local"], key, allowed, seconds)


def address_of(request: Request) -> str:
    """Return the client's address, as the trusted proxies report it."""
    return CallerRateThrottle().get_ident(request)


@functools.cache
def shared_cache() -> BaseCache:
    """The default cache, kept for the process. Django would connect again in each async context."""
    return caches["default"]


def _count_in(cache: BaseCache, key: str, allowed: int, seconds: int) -> int:
    """Count a request in a window that opens with the caller's first. Return the seconds to wait, or 0."""
    counter, window_end = f"requests:{key}", f"window:{key}"
    try:
        count = cache.incr(counter)
    except ValueError:
        cache.add(window_end, math.ceil(time.time()) + seconds, seconds)
        count = 1 if cache.add(counter, 1, seconds) else cache.incr(counter)
    if count <= allowed:
        return 0
    if ends_at := cache.get(window_end):
        return min(max(int(ends_at) - int(time.time()), 1), seconds)
    # A counter that expires in the middle of `incr` comes back with no expiry.
    cache.delete(counter)
    return 0


def _wait_for_redis() -> None:
    while True:
        time.sleep(RECONNECT_SECONDS)
        with suppress(RedisError):
            shared_cache().set("reachable", 1, 1)
            return _redis_is_down.release()
