from typing import Any

from casino.management.base import CasinoCommand
from fairness import keys


class Command(CasinoCommand):
    help = "Print the Ed25519 public key that signs this casino's exports and receipts, for `verify --public-key`."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(keys.public_key())
