"""Who is calling, and how often they may."""

import math
import threading
import time
from collections import OrderedDict
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from casino.accounts import tokens
from casino.accounts.actors import Actor
from casino.accounts.tokens import Session
from casino.core.errors import RateLimited, Unauthenticated

# One key speaks for all of an operator's players.
KEY_RATE_FACTOR = 10
_MAX_BUCKETS = 100_000


@dataclass(frozen=True)
class Caller:
    """A player, a key, or with neither an anonymous client."""

    session: Session | None = None
    actor: Actor | None = None


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, None]:
        return identify(request._request), None


def identify(request: HttpRequest) -> Caller:
    """Also counts the request against its caller's rate. A bad token counts against its address."""
    header = request.META.get("HTTP_AUTHORIZATION", "")
    scheme, _, secret = header.strip().partition(" ")
    secret = secret.strip() if scheme.lower() == "bearer" else ""
    if secret.startswith(tokens.KEY_PREFIX):
        if key := tokens.find_key(secret):
            limit_rate(key.id, KEY_RATE_FACTOR)
            return Caller(actor=Actor.of(key))
    elif secret and (session := tokens.find_session(secret)):
        limit_rate(session.player)
        return Caller(session=session)
    limit_rate(address_of(request))
    if header:
        raise Unauthenticated("The bearer token is unknown, expired or revoked. Log in again.")
    return Caller()


def address_of(request: HttpRequest) -> str:
    """Anyone can write `X-Forwarded-For`, so only the entries added by our own proxies count."""
    hops = [hop.strip() for hop in request.META.get("HTTP_X_FORWARDED_FOR", "").split(",") if hop.strip()]
    proxies = settings.CASINO_TRUSTED_PROXIES
    return str(hops[-proxies] if 0 < proxies <= len(hops) else request.META.get("REMOTE_ADDR", ""))


_buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()
_buckets_lock = threading.Lock()


def limit_rate(caller: str, factor: int = 1) -> None:
    """A token bucket in each process, so that no request waits for Redis."""
    if settings.CASINO_RATE_LIMIT is None:
        return
    requests, seconds = settings.CASINO_RATE_LIMIT
    size, now = requests * factor, time.monotonic()
    with _buckets_lock:
        left, since = _buckets.pop(caller, (size, now))
        left = min(size, left + (now - since) * size / seconds)
        _buckets[caller] = (left - 1 if left >= 1 else left, now)
        if len(_buckets) > _MAX_BUCKETS:
            _buckets.popitem(last=False)
    if left < 1:
        raise RateLimited("Too many requests. Slow down.", math.ceil((1 - left) * seconds / size))
