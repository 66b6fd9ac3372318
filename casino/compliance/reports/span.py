"""A report's period, and the local days that it is divided into."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import Any

from django.db import connections
from django.db.models import DateTimeField, IntegerField, Q, Value
from django.db.models.functions import ExtractMinute, Floor, TruncHour

from casino.compliance.totals import DAY, QUARTER, days_between
from casino.core.db import replica
from casino.core.db.snapshot import snapshot
from casino.core.periods import Period, day_of, start_of
from games import timekeeping

# Open ends, with room for arithmetic on either side.
EARLIEST, LATEST = datetime(1970, 1, 1, tzinfo=UTC), datetime(9000, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Span:
    """Unless it is `by_day`, all of it is reported under the day None."""

    since: datetime
    until: datetime
    now: datetime
    zone: tzinfo
    by_day: bool

    @classmethod
    def of(cls, period: Period, *, by_day: bool = False) -> "Span":
        ends = (period.since or EARLIEST, period.until or LATEST)
        since, until = (min(max(end, EARLIEST), LATEST).astimezone(UTC) for end in ends)
        return cls(since, until, timekeeping.now(), period.zone, by_day)

    @property
    def has_local_days(self) -> bool:
        return self.by_day and str(self.zone) != "UTC"

    def covers(self, column: str) -> Q:
        return Q((f"{column}__gte", self.since), (f"{column}__lt", self.until))

    def day_of(self, moment: datetime) -> date | None:
        return day_of(moment, self.zone) if self.by_day else None

    def day_columns(self, column: str) -> tuple[Any, Any]:
        """Return two expressions to group rows by. `day_in` reads the day from their values."""
        return quarter_hour(column) if self.by_day else (Value(None, DateTimeField()), Value(0))

    def day_in(self, hour: datetime | None, quarter: int) -> date | None:
        return hour and self.day_of(hour + int(quarter) * QUARTER)

    def divide(self, first: datetime, last: datetime) -> list[datetime]:
        """Return these two moments, and between them each one at which a reported day starts."""
        if not self.by_day:
            return [first, last]
        days = days_between(day_of(first, self.zone) + DAY, day_of(last, self.zone) + DAY)
        return [first, *(start for day in days if (start := start_of(day, self.zone)) < last), last]

    def ends(self, earliest: datetime) -> Iterator[tuple[date | None, datetime]]:
        """Yield each reported day from that of `earliest` up to today, with the moment at which it ends."""
        if not self.by_day:
            yield None, self.until
            return
        first = day_of(max(self.since, earliest), self.zone)
        last = day_of(min(self.until - timedelta.resolution, self.now), self.zone)
        for day in days_between(first, last + DAY):
            yield day, min(start_of(day + DAY, self.zone), self.until)


def quarter_hour(column: str) -> tuple[Any, Any]:
    """Return a time's UTC hour and the quarter of it. The database's own time zone rules may be older than Python's."""
    minute = ExtractMinute(column, tzinfo=UTC)
    return TruncHour(column, tzinfo=UTC), Floor(minute / 15, output_field=IntegerField())


@contextmanager
def one_moment() -> Iterator[None]:
    """Read from one snapshot, so that no hand is counted both in the totals and beside them."""
    with replica.preferred() as alias, nullcontext() if connections[alias].in_atomic_block else snapshot():
        yield
