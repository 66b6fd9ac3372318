"""`casino demo_operator`: an example of an operator's site, with a throwaway casino unless it is given one."""

import os
import re
import signal
import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx

from casino.demo_operator import site
from casino.management.base import CasinoCommand, UsageError


class Command(CasinoCommand):
    help = (
        "Serve an example of an operator's site on loopback, with a wallet, an embedded game and a webhook log."
        " It starts a throwaway casino, unless --casino names one."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8200, help="8200 by default; 0 takes any free one")
        parser.add_argument(
            "--casino",
            metavar="URL",
            help="a play-money casino on this machine, with 127.0.0.1 in its CASINO_OUTBOUND_HOSTS",
        )
        parser.add_argument("--key", help="an operator key of that casino")

    def handle(self, *args: Any, port: int, casino: str | None, key: str | None, **options: Any) -> None:
        if bool(casino) != bool(key):
            raise UsageError("Give both --casino and --key, or neither.")
        # So that the throwaway casino is stopped and removed on a plain `kill` too.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt), ExitStack() as cleanup:
            try:
                server = cleanup.enter_context(site.Site(port))
            except (OSError, OverflowError) as error:
                raise UsageError(f"Cannot listen on port {port}: {error}") from None
            if not (casino and key):
                casino, key = cleanup.enter_context(self._throwaway_casino(server.server_port))
            try:
                server.sign_up(casino.strip().rstrip("/"), key.strip())
            except (site.CasinoRefused, httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
                raise UsageError(f"The casino at {casino} cannot be used: {error}") from None
            cleanup.enter_context(suppress(site.CasinoRefused, httpx.HTTPError))
            cleanup.callback(server.sign_off)
            self.stdout.write(f"The site's source is in {Path(site.__file__).parent}.")
            self.stdout.write(f"Open {server.url} in a browser. Ctrl-C stops it.")
            self.stdout.flush()
            server.serve_forever()

    @contextmanager
    def _throwaway_casino(self, site_port: int) -> Iterator[tuple[str, str]]:
        """Yield the address and the operator key of a new casino, which shares nothing with a configured one."""
        settings = ("CASINO_", "DATABASE_URL", "REDIS_URL")
        environment = {name: value for name, value in os.environ.items() if not name.startswith(settings)}
        environment["CASINO_OUTBOUND_HOSTS"] = f"127.0.0.1:{site_port}"
        command = [sys.executable, "-m", "casino", "serve", "--host", "127.0.0.1", "--port", "0"]
        with (
            TemporaryDirectory(prefix="casino-demo-") as folder,
            subprocess.Popen(
                command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
            ) as child,
        ):
            try:
                printed = ""
                for line in child.stdout or ():
                    printed += line
                    if serving := re.match(r"Serving at (\S+)", line):
                        break
                else:
                    raise UsageError("The casino did not start.")
                password, key = re.findall(r"(?:Admin password|Operator key): +(\S+)", printed)
                self.stdout.write(
                    f"A throwaway casino's admin is at {serving[1]}/admin/ (admin, {password})."
                )
                self.stdout.write(f"Its operator key is {key}.")
                yield serving[1], key
            finally:
                child.terminate()
