"""What the casino's commands share: mistakes end in one line and exit status 2."""

import os
import sys
from typing import Any

import django
from django.apps import apps
from django.core.management.base import BaseCommand, CommandError

from casino.core.errors import Refusal
from games.engine.builtin import BUILT_IN
from games.engine.rules import RuleSet
from wallet.errors import WalletRefusal


class UsageError(CommandError):
    def __init__(self, message: str) -> None:
        super().__init__(message, returncode=2)


class CheckFailed(CommandError):
    """Exit status 1."""


class CasinoCommand(BaseCommand):
    """Commands in `cli.OFFLINE_COMMANDS` run without settings, so their modules must import no model."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }

    def run_from_argv(self, argv: list[str]) -> None:
        try:
            self.execute(**self._parse(argv))
        except CommandError as error:
            self.stderr.write(f"casino {argv[1]}: {error}")
            sys.exit(error.returncode)

    def _parse(self, argv: list[str]) -> dict[str, Any]:
        try:
            return vars(self.create_parser(argv[0], argv[1]).parse_args(argv[2:]))
        except CommandError as error:
            raise UsageError(f"{str(error).removeprefix('Error: ')}. See --help.") from None

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except (Refusal, WalletRefusal) as refusal:
            raise UsageError(refusal.detail) from None


def start_django() -> None:
    if not apps.ready:
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "casino.settings")
        django.setup()


def ruleset_named(slug: str) -> RuleSet:
    """A built-in rule set, or else one that was published in the configured casino, if there is one."""
    if slug in BUILT_IN:
        return BUILT_IN[slug]
    from casino.core.environment import casino_exists

    if slug.isascii() and slug.isprintable() and (apps.ready or casino_exists()):
        start_django()
        from games import rulesets

        if rules := rulesets.find(slug):
            return rules
    raise UsageError(f"There is no rule set {slug!r}. Built in: {', '.join(BUILT_IN)}.")
