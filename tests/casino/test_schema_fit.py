"""A process refuses a schema that is too old or too new for it, and runs beside any other."""

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.test import Client

from casino.core.db import schema
from casino.monitoring.models import JobStatus
from casino.operations import setup
from casino.periodic import Job
from casino.server import jobs


@pytest.fixture
def later_release(casino, monkeypatch):
    """Record a migration that this release does not know, and run its statement. The test's end undoes both."""

    def migrate(name, statement=None):
        MigrationRecorder(connection).record_applied("monitoring", name)
        if statement:
            with connection.cursor() as cursor:
                cursor.execute(statement)

    monkeypatch.setattr(schema, "RECHECK_SECONDS", 0)
    monkeypatch.setattr(schema, "_recheck_at", 0)
    # Inside a transaction, Django's clean-up between jobs would close the connection.
    monkeypatch.setattr("casino.core.logs.close_old_connections", lambda: None)
    with transaction.atomic():
        yield migrate
        transaction.set_rollback(True)


@pytest.fixture
def web(settings):
    settings.MIDDLEWARE = [*settings.MIDDLEWARE, "casino.server.middleware.fitting_settings_only"]
    return Client()


def job_runs():
    jobs.run(Job("probe", "time.time", 1, "prompt"))
    return JobStatus.objects.filter(name="probe").exists()


@pytest.mark.parametrize("column", ["integer NULL", "integer NOT NULL DEFAULT 0"])
def test_it_runs_beside_a_new_column_that_it_need_not_fill(later_release, web, column):
    later_release(f"9001_{len(column)}", f"ALTER TABLE monitoring_jobstatus ADD COLUMN extra {column}")
    assert web.get("/healthz").status_code == 200
    assert job_runs()


@pytest.mark.parametrize(
    ("name", "statement", "cause"),
    [
        ("9002_needs_stop", None, "its migration monitoring.9002_needs_stop"),
        ("9003_gone", "DROP TABLE monitoring_writeprobe", "the removal of monitoring_writeprobe"),
        (
            "9004_gone",
            "ALTER TABLE monitoring_writeprobe DROP COLUMN padding",
            "the removal of monitoring_writeprobe.padding",
        ),
        (
            "9005_required",
            "ALTER TABLE monitoring_writeprobe ADD COLUMN extra integer NOT NULL",
            "the required column monitoring_writeprobe.extra",
        ),
    ],
)
def test_running_processes_stop_and_none_starts(later_release, web, name, statement, cause):
    assert web.get("/api/v1/tables").status_code == 200
    later_release(name, statement)
    for path in ("/api/v1/tables", "/healthz"):
        response = web.get(path)
        assert (response.status_code, cause in response.json()["detail"]) == (503, True)
    assert not job_runs()
    for start in (setup.prepare, setup.require_prepared):
        with pytest.raises(ImproperlyConfigured, match=cause):
            start()


def test_a_database_that_lacks_a_migration_is_refused(later_release, web):
    MigrationRecorder(connection).record_unapplied("monitoring", "0002_job_status")
    assert "Run `casino setup`" in web.get("/api/v1/tables").json()["detail"]
    assert not job_runs()
