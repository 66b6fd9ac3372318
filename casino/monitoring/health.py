"""Whether this process can deal, and whether the casino's clocks are running."""

import json
import time
from functools import cache

from django.db import DatabaseError, InterfaceError, connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from casino.core import metrics
from casino.core.db import triggers
from casino.monitoring import publisher
from casino.monitoring.models import Sample
from fairness import seeds
from fairness.errors import WrongKey
from games.engine.upkeep import OUTAGE
from wallet import sql


def obstacle(*, with_clocks: bool) -> str | None:
    """What is wrong, in words that anyone may read, or None."""
    try:
        if not _latest_migrations() <= _applied_migrations():
            return "The database is not set up for this release. Run `casino setup`."
        if triggers.missing():
            return "The triggers that protect the records are missing. Run `casino setup`."
        if sql.on_postgresql() and sql.query("SHOW transaction_read_only") == [("on",)]:
            return "The database is read-only."
        seeds.check_key()
        if with_clocks and (seconds := overdue_seconds()) > OUTAGE.total_seconds():
            return f"A table's clock is {seconds:.0f} seconds overdue. Check the worker, beat and Redis."
        if with_clocks and time.time() - _last_tick() > publisher.SILENT_SECONDS:
            return "The clocks are not ticking. Check the worker, beat and Redis."
    except WrongKey as error:
        return str(error)
    except (DatabaseError, InterfaceError):
        return "The database is unavailable."
    return None


def overdue_seconds() -> float:
    """How long the most overdue clock of any live table has been waiting."""
    now = timezone.now()
    rows = sql.query(
        "SELECT deadline FROM games_streamhead WHERE kind = 'table' AND deadline <= %s ORDER BY deadline LIMIT 1",
        [now],
    )
    return (now - sql.moment(rows[0][0])).total_seconds() if rows else 0


def _last_tick() -> float:
    """In this process or any other."""
    name, labels = metrics.LAST_SUCCESS_NAME, {"task": "tick"}
    published = Sample.objects.filter(name=name, labels=json.dumps(labels)).values_list("value", flat=True)
    return max([metrics.OWN.get_sample_value(name, labels) or 0, *published])


@cache
def _latest_migrations() -> set[tuple[str, str]]:
    return set(MigrationLoader(None).graph.leaf_nodes())


def _applied_migrations() -> set[tuple[str, str]]:
    if "django_migrations" not in connection.introspection.table_names():
        return set()
    return set(sql.query("SELECT app, name FROM django_migrations"))
