"""`celery -A casino worker` and `celery -A casino beat` run the periodic jobs. No request sends a task."""

import fcntl
import gc
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from celery import Celery, signals
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError, connections
from django.utils.module_loading import import_string

from casino.cli import fail
from casino.core import logs
from casino.management.base import start_django
from casino.periodic import JOBS, Job
from fairness.errors import WrongKey

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "casino.settings")

# The environment variable in which a worker tells its processes the folder of their lock files.
_LOCK_FOLDER = "CELERY_CASINO_LOCKS"

app = Celery("casino")


def _configuration() -> dict[str, Any]:
    try:
        start_django()
        if not settings.REDIS_URL:
            fail("Celery needs REDIS_URL. Without it, `casino serve` runs the periodic jobs itself.")
    except ImproperlyConfigured as error:
        fail(str(error))
    return {
        "broker_url": settings.REDIS_URL,
        "broker_connection_retry_on_startup": True,
        "broker_connection_max_retries": None,
        "broker_transport_options": {
            "socket_timeout": 2,
            "socket_connect_timeout": 2,
            "max_retries": 0,
            # A lost task needs no second delivery: the next one does its work.
            "ack_emulation": False,
        },
        "task_queues": {queue: {"exchange": queue, "routing_key": queue} for queue in ("prompt", "slow")},
        "task_default_queue": "prompt",
        "task_ignore_result": True,
        "task_publish_retry": False,
        # No job runs twice at once in a worker, so with a process for each, none waits for another.
        "worker_concurrency": len(JOBS) + 1,
        # On a busy machine, that many take longer to start than the default allows.
        "worker_proc_alive_timeout": 30,
        "worker_prefetch_multiplier": 1,
        "worker_cancel_long_running_tasks_on_connection_loss": False,
        "CELERY_DB_REUSE_MAX": 1000,
        # It keeps no file, since a worker runs every job when it starts.
        "beat_scheduler": "celery.beat:Scheduler",
        "beat_enable_remote_control": True,
        "beat_schedule": {job.name: {"task": f"casino.{job.name}", "schedule": job.period} for job in JOBS},
    }


@contextmanager
def _alone_in_this_worker(job: Job) -> Iterator[bool]:
    """Yield whether the job's lock was taken. Each worker has its own, so a frozen worker stops no other."""
    folder = Path(os.environ[_LOCK_FOLDER])
    # A cleaner of temporary files may have removed it.
    folder.mkdir(mode=0o700, exist_ok=True)
    with (folder / job.name).open("w") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            taken = True
        except BlockingIOError:
            taken = False
        yield taken


def _register(job: Job) -> None:
    @app.task(name=f"casino.{job.name}", queue=job.queue, expires=max(job.period, 60), shared=False)  # type: ignore[untyped-decorator]
    def task() -> None:
        from casino.server import jobs

        jobs.run(job, lambda: _alone_in_this_worker(job))


def _prepare_worker(**_: Any) -> None:
    from casino.core.db import schema
    from casino.operations import setup

    try:
        # A database that is away or not set up yet is no reason to stop: the jobs wait for it.
        with suppress(DatabaseError):
            if not schema.unapplied():
                setup.check_settings_fit()
    except (ImproperlyConfigured, WrongKey) as error:
        fail(str(error))
    connections.close_all()
    os.environ[_LOCK_FOLDER] = tempfile.mkdtemp(prefix="casino-worker-")
    # Before the fork, so that the processes share the code.
    for function in ("casino.server.jobs.run", *(job.function for job in JOBS)):
        import_string(function)
    # Or each process's collector would touch, and so copy, all of it.
    gc.freeze()


def _start_afresh(**_: Any) -> None:
    """Drop what piled up while no worker ran, and run each job once, so that restarts starve no rare one."""
    app.control.purge()
    for job in JOBS:
        app.tasks[f"casino.{job.name}"].delay()


def _remove_locks(**_: Any) -> None:
    shutil.rmtree(os.environ[_LOCK_FOLDER], ignore_errors=True)


def _keep_our_logging(*, loglevel: int | None, logfile: str | None, **_: Any) -> None:
    logs.follow_celery(loglevel, logfile)


app.add_defaults(_configuration)
for _job in JOBS:
    _register(_job)
signals.setup_logging.connect(_keep_our_logging)
signals.worker_init.connect(_prepare_worker)
signals.worker_ready.connect(_start_afresh)
signals.worker_shutdown.connect(_remove_locks)
