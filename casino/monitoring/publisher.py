"""Each process adds its counts to the database, so that any web process can answer for the whole casino.

Counts outlive their process. A gauge is the sum over the living, and a timestamp the latest that any gave.
"""

import json
import logging
import os
import secrets
import threading
import time
from contextlib import suppress

from django.conf import settings
from django.db import DatabaseError, InterfaceError, close_old_connections, connection, transaction

from casino.core import logs, metrics

logger = logging.getLogger(__name__)

# A process that has written nothing for this long is taken for dead.
SILENT_SECONDS = 10

_UPSERT = (
    "INSERT INTO monitoring_sample (name, labels, process, value, written_at) VALUES (%s, %s, %s, %s, %s)"
    " ON CONFLICT (name, labels, process) DO UPDATE SET written_at = excluded.written_at, value = "
)
_ADD = _UPSERT + "monitoring_sample.value + excluded.value"
_REPLACE = _UPSERT + "excluded.value"
_KEEP_LATEST = _REPLACE + " WHERE excluded.value > monitoring_sample.value"

_lock = threading.Lock()
_starting = threading.Lock()
_published: dict[tuple[str, str], float] = {}
_publishing_in: int | None = None
_instance = secrets.token_hex(8)


def keep_publishing() -> None:
    """Start this process's publishing thread, unless it has one. A fork needs its own."""
    global _publishing_in
    if _publishing_in != os.getpid() and settings.METRICS_EVERY_SECONDS:
        with _starting:
            if _publishing_in != os.getpid():
                _publishing_in = os.getpid()
                threading.Thread(target=_loop, name="metrics", daemon=True).start()


def publish() -> None:
    """Write what has changed. After a failure, the next call makes up for it."""
    with _lock:
        now, process = time.time(), f"{_instance}-{os.getpid()}"
        current, writes = {}, []
        for family in metrics.OWN.collect():
            for sample in family.samples:
                series = (sample.name, json.dumps(sample.labels, sort_keys=True))
                before, current[series] = _published.get(series), sample.value
                if family.type == "gauge" and sample.name != metrics.LAST_SUCCESS_NAME:
                    if sample.value or before:
                        writes.append((_REPLACE, (*series, process, sample.value, now)))
                elif sample.value == before or sample.name.endswith("_created"):
                    continue
                elif family.type == "gauge":
                    writes.append((_KEEP_LATEST, (*series, "", sample.value, now)))
                else:
                    writes.append((_ADD, (*series, "", sample.value - (before or 0), now)))
        if writes:
            # Sorted, so that processes lock the rows in the same order.
            with transaction.atomic(), connection.cursor() as cursor:
                for statement in (_ADD, _KEEP_LATEST, _REPLACE):
                    cursor.executemany(statement, sorted(row for kind, row in writes if kind == statement))
        _published.update(current)


def publish_last(timeout: float = 1) -> None:
    """Before a stop, which a database that does not answer must not hold up."""

    def attempt() -> None:
        with suppress(DatabaseError, InterfaceError):
            publish()

    thread = threading.Thread(target=attempt, daemon=True)
    thread.start()
    thread.join(timeout)


def forget_dead_processes() -> None:
    with connection.cursor() as cursor:
        statement = "DELETE FROM monitoring_sample WHERE process <> '' AND written_at < %s"
        cursor.execute(statement, [time.time() - 10 * SILENT_SECONDS])


def _loop() -> None:
    while True:
        time.sleep(settings.METRICS_EVERY_SECONDS)
        try:
            close_old_connections()
            publish()
        except (DatabaseError, InterfaceError) as error:
            logs.report_database_down(error)
        except Exception:
            logger.exception("Could not publish the metrics")
