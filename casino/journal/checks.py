"""Compares the journal with itself and with the facts that it was written from, for `audit`."""

from collections.abc import Iterator
from typing import NamedTuple

from casino.core.db.triggers import JOURNALLED, Source
from casino.journal import chain, facts
from casino.journal.facts import Fact
from casino.journal.models import JournalRecord
from wallet import sql

_PAGE = 1000
_COLUMNS = ", ".join(f'"{name}"' for name in Fact._fields[:-1])


class Mismatch(NamedTuple):
    """`subject` names the row."""

    subject: str
    detail: str


def mismatches(after: int = 0, through: int | None = None) -> Iterator[Mismatch]:
    """Check the records past position `after`, and that the facts since then are journalled or queued."""
    yield from _check_records(after, through)
    for source in JOURNALLED:
        for key in _left_out(source, after):
            yield Mismatch(f"{source.table} {key}", "is neither in the journal nor in its queue")


def _check_records(after: int, through: int | None) -> Iterator[Mismatch]:
    start = JournalRecord.objects.filter(position=after).first()
    last, previous = after, start.hash if start else chain.GENESIS
    if after and start is None:
        yield Mismatch(f"journal record {after}", "is missing")
    while stated := _page(last, through):
        now = facts.read((record.kind, record.key) for _, _, record in stated)
        for position, line, record in stated:
            subject = f"journal record {position}"
            if position != last + 1:
                yield Mismatch(f"journal record {last + 1}", f"is missing: the next one is {position}")
            elif not line[:-75].endswith(b'"previous":"%b"' % previous.encode()):
                yield Mismatch(subject, "does not follow from the hash of the record before it")
            if not chain.is_intact(line):
                yield Mismatch(subject, "does not match its own hash")
            elif problem := _against_fact(position, line, record, now.get((record.kind, record.key))):
                yield Mismatch(_row_of(record), f"{problem} {subject}")
            last, previous = position, chain.stated_hash(line)


def _page(after: int, through: int | None) -> list[tuple[int, bytes, Fact]]:
    page = sql.query(
        f"SELECT position, line, {_COLUMNS} FROM compliance_journalrecord"
        " WHERE position > %s AND position <= %s ORDER BY position LIMIT %s",
        [after, 2**63 - 1 if through is None else through, _PAGE],
    )
    return [
        (position, line.encode(), Fact._make([sql.moment(at), *rest, b""]))
        for position, line, at, *rest in page
    ]


def _against_fact(position: int, line: bytes, record: Fact, fact: Fact | None) -> str | None:
    if fact is None:
        return "was deleted, and is named in"
    if not line.startswith(b'{"position":%d,%b,"previous":' % (position, fact.fields)):
        return "differs from"
    return "differs from the filter columns of" if fact[:-1] != record[:-1] else None


def _row_of(record: Fact) -> str:
    kind = record.type if record.kind == facts.LOST else record.kind
    table = next((source.table for source in JOURNALLED if source.kind == kind), kind)
    return f"{table} {record.key}"


def _left_out(source: Source, after: int) -> list[str]:
    """One statement, so that a fact which moves from the queue to the journal meanwhile is seen in one of them."""
    key = f"CAST(fact.{source.key} AS text)"
    conditions = [
        f"NOT EXISTS (SELECT 1 FROM compliance_journalrecord AS r WHERE r.kind = '{source.kind}' AND r.key = {key})",
        f"{key} NOT IN (SELECT key FROM compliance_queuedfact WHERE kind = '{source.kind}')",
    ]
    parameters: list[object] = []
    recent = JournalRecord.objects.filter(position__range=(after - 10 * _PAGE, after)).order_by("-position")
    if source.key == "id" and (
        start := recent.filter(kind=source.kind).values_list("key", flat=True).first()
    ):
        # These ids grow with time, and are indexed.
        conditions.append("fact.id > %s")
        parameters.append(start)
    elif since := recent.values_list("at", flat=True).first():
        conditions.append("fact.at >= %s")
        parameters.append(since)
    where = " AND ".join(conditions)
    return [
        key for (key,) in sql.query(f"SELECT {key} FROM {source.table} AS fact WHERE {where}", parameters)
    ]
