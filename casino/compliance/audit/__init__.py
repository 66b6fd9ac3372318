"""Runs the checker over the whole database, and then checks what an export cannot show."""

from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

from casino.compliance.audit import strays
from casino.compliance.audit.feed import Feed
from casino.compliance.audit.findings import ROWS_AT_ONCE, Findings, Mismatch, batches
from casino.compliance.audit.rows import RowChecks
from casino.compliance.audit.totals import TotalsCheck
from casino.compliance.checker.play import FollowedHand
from casino.compliance.checker.state import State, TemporaryStore
from casino.core.db import triggers
from casino.core.db.snapshot import snapshot
from casino.journal.models import JournalRecord
from casino.journal.records import EventRecord
from games.engine.hand_state import Hand
from wallet.models import Account, Transfer

__all__ = ["Checked", "Mismatch", "check_everything", "check_triggers", "run"]

# About what the checker keeps of one account and its seeds.
_BYTES_PER_ACCOUNT = 2000


class Checked(NamedTuple):
    hands: int
    transfers: int
    accounts: int
    journal_records: int


def run() -> list[Mismatch]:
    found: list[Mismatch] = []
    check_everything(found.append)
    return found


def check_everything(report: Callable[[Mismatch], object]) -> Checked:
    """Pass each mismatch to `report`. It reads one snapshot and writes nothing, so play can go on."""
    findings = Findings(report)
    with snapshot(), closing(TemporaryStore()) as store:
        check_triggers(findings)
        state = State(store)
        feed = Feed(state, findings, state.limit_memory)
        checker, rows = feed.checker, RowChecks(feed.checker, findings)
        ended, totals = _EndedHands(rows), TotalsCheck(state, findings)
        checker.play.on_ending += [ended.add, totals.add]
        feed.read_journal(JournalRecord.objects.values_list("position", flat=True).last() or 0)
        feed.read_queue()
        feed.report_unmet(may_be_cut=False)
        ended.finish()
        totals.finish()
        rows.open_hands(hand for _, hand in checker.play.open_hands.items())
        rows.tables(checker.tables.streams.items())
        for owners in batches(Account.objects.values_list("owner", flat=True).iterator()):
            rows.accounts(owners)
            state.limit_memory(len(owners) * _BYTES_PER_ACCOUNT)
        strays.check(findings)
        counts = (model.objects.count() for model in (Transfer, Account, JournalRecord))
        return Checked(checker.play.counts["dealt"], *counts)


def check_triggers(findings: Findings) -> None:
    for name in triggers.missing():
        findings.add(f"trigger {name}", "is missing or switched off")


class _EndedHands:
    """Compares ended hands with their rows a batch at a time."""

    def __init__(self, rows: RowChecks) -> None:
        self._rows = rows
        self._waiting: list[FollowedHand] = []

    def add(self, hand: Hand, ending: EventRecord) -> None:
        self._waiting.append(FollowedHand(hand, ending.number))
        if len(self._waiting) >= ROWS_AT_ONCE:
            full, self._waiting = self._waiting, []
            self._rows.hands(full)

    def finish(self) -> None:
        self._rows.hands(self._waiting)
