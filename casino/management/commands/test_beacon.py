"""`casino test_beacon`: serve a beacon on loopback, with no database and no settings."""

import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from casino.management.base import CasinoCommand, UsageError
from fairness import test_chain


class Command(CasinoCommand):
    help = "Serve a test beacon on loopback, and write its chain file. Anyone can predict it: it is for play money."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8100, help="8100 by default; 0 takes any free one")
        parser.add_argument(
            "--chain-file",
            type=Path,
            default=Path("test-beacon.json"),
            metavar="FILE",
            help="where to write the chain; test-beacon.json by default",
        )
        parser.add_argument(
            "--period", type=int, default=3, metavar="SECONDS", help="between rounds; 3 by default"
        )

    def handle(self, *args: Any, port: int, chain_file: Path, period: int, **options: Any) -> None:
        if not 1 <= period <= test_chain.MAX_PERIOD:
            raise UsageError(f"--period must be from 1 to {test_chain.MAX_PERIOD} seconds.")
        chain = test_chain.chain(period)
        try:
            relay = test_chain.relay(chain, port)
        except (OSError, OverflowError) as error:
            raise UsageError(f"Cannot listen on port {port}: {error}") from None
        with relay:
            try:
                chain_file.write_text(json.dumps(chain.info(), indent=2) + "\n", encoding="utf-8")
            except OSError as error:
                raise UsageError(f"Cannot write {chain_file}: {error.strerror}.") from None
            self.stdout.write("Serving a test beacon. Start the casino with:")
            self.stdout.write(f"  CASINO_BEACON_URLS=http://127.0.0.1:{relay.server_port}")
            self.stdout.write(f"  CASINO_BEACON_CHAIN={chain_file.resolve()}")
            self.stdout.flush()
            relay.serve_forever()
