import asyncio
import gc
import logging
import os
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.db import connection
from django.urls import get_resolver

from casino import periodic
from casino.management.base import CasinoCommand, UsageError
from casino.operations import setup
from casino.server import http, jobs


class Command(CasinoCommand):
    help = (
        "Set the database up, then serve the API, the admin and the web client with the clocks running."
        " The first start prints an admin password and an operator key."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (%(default)s)")
        parser.add_argument("--port", type=int, default=8000, help="0 takes any free one (%(default)s)")

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        # Whatever can fail comes before the credentials, which are shown only once.
        _free_address(host, port)
        setup.prepare()
        get_resolver().check()
        # This starts the heartbeat, so it comes after all that is slow.
        from casino.asgi import application

        # Again, since migrations may have taken a while.
        address = _free_address(host, port)
        if credentials := setup.create_first_credentials():
            self._say(str(credentials))
        connection.close()
        # What is loaded stays, and a full collection would stop every request to walk through it.
        gc.freeze()

        def on_ready() -> None:
            if settings.REDIS_URL:
                self._say("REDIS_URL is set: run `celery -A casino worker` and `celery -A casino beat` too.")
            else:
                jobs.run_on_threads(periodic.JOBS)
            url = f"http://{f'[{host}]' if ':' in host else host}:{address[1]}"
            self._say(f"Serving at {url} (API docs: /api/docs, admin: /admin/). Ctrl-C stops it.")

        asyncio.new_event_loop().run_until_complete(http.serve(application, address, on_ready))
        logging.shutdown()
        # Python's own exit would wait for any thread that is stuck on a database that does not answer.
        os._exit(0)

    def _say(self, text: str) -> None:
        self.stdout.write(text)
        self.stdout.flush()


def _free_address(host: str, port: int) -> tuple[str, int]:
    if not 0 <= port <= 65535:
        raise UsageError(f"--port must be from 0 to 65535, not {port}.")
    try:
        return http.free_address(host, port)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or "not a host name"
        raise UsageError(
            f"Cannot listen on {host}:{port}: {cause.partition(' (while')[0]}. Try another --host or --port."
        ) from None
