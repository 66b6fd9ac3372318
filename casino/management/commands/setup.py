from argparse import ArgumentParser
from typing import Any

from django.db import connection

from casino.core import environment
from casino.core.db import roles
from casino.management.base import CasinoCommand, UsageError
from casino.operations import setup


class Command(CasinoCommand):
    help = (
        "Migrate and create the default tables. The first run prints an admin password and an operator key."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--app-role",
            metavar="NAME",
            help="also set up a PostgreSQL role that can run the casino but not change its tables or triggers;"
            " its password is PGPASSWORD",
        )

    def handle(self, *, app_role: str | None, **options: Any) -> None:
        password = environment.text("PGPASSWORD")
        if app_role and not (password and connection.vendor == "postgresql"):
            raise UsageError("--app-role needs PostgreSQL, and the role's password in PGPASSWORD.")
        setup.prepare()
        if app_role:
            roles.prepare_app_role(app_role, password)
        self.stdout.write(str(setup.create_first_credentials() or "The database is ready."))
