"""Replays every stream and re-adds the ledger, and compares both with everything else that is stored."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from casino.compliance.audit import holds, ledger, records, rows, seeds, strays, streams
from casino.compliance.audit.daily import DailyTotals
from casino.compliance.audit.findings import Findings, Mismatch
from casino.compliance.audit.scope import Scope
from casino.compliance.audit.sources import Sources
from casino.compliance.audit.views import Views
from casino.core.db import triggers
from casino.core.db.snapshot import snapshot
from wallet.models import Account

__all__ = ["Checked", "Mismatch", "check_everything", "check_scope", "run"]

SOLO_HANDS_AT_ONCE = 200
TABLES_AT_ONCE = 20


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
    """Reads one snapshot and writes nothing, so play can go on."""
    findings = Findings(report)
    with snapshot(), rows.lenient_text():
        _check_triggers(findings)
        sources, totals = Sources(findings), DailyTotals(findings)
        views = Views(findings, sources, totals, proofs=True)
        streams.check_all(findings, sources, views)
        totals.check()
        transfers = ledger.check_transfers(findings, None)
        accounts = _check_accounts(findings, None, None)
        seeds.check_commitments(findings, None)
        seeds.check_pairs(findings, None)
        strays.check(findings)
        return Checked(views.hands_seen, transfers, accounts, records.check(findings, 0, None))


def check_scope(findings: Findings, scope: Scope) -> None:
    """Takes a snapshot for every few subjects, and compares nothing across two.

    While one is open, PostgreSQL must keep each old version of the rows that play updates, which slows play.
    """
    parts: list[tuple[Callable[[list[str]], object], Collection[str], int]] = [
        (lambda some: _check_solo(findings, some), scope.solo_streams, SOLO_HANDS_AT_ONCE),
        (lambda some: _check_tables(findings, some, scope), scope.tables, TABLES_AT_ONCE),
        (lambda some: ledger.check_transfers(findings, some), scope.transfers, rows.AT_ONCE),
        (lambda some: _check_accounts(findings, some, scope), scope.players, rows.AT_ONCE),
        (lambda some: seeds.check_commitments(findings, some), scope.commitments, rows.AT_ONCE),
        (lambda some: seeds.check_pairs(findings, some), scope.players | set(scope.tables), rows.AT_ONCE),
    ]
    _check_triggers(findings)
    with rows.lenient_text():
        for check, subjects, at_once in parts:
            for some in rows.batches(sorted(subjects), at_once):
                with snapshot():
                    check(some)
        # Records and their facts never change, so they need no snapshot.
        records.check(findings, scope.after, scope.through)


def _check_triggers(findings: Findings) -> None:
    for name in triggers.missing():
        findings.add(f"trigger {name}", "is missing or switched off")


def _check_solo(findings: Findings, some: list[str]) -> None:
    streams.check_solo(findings, *_fresh_readers(findings), some)


def _check_tables(findings: Findings, some: list[str], scope: Scope) -> None:
    streams.check_tables(findings, *_fresh_readers(findings), some, scope)


def _fresh_readers(findings: Findings) -> tuple[Sources, Views]:
    """They remember what they read, so each snapshot needs its own."""
    sources = Sources(findings)
    # A proof repeats the referee's checks by other means, which the periodic audit has no time for.
    return sources, Views(findings, sources, None, proofs=False)


def _check_accounts(findings: Findings, owners: list[str] | None, scope: Scope | None) -> int:
    count = 0
    for page in rows.pages(Account, "owner", owners):
        count += len(page)
        ledger.check_accounts(findings, page)
        holds.check(findings, page, scope)
    return count
