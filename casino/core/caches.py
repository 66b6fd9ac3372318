"""Django's CACHES setting: Redis where there is one, and each process's memory otherwise."""

from typing import Any
from urllib.parse import parse_qsl, urlsplit

# The most that a request waits for a Redis that has stopped answering.
TIMEOUT_SECONDS = 0.1


def configure(redis_url: str) -> dict[str, Any]:
    """`redis_url` is in Celery's form, whose query options redis-py does not all know."""
    local = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 200_000}}
    if not redis_url:
        return {"default": local, "local": local}
    query = dict(parse_qsl(urlsplit(redis_url).query))
    options: dict[str, Any] = {"socket_timeout": TIMEOUT_SECONDS, "socket_connect_timeout": TIMEOUT_SECONDS}
    if redis_url.startswith("redis+socket://"):
        options["db"] = query.get("virtual_host", 0)
    if redis_url.startswith("rediss://"):
        options |= {name: query.get(name) for name in ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")}
        options |= {"ssl_cert_reqs": "required", "ssl_check_hostname": True}
    redis = {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": [redis_url.partition("?")[0].replace("redis+socket://", "unix://")],
        "KEY_PREFIX": "casino",
        "OPTIONS": options,
    }
    return {"default": redis, "local": local}
