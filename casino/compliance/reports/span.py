"""A report's period, as whole days that the daily totals cover and the parts of days at its ends."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from django.db import connection
from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from casino.compliance import daily
from casino.compliance.totals import day_of, start_of
from casino.core.db.snapshot import snapshot
from casino.core.periods import Period
from games import timekeeping
from games.models import HandSummary

DAY = timedelta(days=1)
# Open ends, with room for arithmetic on either side.
EARLIEST, LATEST = datetime(1970, 1, 1, tzinfo=UTC), datetime(9000, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Span:
    since: datetime
    until: datetime
    now: datetime

    @classmethod
    def of(cls, period: Period) -> "Span":
        since, until = period.since or EARLIEST, period.until or LATEST
        return cls(min(max(since, EARLIEST), LATEST), min(max(until, EARLIEST), LATEST), timekeeping.now())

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

    def covers(self, column: str) -> Q:
        return Q((f"{column}__gte", self.since), (f"{column}__lt", self.until))

    def hands_outside_totals(self) -> QuerySet[HandSummary]:
        """Return the hands that ended in the span and are not in the totals of its whole days."""
        first, last = self.whole
        uncounted = HandSummary.objects.filter(daily.among("id", *daily.uncounted()))
        return HandSummary.objects.filter(
            Q(ended_at__gte=self.since, ended_at__lt=first)
            | Q(ended_at__gte=last, ended_at__lt=self.until)
            # Coalesce keeps the database from reading the index of every hand that ended on those days.
            | daily.among(
                "id",
                uncounted.alias(end=Coalesce("ended_at", "dealt_at"))
                .filter(end__gte=first, end__lt=last)
                .values("id"),
            )
        )


def midnight_from(moment: datetime) -> datetime:
    return start_of(day_of(moment - timedelta.resolution)) + DAY


@contextmanager
def one_moment() -> Iterator[None]:
    """Read from one snapshot, so that no hand is counted both in the totals and beside them."""
    with nullcontext() if connection.in_atomic_block else snapshot():
        yield
