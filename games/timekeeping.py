"""The casino's one clock, which is the database's. A web server's or a worker's own may be wrong."""

from datetime import datetime

from django.db import connection
from django.utils import timezone


def now() -> datetime:
    """Return the database's time. On PostgreSQL this is a query, so ask once and pass the answer on."""
    if connection.vendor == "sqlite":
        # SQLite runs inside this process.
        return timezone.now()
    with connection.cursor() as cursor:
        cursor.execute("SELECT clock_timestamp()")
        moment: datetime = cursor.fetchone()[0]
    return moment
