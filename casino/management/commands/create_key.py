from argparse import ArgumentParser
from typing import Any

from casino.accounts.actors import CONSOLE
from casino.accounts.models import ApiKey
from casino.management.base import CasinoCommand
from casino.operations import access, setup


class Command(CasinoCommand):
    help = "Print a new API key. It cannot be shown again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="what the key is for")
        parser.add_argument("--role", choices=[role.value for role in ApiKey.ROLES], default="operator")

    def handle(self, *, name: str, role: str, **options: Any) -> None:
        setup.prepare()
        self.stdout.write(access.create_key(CONSOLE, name=name, role=role))
