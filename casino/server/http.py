"""granian inside this process, so that killing the process leaves nothing behind."""

import asyncio
import resource
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy

from django.conf import settings
from granian.constants import HTTPModes, Interfaces
from granian.http import HTTP1Settings
from granian.log import LogLevels
from granian.server.embed import Server

from casino.server import heartbeat
from casino.server.gateway import Gateway

MAX_CONNECTIONS = 20_000
# A connection is closed if its next request's headers have not arrived by then.
KEEP_ALIVE_SECONDS = 30
_FLUSH_SECONDS = 1


def free_address(host: str, port: int) -> tuple[str, int]:
    """Return the IP address and port to listen on, or raise OSError. granian would share a busy port silently."""
    family, _, _, _, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
    with socket.create_server(address[:2], family=family) as probe:
        return probe.getsockname()[0], probe.getsockname()[1]


async def serve(gateway: Gateway, address: tuple[str, int], on_ready: Callable[[], None]) -> None:
    """Serve until SIGTERM or SIGINT. Then take no new connection, and finish what has begun."""
    _allow_many_connections()
    server = Server(
        gateway,
        *address,
        interface=Interfaces.ASGINL,
        http=HTTPModes.http1,
        http1_settings=HTTP1Settings(header_read_timeout=KEEP_ALIVE_SECONDS * 1000),
        websockets=False,
        backlog=2048,
        backpressure=MAX_CONNECTIONS,
        log_level=LogLevels.error,
        log_dictconfig=deepcopy(settings.LOGGING),
    )
    stopping = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    serving = asyncio.create_task(server.serve())
    serving.add_done_callback(lambda _: stopping.set())
    while not stopping.is_set():
        await asyncio.sleep(0.01)
        with suppress(OSError), socket.create_connection(address, timeout=1):
            break
    if not stopping.is_set():
        on_ready()
    await stopping.wait()
    if serving.done():
        raise RuntimeError("The HTTP server stopped by itself") from serving.exception()
    heartbeat.stop()
    server.stop()  # type: ignore[no-untyped-call]
    await gateway.drain()
    # granian now writes the last answers. It would wait for ever for a peer that sends or reads nothing.
    await asyncio.wait([serving], timeout=_FLUSH_SECONDS)


def _allow_many_connections() -> None:
    """Each stream is an open file, and the usual limit is 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * MAX_CONNECTIONS if hard == resource.RLIM_INFINITY else min(hard, 2 * MAX_CONNECTIONS)
    if 0 < soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
