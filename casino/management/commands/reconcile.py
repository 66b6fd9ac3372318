"""`casino reconcile`: compare a period's transactions with the operator's own list."""

from argparse import ArgumentParser
from typing import Any

from casino.accounts.actors import CONSOLE
from casino.core.files import read_text
from casino.core.money import format_money
from casino.core.periods import find_zone, parse_period
from casino.integrations.wallets.reconciliation import COLUMNS, MAX_FILE_BYTES
from casino.management.base import CasinoCommand, CheckFailed
from casino.operations import setup, wallets


class Command(CasinoCommand):
    help = "List what a brand's own wallet has not accepted yet, and how the operator's CSV differs from our records."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("brand", metavar="BRAND", help="the brand's slug")
        parser.add_argument("file", nargs="?", metavar="CSV", help=f"with the columns {', '.join(COLUMNS)}")
        parser.add_argument("--since", metavar="T", help="a day (2026-12-31) or an RFC 3339 time")
        parser.add_argument("--until", metavar="T", help="up to but not including this day or time")
        parser.add_argument(
            "--time-zone", metavar="ZONE", help="where days start; by default CASINO_TIME_ZONE"
        )

    def handle(self, *args: Any, brand: str, file: str | None, **options: Any) -> None:
        setup.require_prepared()
        text = read_text(file, max_bytes=MAX_FILE_BYTES) if file else None
        period = parse_period(options["since"], options["until"], find_zone(options["time_zone"]))
        found = wallets.reconcile(CONSOLE, brand, period, text)
        self.stdout.write(f"The period has {found.transactions:,} transactions.")
        for row in found.undelivered:
            amount = f"{format_money(row['amount'], row['currency'])} {row['currency']}"
            self.stdout.write(f"{row['id_provider']}: This {row['type']} of {amount} is {row['state']}.")
        for difference in found.differences:
            self.stdout.write(f"{ascii(difference.id_provider[:64])[1:-1]}: {difference.detail}")
        compared = f", and {len(found.differences):,} differ from the file" if file else ""
        summary = f"{len(found.undelivered):,} are undelivered{compared}."
        if found.undelivered or found.differences:
            raise CheckFailed(summary)
        self.stdout.write(summary)
