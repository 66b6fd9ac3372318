"""`casino reapply`: after a restore, put back what protected players, and list the money that moved."""

from argparse import ArgumentParser
from collections import Counter
from itertools import chain
from pathlib import Path
from typing import Any

from casino.accounts.actors import CONSOLE
from casino.compliance import later_records, spreadsheet
from casino.core.periods import rfc3339
from casino.journal.records import ProtectionRecord
from casino.management.base import CasinoCommand
from casino.operations import reapplying, setup
from casino.operations.reapplying import Lost, Movement


class Command(CasinoCommand):
    help = (
        "After a restore: apply again the exclusions, suspensions and tighter limits in later records, and list"
        " the money that moved after the backup. It moves no money."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "paths", nargs="+", type=Path, metavar="PATH", help="a later export, or a file of journal records"
        )
        parser.add_argument("--reason", default="Restored from a backup", help="why, for the journal")

    def handle(self, *args: Any, paths: list[Path], reason: str, **options: Any) -> None:
        setup.require_prepared()
        lost = reapplying.find_lost(chain.from_iterable(map(later_records.read, paths)))
        outcomes = reapplying.reapply(CONSOLE, lost, reason=reason)
        if lost.first_position is None:
            self.stdout.write(
                f"This casino already has all {lost.records_read:,} records. Nothing was changed."
            )
            return
        self.stdout.write(
            f"The records differ from this casino's journal from position {lost.first_position}."
        )
        for player, changed in outcomes.items():
            self.stdout.write(f"Player {player[:64]!r}: {_describe(lost.protections[player], changed)}.")
        for player in sorted(lost.erased):
            self.stdout.write(f"Player {player!r}: ERASE AGAIN, once their money is put right.")
        for _, action in sorted(lost.revocations.items()):
            self.stdout.write(
                f"DO AGAIN: {action.type}, of {action.subject[:100]!r}, at {rfc3339(action.at)}."
            )
        self._list_money(lost)

    def _list_money(self, lost: Lost) -> None:
        if not lost.movements:
            self.stdout.write("No money moved after the backup in these records.")
            return
        totals = Counter[tuple[str, str]]()
        for moved in lost.movements.values():
            totals[moved.player, moved.currency] += moved.amount
        self.stdout.write(
            "\nThis money moved after the backup, and is not in the balances here. Amounts are in minor units."
        )
        self._table(Movement._fields, sorted(lost.movements.values()))
        self.stdout.write("\nEach balance here lacks:")
        self._table(("player", "currency", "amount"), [(*key, net) for key, net in sorted(totals.items())])

    def _table(self, columns: tuple[str, ...], rows: list[Any]) -> None:
        for line in spreadsheet.document(columns, rows).lstrip("\ufeff").splitlines():
            self.stdout.write("".join(c if c.isprintable() else "?" for c in line))


def _describe(record: ProtectionRecord, changed: list[str] | None) -> str:
    until = record.excluded_until and rfc3339(record.excluded_until)
    words = {
        "excluded_until": f"excluded until {until}",
        "suspended": "suspended",
        "limits": "limits tightened",
    }
    if changed is None:
        had = [words[name] for name in ("excluded_until", "suspended") if getattr(record, name)]
        return (
            f"NOT APPLIED, since they registered after the backup. They were {' and '.join(had) or 'limited'}"
        )
    return ", ".join(words[name] for name in changed) or "already as strict"
