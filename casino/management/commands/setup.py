from typing import Any

from casino.management.base import CasinoCommand
from casino.operations import setup


class Command(CasinoCommand):
    help = (
        "Migrate and create the default tables. The first run prints an admin password and an operator key."
    )

    def handle(self, **options: Any) -> None:
        setup.prepare()
        self.stdout.write(str(setup.create_first_credentials() or "The database is ready."))
