"""Gives each queued fact its position and hash. One sequencer runs at a time, a batch to a transaction."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import NamedTuple

from django.db import connection, transaction

from casino.journal import chain, facts, totals
from casino.journal.facts import Fact
from wallet import sql

BATCH_SIZE = 1000
HAND_ENDINGS = ("hand_settled", "hand_voided")

_LOCK = 0x6A6F75726E616C
_COLUMNS = 'position, at, kind, type, key, hand, player, "table", currency, credited, debited, line'


class Lag(NamedTuple):
    """How many facts wait for a position, and for how long the oldest has."""

    facts: int
    seconds: float


class _Queued(NamedTuple):
    id: int
    kind: str
    key: str
    transaction: int | None


def drain() -> int:
    """Journal everything that was committed before the call, and return the last position."""
    ((newest,),) = sql.query("SELECT MAX(id) FROM compliance_queuedfact")
    while newest and sql.query("SELECT 1 FROM compliance_queuedfact WHERE id <= %s LIMIT 1", [newest]):
        with locked():
            _sequence_batch()
    return head()


def head() -> int:
    return _last_link()[0]


def lag() -> Lag:
    ((count, oldest),) = sql.query("SELECT COUNT(*), MIN(queued_at) FROM compliance_queuedfact")
    return Lag(count, max((datetime.now(UTC) - sql.moment(oldest)).total_seconds(), 0) if count else 0.0)


@contextmanager
def locked() -> Iterator[None]:
    """A transaction during which no other sequencer runs. On SQLite, every transaction is one."""
    with transaction.atomic():
        if sql.on_postgresql():
            sql.query("SELECT pg_advisory_xact_lock(%s)", [_LOCK])
            # A plan that was kept from when a table was small would read all of it for each batch.
            sql.query("SET LOCAL plan_cache_mode = force_custom_plan")
        yield


def _sequence_batch() -> None:
    batch = _next_batch()
    if not batch:
        return
    found = facts.read((queued.kind, queued.key) for queued in batch)
    ordered = [found.get((q.kind, q.key)) or facts.lost(q.kind, q.key, datetime.now(UTC)) for q in batch]
    _append(ordered)
    condition, parameters = facts.among("id", [queued.id for queued in batch], "bigint")
    sql.write(sql.statement(f"DELETE FROM compliance_queuedfact WHERE {condition}", *parameters))
    ended = [
        fact.hand for fact in ordered if fact.kind == "event" and fact.type in HAND_ENDINGS and fact.hand
    ]
    if ended:
        totals.add_ids(ended)


def _next_batch() -> list[_Queued]:
    """Whole transactions, in the order of their last facts.

    A transaction that waited for another's lock queued its last fact after that one's commit, so this is the
    true order for each account, seed and stream.
    """
    oldest = 'SELECT id, kind, key, "transaction" FROM compliance_queuedfact ORDER BY id LIMIT %s'
    rows = [_Queued(*row) for row in sql.query(oldest, [BATCH_SIZE])]
    if len(rows) == BATCH_SIZE and sql.on_postgresql():
        condition, parameters = facts.among("transaction", list({row.transaction for row in rows}), "bigint")
        later = f"SELECT DISTINCT transaction FROM compliance_queuedfact WHERE id > %s AND {condition}"
        unfinished = {number for (number,) in sql.query(later, [rows[-1].id, *parameters])}
        # Only a transaction that is larger than a batch is split.
        rows = [row for row in rows if row.transaction not in unfinished] or rows
    last_fact = {row.transaction: row.id for row in rows}
    return sorted(rows, key=lambda row: last_fact[row.transaction])


def _append(ordered: Sequence[Fact]) -> None:
    last, previous = _last_link()
    rows = []
    for position, fact in enumerate(ordered, last + 1):
        line, previous = chain.link(position, fact.fields, previous)
        rows.append((position, *fact[:-1], line.decode()))
    with connection.cursor() as cursor:
        if sql.on_postgresql():
            with (
                connection.wrap_database_errors,
                cursor.copy(f"COPY compliance_journalrecord ({_COLUMNS}) FROM STDIN") as copy,
            ):
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(
                f"INSERT INTO compliance_journalrecord ({_COLUMNS}) VALUES ({', '.join(['%s'] * 12)})",
                [(position, str(at.replace(tzinfo=None)), *rest) for position, at, *rest in rows],
            )


def _last_link() -> tuple[int, str]:
    last = sql.query("SELECT position, line FROM compliance_journalrecord ORDER BY position DESC LIMIT 1")
    return (last[0][0], chain.stated_hash(last[0][1].encode())) if last else (0, chain.GENESIS)
