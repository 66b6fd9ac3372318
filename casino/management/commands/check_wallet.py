"""`casino check_wallet`: try the protocol's cases on a brand's own wallet."""

import uuid
from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from casino.accounts.models import User
from casino.core.money import format_money
from casino.integrations.wallets import conformance
from casino.integrations.wallets.protocol import RemoteAccount
from casino.management.base import CasinoCommand, CheckFailed, UsageError
from casino.operations import setup, wallets
from games.models import TableSummary
from wallet.models import Account


class Command(CasinoCommand):
    help = (
        "Play the wallet protocol's cases against a test account in a brand's own wallet, and say which it gets"
        " wrong. The calls move that account's money, and nothing is recorded here."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("brand", metavar="BRAND", help="the brand's slug")
        parser.add_argument(
            "--account", required=True, metavar="ID", help="the test account's id in the wallet"
        )
        parser.add_argument("--currency", help="by default that account's player's, or CASINO_CURRENCY")
        parser.add_argument("--game", metavar="SLUG", help="the game_id to send")
        parser.add_argument("--session", metavar="ID", help="the session_id to send")

    def handle(self, *args: Any, brand: str, account: str, **options: Any) -> None:
        setup.require_prepared()
        found = wallets.remote_brand(brand)
        players = Account.objects.filter(
            owner__in=User.objects.filter(brand=found, external_id=account).values("id")
        )
        currency = options["currency"] or players.values_list("currency", flat=True).first()
        trial = conformance.Trial(
            RemoteAccount.of(found, account),
            (currency or settings.CASINO_CURRENCY).upper(),
            options["game"] or TableSummary.objects.order_by("slug").values_list("slug", flat=True)[0],
            options["session"] or str(uuid.uuid4()),
        )
        try:
            balance = trial.balance()
        except conformance.Wrong as wrong:
            raise CheckFailed(
                f"{wrong} Check the address, the secret, the account and the currency."
            ) from None
        if balance < (needed := 2 * conformance.AMOUNT):
            raise UsageError(
                f"The account needs at least {format_money(needed, trial.currency)} {trial.currency}."
            )
        wrong_cases = 0
        for name, fault in conformance.run(trial):
            self.stdout.write(f"WRONG  {name}: {fault}" if fault else f"ok     {name}")
            wrong_cases += bool(fault)
        if wrong_cases:
            raise CheckFailed(f"The wallet gets {wrong_cases} of {len(conformance.CASES)} cases wrong.")
        self.stdout.write(f"The wallet gets all {len(conformance.CASES)} cases right.")
