"""A report's period, as whole days that the daily totals cover and the parts of days at its ends."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from django.db import connection
from django.db.models import Q
from django.utils import timezone

from casino.core.db.snapshot import snapshot
from casino.core.periods import Period
from casino.journal.totals import day_of, start_of

DAY = timedelta(days=1)
# Open ends, with room for arithmetic on either side.
EARLIEST, LATEST = datetime(1970, 1, 1, tzinfo=UTC), datetime(9000, 1, 1, tzinfo=UTC)

_QUEUED = (
    "SELECT (SELECT hand FROM games_event WHERE id = CAST(q.key AS bigint)"
    " AND type IN ('hand_settled', 'hand_voided')) AS hand FROM compliance_queuedfact AS q WHERE q.kind = 'event'"
)
# Hands that have ended, but that the sequencer has not added to the daily totals yet.
UNCOUNTED = f"SELECT hand FROM ({_QUEUED}) AS queued WHERE hand IS NOT NULL"


@dataclass(frozen=True)
class Span:
    since: datetime
    until: datetime
    now: datetime

    @classmethod
    def of(cls, period: Period) -> "Span":
        since, until = period.since or EARLIEST, period.until or LATEST
        return cls(min(max(since, EARLIEST), LATEST), min(max(until, EARLIEST), LATEST), timezone.now())

    @property
    def whole(self) -> tuple[datetime, datetime]:
        """Its first and last midnight, or twice its end if it has none."""
        first, last = midnight_from(self.since), start_of(day_of(self.until))
        return (first, last) if first <= last else (self.until, self.until)

    @property
    def whole_days(self) -> Q:
        first, last = self.whole
        return Q(day__gte=day_of(first), day__lt=day_of(last))

    @property
    def last_day(self) -> date:
        return day_of(min(self.until - timedelta.resolution, self.now))

    def hands_outside_totals(self) -> tuple[str, list[object]]:
        """A query for the ids of the hands that ended in it and are not in the totals of its whole days."""
        first, last = self.whole
        ended = "SELECT id FROM games_handsummary WHERE ended_at >= %s AND ended_at < %s"
        uncounted = (
            f"SELECT hand FROM ({UNCOUNTED}) AS u"
            " WHERE (SELECT ended_at >= %s AND ended_at < %s FROM games_handsummary WHERE id = u.hand)"
        )
        return f"{ended} UNION ALL {ended} UNION ALL {uncounted}", [
            self.since,
            first,
            last,
            self.until,
            first,
            last,
        ]


def midnight_from(moment: datetime) -> datetime:
    return start_of(day_of(moment - timedelta.resolution)) + DAY


def sql_day(column: str) -> str:
    """Both databases write times in UTC, starting with the day."""
    return f"substr(CAST({column} AS text), 1, 10)"


@contextmanager
def one_moment() -> Iterator[None]:
    """So that no hand is counted both in the totals and beside them."""
    with nullcontext() if connection.in_atomic_block else snapshot():
        yield
