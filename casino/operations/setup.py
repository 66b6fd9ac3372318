"""Bringing a database to the point where it can deal."""

import secrets
from dataclasses import dataclass

from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import transaction

from casino.accounts.actors import CONSOLE
from casino.accounts.models import Role, User
from casino.core import environment, idempotency
from casino.core.db import schema, triggers
from casino.core.models import Currency
from casino.operations import access, currencies, encryption
from fairness import keys
from games import locks
from games.models import TableSummary
from wallet.models import Account

ADMIN_USERNAME = "admin"


@dataclass(frozen=True)
class FirstCredentials:
    admin_password: str
    operator_key: str

    def __str__(self) -> str:
        return (
            "These are shown only once.\n"
            f"  Admin user:     {ADMIN_USERNAME}\n"
            f"  Admin password: {self.admin_password}\n"
            f"  Operator key:   {self.operator_key}"
        )


def prepare() -> None:
    """Migrate, and add the default currency and tables if they are missing. Processes may do so at once."""
    with locks.exclusively("setup", wait=True):
        if schema.unapplied():
            call_command("migrate", interactive=False, verbosity=0)
        triggers.install()
        check_settings_fit()
        keys.store_public_key()
        idempotency.keep_released_secret()
        currencies.install_default()


def check_settings_fit() -> None:
    """Raise `WrongKey` or `ImproperlyConfigured` if this process's settings are not for this database."""
    if not environment.text("CASINO_CURRENCY") and _holds_real_money():
        raise ImproperlyConfigured(
            "This database holds real money, and CASINO_CURRENCY is empty or not set. Set it to the casino's currency."
        )
    encryption.check_keys()


def _holds_real_money() -> bool:
    """Whether there is real money that CASINO_CURRENCY brought. A currency that staff added needs no setting."""
    added = Currency.objects.filter(set_by_environment=False).values_list("code", flat=True)
    expected = [environment.PLAY_MONEY, *added]
    tables = TableSummary.objects.filter(config__contains='"currency"')
    for code in expected:
        tables = tables.exclude(config__contains=f'"{code}"')
    return tables.exists() or Account.objects.exclude(currency__in=expected).exists()


def require_prepared() -> None:
    """For commands that should change nothing by starting."""
    schema.require_usable()


def create_first_credentials() -> FirstCredentials | None:
    """An admin and an operator key, unless the casino has staff already."""
    with locks.exclusively("setup", wait=True), transaction.atomic():
        if User.objects.exclude(role=Role.PLAYER).exists():
            return None
        password = secrets.token_hex(12)
        access.create_staff(CONSOLE, username=ADMIN_USERNAME, password=password, role=Role.OPERATOR)
        return FirstCredentials(password, access.create_key(CONSOLE, name="first key", role=Role.OPERATOR))
