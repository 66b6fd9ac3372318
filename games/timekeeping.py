"""The casino's one clock, which is the database's. A web server's or a worker's own may be wrong."""

import time
from datetime import datetime, timedelta

from django.db import connection
from django.utils import timezone

FRESH_SECONDS = 1

# This process's last reading, and the monotonic time at which it came.
_last: tuple[datetime, float] | None = None


def now() -> datetime:
    """Return the database's time. On PostgreSQL this is a query, so ask once and pass the answer on."""
    global _last
    if connection.vendor == "sqlite":
        # SQLite runs inside this process.
        return timezone.now()
    with connection.cursor() as cursor:
        cursor.execute("SELECT clock_timestamp()")
        moment: datetime = cursor.fetchone()[0]
    _last = moment, time.monotonic()
    return moment


def roughly_now() -> datetime:
    """As `now`, but count on from a recent reading if there is one. Use it for expiries, never to date a fact."""
    if (last := _last) and 0 <= (age := time.monotonic() - last[1]) < FRESH_SECONDS:
        return last[0] + timedelta(seconds=age)
    return now()
