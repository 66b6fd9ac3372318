"""Runs periodic jobs, for a Celery task or on the threads of `serve`, and records how they went."""

import threading
import time
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext

from django.db import connection
from django.utils.module_loading import import_string

from casino.core import logs
from casino.core.db import schema
from casino.monitoring import lateness
from casino.monitoring.models import JobStatus
from casino.periodic import Job

# A job that runs less often than this gives its connection back between runs.
_KEEP_CONNECTION_SECONDS = 2


def run(job: Job, lock: Callable[[], AbstractContextManager[bool]] = lambda: nullcontext(True)) -> None:
    """Run the job for one `job.period`: once, or repeatedly if it is due more than once a second.

    A run is skipped if `lock` yields False. A failure is logged and counted, and the next run tries again.
    """
    if not logs.attempt("Checking the schema", schema.require_usable_lately):
        return
    started, outcomes = time.monotonic(), []
    with lateness.tallied_apart() as tally:
        for repeat in range(round(job.period / job.every_seconds)):
            time.sleep(max(0, started + repeat * job.every_seconds - time.monotonic()))
            with lock() as taken:
                if taken:
                    outcomes.append(
                        logs.attempt(f"The job {job.name}", lambda: import_string(job.function)())
                    )
            if time.monotonic() - started > job.period:
                break
    if outcomes:
        logs.attempt(f"Recording the job {job.name}", lambda: JobStatus.record(job.name, outcomes, tally))
    if job.every_seconds > _KEEP_CONNECTION_SECONDS:
        connection.close()


def run_on_threads(jobs: Iterable[Job]) -> None:
    """Keep running each job on a thread of its own. A stop cuts them short, which any job must survive."""

    def loop(job: Job) -> None:
        while True:
            next_run = time.monotonic() + job.period
            run(job)
            time.sleep(max(0, next_run - time.monotonic()))

    for job in jobs:
        threading.Thread(target=loop, args=[job], name=f"job-{job.name}", daemon=True).start()
