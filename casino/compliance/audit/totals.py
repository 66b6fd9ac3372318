"""Compares the stored totals with sums over the hands."""

from typing import Any

from casino.compliance import daily
from casino.compliance.audit.findings import Findings, name_of, rows_by_key
from casino.compliance.checker.state import State
from casino.compliance.models import TotalsProgress
from casino.compliance.totals import Tally
from casino.journal.records import EventRecord
from games.engine.hand_state import Hand

_BYTES_PER_ROW = 500


class TotalsCheck:
    """The sums are kept in the checker's state, since years of quarter hours do not fit in memory."""

    def __init__(self, state: State, findings: Findings) -> None:
        self._state, self._findings = state, findings
        self._progress = TotalsProgress.objects.first() or TotalsProgress()
        self._tally = Tally()
        self._due = {model: state.map(model.__name__, kind) for model, kind in daily.FIGURES.items()}

    def add(self, hand: Hand, ending: EventRecord) -> None:
        if ending.position > self._progress.position:
            return
        self._tally.count(hand)
        for model, rows in daily.by_model(self._tally).items():
            if model not in daily.QUARTERLY or ending.position > self._progress.quarters_after:
                for key, figures in rows.items():
                    self._add_to(model, name_of(model, key), figures)
        self._tally.clear()

    def finish(self) -> None:
        for model, sums in self._due.items():
            for day in list(model.objects.values_list("day", flat=True).distinct()):
                stored = rows_by_key(model.objects.all(), [day], "day")
                for key, row in stored.items():
                    figures = sums.pop(name_of(model, key))
                    due = figures and daily.columns_of(model, figures)
                    self._findings.compare(name_of(model, key), row, due, "by the hands")
                self._state.limit_memory(len(stored) * _BYTES_PER_ROW)
            for subject, figures in sums.items():
                self._findings.compare(subject, None, vars(figures), "by the hands")

    def _add_to(self, model: Any, subject: str, figures: Any) -> None:
        if earlier := self._due[model].get(subject):
            figures.add(earlier)
        self._due[model].put(subject, figures)
