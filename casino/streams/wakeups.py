"""Tells the web processes, through Redis, which table has new events. A lost message only delays a stream."""

import asyncio
import functools
import logging
import time
from collections.abc import Callable
from typing import Any

import redis.asyncio
from django.conf import settings

logger = logging.getLogger(__name__)

CHANNEL = "casino:tables"
RETRY_SECONDS = 1
# After this much silence a listener pings Redis, and after as much again it takes Redis to be down.
SILENCE_SECONDS = 1

# After a failure nothing is sent until this monotonic time, so that a frozen Redis slows few commands.
_resume_at = 0.0


def announce(*, stream_id: str, **_: Any) -> None:
    """Publish a table's stream id. This receives `games.store.table_changed`."""
    global _resume_at
    if time.monotonic() < _resume_at:
        return
    try:
        _publisher().publish(CHANNEL, stream_id)
    except redis.RedisError as error:
        _resume_at = time.monotonic() + RETRY_SECONDS
        logger.warning("Streams are not told of new events until Redis answers: %s", error)


@functools.cache
def _publisher() -> redis.Redis:
    cache: Any = settings.CACHES["default"]
    return redis.Redis.from_url(cache["LOCATION"][0], **cache["OPTIONS"])


async def listen(on_table: Callable[[str], None], on_state: Callable[[bool], None]) -> None:
    """Pass on each announced stream id, for ever. `on_state` is told whether announcements can be heard."""
    cache: Any = settings.CACHES["default"]
    options = cache["OPTIONS"] | dict.fromkeys(("socket_timeout", "socket_connect_timeout"), SILENCE_SECONDS)
    while True:
        try:
            client = redis.asyncio.Redis.from_url(cache["LOCATION"][0], **options)
            async with client, client.pubsub() as channel:
                await channel.subscribe(CHANNEL)
                while message := await _next_message(channel):
                    if message["type"] == "subscribe":
                        on_state(True)
                    elif message["type"] == "message":
                        on_table(message["data"].decode(errors="replace"))
        except redis.RedisError as error:
            logger.warning("Streams poll the database until Redis answers: %s", error)
        finally:
            on_state(False)
        await asyncio.sleep(RETRY_SECONDS)


async def _next_message(channel: Any) -> Any:
    if message := await channel.get_message(timeout=SILENCE_SECONDS):
        return message
    await channel.ping()
    return await channel.get_message(timeout=SILENCE_SECONDS)
