import secrets
from argparse import ArgumentParser
from typing import Any

from django.db import transaction

from casino.accounts.actors import CONSOLE
from casino.accounts.models import Role, User, name_key
from casino.management.base import CasinoCommand, UsageError
from casino.operations import access, setup

REASON = "casino reset_staff"


class Command(CasinoCommand):
    help = (
        "Let a member of staff back in: print a new password, remove their authenticator and end a lock-out."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *, username: str, **options: Any) -> None:
        setup.require_prepared()
        staff = User.objects.exclude(role=Role.PLAYER).filter(is_active=True)
        user = staff.filter(username_key=name_key(username)).first() if username.isprintable() else None
        if user is None:
            raise UsageError(f"There is no active member of staff named {username!r}.")
        password = secrets.token_hex(12)
        with transaction.atomic():
            access.reset_password(CONSOLE, user.id, password, reason=REASON)
            access.reset_authenticator(CONSOLE, user.id, reason=REASON)
            access.end_lock_out(CONSOLE, user.id, reason=REASON)
        self.stdout.write(password)
