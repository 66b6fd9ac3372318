import logging
import os

import pytest
from django.utils import timezone

from games import timekeeping
from tests.support.clock import Clock
from tests.support.database import start_afresh
from tests.support.in_process import in_process_casino

logging.getLogger("httpx").setLevel(logging.WARNING)

# One more than two cores, since the tests with real processes mostly wait.
WORKERS = 3


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="also run the tests that are marked long")


@pytest.hookimpl(wrapper=True)
def pytest_cmdline_main(config):
    """Run the whole suite in parallel, unless `-n` says otherwise. Tests that are named run in this process."""
    options = config.option
    is_whole = config.args_source is pytest.Config.ArgsSource.TESTPATHS and not options.keyword
    if is_whole and options.numprocesses is None and not (options.usepdb or hasattr(config, "workerinput")):
        options.numprocesses, options.dist, options.loadscopereorder = WORKERS, "loadgroup", False
        # The workers read their options afresh.
        os.environ["PYTEST_ADDOPTS"] = f"{os.environ.get('PYTEST_ADDOPTS', '')} --dist loadgroup"
    return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(config, items):
    if not config.getoption("--long"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("long")])
        items[:] = [item for item in items if not item.get_closest_marker("long")]
    for item in items:
        if "django_db_setup" in item.fixturenames:
            item.add_marker("database")
        # With `--dist loadgroup` one worker takes a whole group, so its servers are started once.
        folder = item.path.parent.name
        item.add_marker(
            pytest.mark.xdist_group(folder if folder == "processes" else f"{folder}.{item.path.stem}")
        )
    yield
    # These take longest and mostly wait, so the other workers have work meanwhile.
    items.sort(key=lambda item: item.path.parent.name not in ("faults", "processes"))


@pytest.fixture
def transactional_db(django_db_setup, django_db_blocker):
    """A fresh casino with real commits. It replaces pytest-django's fixture, whose flush the triggers refuse."""
    with django_db_blocker.unblock():
        start_afresh()
        yield


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(timezone, "now", clock.now)
    monkeypatch.setattr(timekeeping, "now", clock.now)
    monkeypatch.setattr(timekeeping, "roughly_now", clock.now)
    return clock


@pytest.fixture
def casino(transactional_db):
    """The whole product, called in process through its WSGI application."""
    return in_process_casino()
