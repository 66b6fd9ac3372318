"""Whether this process can deal, and whether the casino's clocks are running."""

import secrets
from datetime import timedelta

from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError, InterfaceError

from casino.core import logs
from casino.core.db import schema, triggers
from casino.monitoring.models import JobStatus, WriteProbe
from casino.operations import encryption
from fairness.errors import WrongKey
from games import timekeeping, uptime
from games.engine.upkeep import OUTAGE
from games.models import StreamHead

MAX_TICK_AGE = timedelta(seconds=10)
# More than any command writes.
_LARGE_WRITE_BYTES = 256 * 1024


def obstacle(*, with_clocks: bool) -> str | None:
    """Return what is wrong, in words that anyone may read, or None."""
    try:
        schema.require_usable()
        if triggers.missing():
            return "The triggers that protect the records are missing. Run `casino setup`."
        if not _takes_writes():
            return "The database takes no writes. It may be read-only, or its disk full."
        encryption.check_keys()
        return _obstacle_to_clocks() if with_clocks else None
    except (ImproperlyConfigured, WrongKey) as error:
        return str(error)
    except (DatabaseError, InterfaceError):
        return "The database is unavailable."


def _takes_writes() -> bool:
    """Commit a write. After a database error it is a large one, since a small one may still fit on a full disk."""
    padding = secrets.token_bytes(_LARGE_WRITE_BYTES if logs.database_failed.is_set() else 1)
    try:
        WriteProbe.objects.create(padding=padding).delete()
    except DatabaseError as error:
        logs.report_database_down(error)
        return False
    logs.database_failed.clear()
    return True


def _obstacle_to_clocks() -> str | None:
    if step := uptime.recent_step():
        return (
            f"The database's clock has just stepped by {step:+.0f} seconds. Check its time synchronisation."
        )
    if (seconds := overdue_seconds()) > OUTAGE.total_seconds():
        return f"A table's clock is {seconds:.0f} seconds overdue. Check the worker, beat and Redis."
    if not JobStatus.objects.filter(name="tick", succeeded_at__gt=timekeeping.now() - MAX_TICK_AGE).exists():
        return "The clocks are not ticking. Check the worker, beat and Redis."
    return None


def overdue_seconds() -> float:
    """Return how long the most overdue clock of any live table has been waiting."""
    now = timekeeping.now()
    deadlines = StreamHead.objects.filter(kind="table", deadline__lte=now).values_list("deadline", flat=True)
    return (now - (deadlines.order_by("deadline").first() or now)).total_seconds()
