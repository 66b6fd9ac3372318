"""Runs periodic jobs, each on a thread of its own: none waits for another, or overlaps itself in a process."""

import logging
import os
import sys
import threading
import time
from collections.abc import Iterable
from typing import NoReturn

from django.db import InterfaceError, OperationalError, close_old_connections, connection
from django.utils.module_loading import import_string

from casino.core import logs, metrics
from casino.monitoring import publisher
from casino.periodic import Job

logger = logging.getLogger(__name__)

# A job that runs less often than this gives its connection back between runs.
_KEEP_CONNECTION_SECONDS = 2


class JobThread:
    def __init__(self, job: Job, *, self_timed: bool) -> None:
        self.job = job
        self._self_timed = self_timed
        self._wanted = threading.Event()
        self._stopping = False
        # A daemon, since any job may be cut short and a slow one must not hold up a stop.
        self._thread = threading.Thread(target=self._loop, name=f"job-{job.name}", daemon=True)

    def wake(self) -> None:
        """Run the job now, or once more after the run in progress."""
        self._wanted.set()
        if self._thread.ident is None:
            self._thread.start()

    def ask_to_stop(self) -> None:
        self._stopping = True
        self._wanted.set()

    def join(self, timeout: float) -> None:
        if self._thread.is_alive():
            self._thread.join(timeout)

    def _loop(self) -> None:
        while not self._stopping:
            self._wanted.clear()
            next_run = time.monotonic() + self.job.every_seconds
            run(self.job)
            if not self._stopping:
                self._wanted.wait(max(0, next_run - time.monotonic()) if self._self_timed else None)
        connection.close()


class Runner:
    """Jobs run when they are woken, and with `self_timed` at their own intervals from then on."""

    def __init__(self, jobs: Iterable[Job], *, self_timed: bool) -> None:
        self._threads = {job.name: JobThread(job, self_timed=self_timed) for job in jobs}

    def wake(self, name: str) -> None:
        self._threads[name].wake()

    def wake_all(self) -> None:
        for thread in self._threads.values():
            thread.wake()

    def stop(self, timeout: float = 2) -> None:
        give_up = time.monotonic() + timeout
        for thread in self._threads.values():
            thread.ask_to_stop()
        for thread in self._threads.values():
            thread.join(max(0, give_up - time.monotonic()))
        publisher.publish_last()


def exit_now() -> NoReturn:
    """Python's own exit would wait for any thread that is stuck on a database that does not answer."""
    logging.shutdown()
    sys.stdout.flush()
    os._exit(0)


def run(job: Job) -> None:
    """One run. A failure is logged and counted, and the next run tries again."""
    try:
        close_old_connections()
        import_string(job.function)()
    except (OperationalError, InterfaceError) as error:
        metrics.JOB_FAILURES.labels(job.name).inc()
        logs.report_database_down(error)
    except Exception:
        metrics.JOB_FAILURES.labels(job.name).inc()
        logger.exception("The job %s failed", job.name)
    else:
        metrics.JOB_LAST_SUCCESS.labels(job.name).set_to_current_time()
    if job.every_seconds > _KEEP_CONNECTION_SECONDS:
        connection.close()
