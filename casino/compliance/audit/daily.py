"""The daily totals must be the sums of the hands whose endings have reached the journal."""

from collections.abc import Sequence

from casino.compliance.audit import rows
from casino.compliance.audit.findings import Findings
from casino.journal import totals
from casino.journal.models import DailyReturn, DailyTotal
from games.engine.hand_state import Hand
from wallet import sql


class DailyTotals:
    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._tally = totals.Tally()

    def count(self, hands: Sequence[tuple[Hand, int | None]]) -> None:
        """Each hand comes with the id of the event that ended it."""
        condition, parameters = rows.one_of("key", (str(ending) for _, ending in hands))
        journalled = set(
            sql.query(
                f"SELECT key FROM compliance_journalrecord WHERE kind = 'event' AND {condition}", parameters
            )
        )
        for hand, ending in hands:
            if (str(ending),) in journalled:
                with self._findings.about(f"hand {hand.id}"):
                    self._tally.count(hand)

    def check(self) -> None:
        play, returns = self._tally.play.items(), self._tally.returns.items()
        self._compare(DailyTotal, {tuple(key): vars(figures) for key, figures in play})
        self._compare(
            DailyReturn,
            {(*key, bet): vars(r) | {"base_squares": str(r.base_squares)} for (key, bet), r in returns},
        )

    def _compare(self, model: rows.Model, due: dict[tuple[object, ...], rows.Row]) -> None:
        columns = (*totals.Key._fields, "bet")
        stored = {tuple(row[name] for name in columns if name in row): row for row in rows.scan(model)}
        for key in stored | due:
            subject = " ".join(map(str, (model._meta.db_table, *key)))
            self._findings.compare(subject, stored.get(key), due.get(key), "by the hands")
