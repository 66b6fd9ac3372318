from argparse import ArgumentParser
from typing import Any

from casino.accounts.actors import CONSOLE
from casino.management.base import CasinoCommand
from casino.operations import setup
from casino.operations.restoring import WARNING, replace_all_seeds


class Command(CasinoCommand):
    help = (
        "After a restore, with play stopped: void open hands, release undealt bets, and replace every seed."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--reason", required=True, help="shown to the players whose hands are voided")

    def handle(self, *, reason: str, **options: Any) -> None:
        setup.require_prepared()
        voided, pairs = replace_all_seeds(CONSOLE, reason=reason)
        self.stdout.write(f"Voided {voided} hands, and replaced the seeds of {pairs} players and tables.")
        self.stdout.write(WARNING)
