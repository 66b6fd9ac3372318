"""The journal's own checks, and a name for a record that they cannot even read."""

from collections import deque

from casino.compliance.audit.findings import FAILURES, Findings, Mismatch
from casino.core.db.triggers import JOURNALLED
from casino.journal import checks
from wallet import sql


def check(findings: Findings, after: int, through: int | None) -> int:
    """Returns how many records there are in that stretch."""
    ((count, last),) = sql.query(
        "SELECT COUNT(*), CAST(MAX(position) AS bigint) FROM compliance_journalrecord"
        " WHERE position > %s AND position <= %s",
        [after, 2**63 - 1 if through is None else through],
    )
    with findings.about("the journal"):
        try:
            for mismatch in checks.mismatches(after, through):
                findings.add(*mismatch)
        except FAILURES:
            raise
        except Exception:
            if count:
                findings.add(*_first_unreadable(after, last))
            raise
    return int(count)


def _first_unreadable(good: int, bad: int) -> Mismatch:
    while bad - good > 1:
        middle, failures = (good + bad) // 2, list[Mismatch]()
        with Findings(failures.append).about(""):
            deque(checks.mismatches(good, middle), maxlen=0)
        good, bad = (good, middle) if failures else (middle, bad)
    tables = {source.kind: source.table for source in JOURNALLED}
    for kind, key in sql.query("SELECT kind, key FROM compliance_journalrecord WHERE position = %s", [bad]):
        return Mismatch(f"{tables.get(kind, kind)} {key}", f"or its journal record, {bad}, cannot be read")
    return Mismatch(f"journal record {bad}", "cannot be read")
