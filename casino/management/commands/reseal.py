from typing import Any

from casino.accounts import brands, erased_answers, returning
from casino.backoffice import totp
from casino.core import idempotency
from casino.integrations.webhooks import signing
from casino.management.base import CasinoCommand
from casino.operations import access_log, encryption, setup
from fairness import seeds


class Command(CasinoCommand):
    help = "Encrypt every stored secret under the first of CASINO_ENCRYPTION_KEYS, so that the others can be dropped."

    def handle(self, **options: Any) -> None:
        setup.require_prepared()
        counts = {
            "seed pairs": seeds.reseal_all(),
            "remembered answers": idempotency.reseal_all(),
            "authenticators": totp.reseal_all(),
            "wallet secrets": brands.reseal_all(),
            "webhook secrets": signing.reseal_all(),
            "secrets of erasures": returning.reseal_all() + erased_answers.reseal_all(),
        }
        encryption.forget_older_keys()
        summary = "Resealed " + ", ".join(f"{count} {what}" for what, count in counts.items()) + "."
        access_log.record_key_change(access_log.Action.RESEALED, summary)
        self.stdout.write(summary)
