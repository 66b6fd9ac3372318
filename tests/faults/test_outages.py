"""While the database is down or cannot grow, callers get a 503, and service returns with no restart."""

import os
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest

from tests.faults.mishaps import kill_with_children
from tests.support.children import wait_until
from tests.support.postgresql import PostgreSQL
from tests.support.processes import Server

DEAL = {"table": "ultimate-solo", "bets": {"ante": 1000}}
# Half of the lock timeout and of SQLite's busy timeout, so a request that waits for either fails the test.
PATIENCE_SECONDS = 5


def limit_file_size(process, size):
    """As the process's own user, since even root may lack the right to limit another's."""
    family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
    script = f"for pid; do prlimit --pid $pid --fsize={size}: ; done"
    owner = {"user": family[0].uids().real, "group": family[0].gids().real} if os.geteuid() == 0 else {}
    subprocess.run(
        ["sh", "-c", script, "sh", *(str(one.pid) for one in family)], capture_output=True, **owner
    )


@contextmanager
def full_disk(process):
    """No write past a file's first bytes succeeds."""
    if sys.platform != "linux":
        pytest.skip("needs Linux's prlimit")
    limit_file_size(process, 1)
    yield
    limit_file_size(process, "unlimited")


@contextmanager
def down(database):
    kill_with_children(database.process)
    yield


def check_outage(server, outage, recover=lambda: None):
    player = server.casino.register()
    before, pid = player.wallet, server.process.pid
    with outage:
        player.http.timeout = PATIENCE_SECONDS
        for _ in range(20):
            answer = player.send("POST", "/hands", DEAL, key="deal")
            assert (answer.status_code, answer.json()["code"]) == (503, "unavailable")
            assert int(answer.headers["Retry-After"]) > 0
        assert server.status_of("/healthz") == 503
    recover()
    player.http.timeout = 30
    wait_until(lambda: server.status_of("/healthz") == 200)
    assert player.wallet == before
    hand = player.post("/hands", DEAL, key="deal")
    assert hand["fairness"]["nonce"] == 0
    assert player.finish(hand)["status"] == "settled"
    assert (server.process.pid, server.running) == (pid, True)
    assert server.run("audit").returncode == 0


@pytest.mark.parametrize("outage", [down, lambda database: full_disk(database.process)], ids=["down", "full"])
@pytest.mark.long
def test_postgresql(tmp_path, outage):
    with (
        PostgreSQL() as database,
        Server(tmp_path, DATABASE_URL=database.create_database("casino")) as server,
    ):
        # PostgreSQL stops itself when it cannot write its log.
        check_outage(server, outage(database), database.start)


@pytest.mark.long
def test_sqlite_full(tmp_path):
    with Server(tmp_path) as server:
        check_outage(server, full_disk(server.process))
