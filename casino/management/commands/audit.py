from typing import Any

from casino.compliance import audit
from casino.management.base import CasinoCommand, CheckFailed
from casino.operations import setup


class Command(CasinoCommand):
    help = (
        "Replay every stream and re-add the ledger, compare both with the stored state, the proofs and the"
        " journal, and name each mismatch. It changes nothing, and play can go on."
    )

    def handle(self, **options: Any) -> None:
        setup.require_prepared()
        found = 0

        def report(mismatch: audit.Mismatch) -> None:
            nonlocal found
            found += 1
            self.stdout.write(str(mismatch))

        checked = audit.check_everything(report)
        counts = ", ".join(f"{name.replace('_', ' ')}: {count}" for name, count in checked._asdict().items())
        if found:
            raise CheckFailed(f"{found} {'mismatch' if found == 1 else 'mismatches'} ({counts}).")
        self.stdout.write(f"The audit is clean ({counts}).")
