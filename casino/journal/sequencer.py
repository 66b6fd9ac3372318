"""Gives each queued fact its position and hash.

Sequencers take no lock, so a frozen one cannot hold up the others. Each prepares a batch by itself, and the
primary key on `position` lets only one of them store it.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db import IntegrityError, transaction
from django.db.models import Count, Max, Min
from django.db.models.functions import Now

from casino.journal import chain, facts
from casino.journal.models import JournalRecord, QueuedFact, pack_line

BATCH_SIZE = 1000


class Lag(NamedTuple):
    """How many facts wait for a position, and for how long the oldest has."""

    facts: int
    seconds: float


def drain() -> int:
    """Journal everything that was committed before the call, and return the last position."""
    newest = QueuedFact.objects.aggregate(newest=Max("id"))["newest"]
    while newest and QueuedFact.objects.filter(id__lte=newest).exists():
        _sequence_batch()
    return head()


def head() -> int:
    return last_link()[0]


def last_link() -> tuple[int, str]:
    """Return the position and hash of the last record."""
    for position, line in JournalRecord.objects.order_by("-position")[:1].lines().items():
        return position, chain.stated_hash(line)
    return 0, chain.GENESIS


def lag() -> Lag:
    queue = QueuedFact.objects.aggregate(count=Count("id"), oldest=Min("queued_at"), now=Max(Now()))
    waited = (queue["now"] - queue["oldest"]).total_seconds() if queue["count"] else 0.0
    return Lag(queue["count"], max(waited, 0.0))


def records_for(batch: Sequence[QueuedFact], last: int, previous: str) -> Iterator[JournalRecord]:
    """Yield the unsaved records that these facts become after the record with this position and hash."""
    found = facts.read((queued.kind, queued.key) for queued in batch)
    for position, queued in enumerate(batch, last + 1):
        fact = found.get((queued.kind, queued.key)) or facts.lost(queued.kind, queued.key, queued.queued_at)
        line, previous = chain.link(position, fact.fields, previous)
        columns = dict(zip(facts.Fact._fields[:-1], fact, strict=False))
        yield JournalRecord(position=position, packed_line=pack_line(line), **columns)


def _sequence_batch() -> None:
    # The head is read before the queue, so a batch that someone else stores in between makes this one collide.
    last, previous = last_link()
    batch = _next_batch()
    records = list(records_for(batch, last, previous))
    try:
        with transaction.atomic():
            JournalRecord.objects.bulk_create(records)
            QueuedFact.objects.filter(id__in=[queued.id for queued in batch]).delete()
    except IntegrityError:
        if head() == last:
            raise


def _next_batch() -> list[QueuedFact]:
    """Return the oldest whole transactions, in the order of their last facts.

    A transaction that waited for another's lock queued its last fact after that one's commit, so this is the
    true order for each account, seed and stream.
    """
    rows = list(QueuedFact.objects.order_by("id")[:BATCH_SIZE])
    if len(rows) == BATCH_SIZE:
        later = QueuedFact.objects.filter(id__gt=rows[-1].id, transaction__in={r.transaction for r in rows})
        unfinished = set(later.values_list("transaction", flat=True))
        # Only a transaction that is larger than a batch is split.
        rows = [row for row in rows if row.transaction not in unfinished] or rows
    last_fact = {row.transaction: row.id for row in rows}
    return sorted(rows, key=lambda row: last_fact[row.transaction])
