"""How Celery treats a Redis that stops, freezes or fills up."""

import logging
from contextlib import suppress
from typing import Any

from celery import beat
from celery.app import amqp
from kombu import connection

logger = logging.getLogger(__name__)

QUEUE = "casino"
# With no worker, beat would add about a million messages a day.
MAX_QUEUED = 100


class Connection(connection.Connection):
    def ensure_connection(self, *args: Any, **options: Any) -> Any:
        """Try every second. Celery's own pauses grow to 30 seconds, and the clocks would wait as long."""
        pauses = {"interval_start": 1, "interval_step": 0, "interval_max": 1}
        return super().ensure_connection(*args, **options | pauses)  # type: ignore[no-untyped-call]


class AMQP(amqp.AMQP):  # type: ignore[misc]
    Connection = Connection


class Scheduler(beat.Scheduler):  # type: ignore[misc]
    """It keeps no file, since a worker runs every job when it starts."""

    def adjust(self, n: float, drift: float = 0) -> float:
        """Celery wakes 10 ms early and spins. At ten ticks a second, that is a tenth of a core."""
        return n

    def apply_entry(self, entry: beat.ScheduleEntry, producer: Any = None) -> None:
        try:
            if producer.channel.client.llen(QUEUE) < MAX_QUEUED:
                self.apply_async(entry, producer=producer, advance=False)
            else:
                logger.warning("No worker is taking tasks")
        except Exception as error:
            logger.error("Redis is unavailable: %s", error)
            self._reconnect_before_next_task()

    def _reconnect_before_next_task(self) -> None:
        with suppress(Exception):
            self.connection.collect()
        del self.connection, self.producer
