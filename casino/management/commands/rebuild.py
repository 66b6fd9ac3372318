from typing import Any

from casino.accounts.actors import CONSOLE
from casino.management.base import CasinoCommand, CheckFailed
from casino.operations import setup
from casino.operations.rebuild import rebuild
from games.rebuild import DamagedEvent


class Command(CasinoCommand):
    help = "With play stopped, drop everything that derives from events and build it again. No fact changes."

    def handle(self, **options: Any) -> None:
        setup.require_prepared()
        try:
            streams = rebuild(CONSOLE)
        except DamagedEvent as damage:
            raise CheckFailed(
                f"{damage}. Nothing was rebuilt. `casino audit` names every mismatch."
            ) from None
        self.stdout.write(f"Rebuilt the hands, tables, seats and daily totals from {streams} streams.")
