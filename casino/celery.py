"""`celery -A casino worker` and `celery -A casino beat` run the periodic jobs. No request sends a task."""

import os
from typing import Any

from celery import Celery, signals
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from casino.cli import fail
from casino.core import logs
from casino.periodic import JOBS, Job
from casino.server import broker
from casino.server.worker import Lanes

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "casino.settings")

app = Celery("casino", amqp=broker.AMQP)
_lanes = Lanes()


def _task_name(job: Job) -> str:
    return f"casino.{job.name}"


def _configuration() -> dict[str, Any]:
    try:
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
        "task_default_queue": broker.QUEUE,
        "task_ignore_result": True,
        "task_publish_retry": False,
        # A task only wakes its job, so one consumer is enough and none is ever busy.
        "worker_pool": "solo",
        "worker_prefetch_multiplier": 0,
        "worker_cancel_long_running_tasks_on_connection_loss": True,
        "beat_scheduler": "casino.server.broker:Scheduler",
        "beat_enable_remote_control": True,
        "beat_schedule": {
            job.name: {
                "task": _task_name(job),
                "schedule": job.every_seconds,
                "options": {"expires": max(job.every_seconds, 5)},
            }
            for job in JOBS
        },
    }


def _register(job: Job) -> None:
    def wake() -> None:
        _lanes.wake(job)

    app.task(wake, name=_task_name(job), shared=False)


def _keep_our_logging(*, loglevel: int | None, logfile: str | None, **_: Any) -> None:
    logs.follow_celery(loglevel, logfile)


app.add_defaults(_configuration)
for _job in JOBS:
    _register(_job)
signals.setup_logging.connect(_keep_our_logging)
signals.worker_ready.connect(lambda **_: _lanes.start(), weak=False)
signals.worker_shutdown.connect(lambda **_: _lanes.stop(), weak=False)
