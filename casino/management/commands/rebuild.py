from argparse import ArgumentParser
from typing import Any

from casino.accounts.actors import CONSOLE
from casino.management.base import CasinoCommand, CheckFailed
from casino.operations import setup
from casino.operations.rebuild import rebuild
from games.rebuild import DamagedEvent


class Command(CasinoCommand):
    help = "With play stopped, drop everything that derives from events and build it again. No fact changes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--skip-damaged", action="store_true", help="go on past hands and tables that cannot be replayed"
        )

    def handle(self, *, skip_damaged: bool, **options: Any) -> None:
        setup.require_prepared()
        try:
            streams, damage = rebuild(CONSOLE, skip_damaged=skip_damaged)
        except DamagedEvent as error:
            advice = "" if skip_damaged else ", and --skip-damaged rebuilds all that can be replayed"
            raise CheckFailed(
                f"{error}. Nothing was rebuilt. `casino audit` names every mismatch{advice}."
            ) from None
        self.stdout.write(f"Rebuilt the hands, tables, seats and daily totals from {streams} streams.")
        for hand in sorted(damage.hands):
            self.stdout.write(f"Hand {hand} cannot be replayed. It keeps its rows, and is not in the totals.")
        for stream in sorted(damage.streams - damage.hands):
            self.stdout.write(f"Stream {stream} cannot be replayed to its end, and keeps its rows.")
