"""A backup that is taken while bots play restores into a casino that passes its audit and plays on."""

import shutil
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from random import Random

import pytest

from tests.faults.run import hire_bots, playing
from tests.support.api import Casino, Player
from tests.support.children import wait_until
from tests.support.postgresql import PostgreSQL, program
from tests.support.processes import Server


@contextmanager
def busy(server):
    """Yields a player whose hand stays open."""
    gamblers, _, cashiers = hire_bots(server.casino, [server.casino.http], Random(1))
    bystander = server.casino.register()
    bystander.deal()
    with playing([*gamblers, *cashiers]):
        wait_until(
            lambda: server.casino.operator.get("/operator/hands?table=card-room&status=settled")["results"]
        )
        yield bystander
    assert not [bot.failure for bot in (*gamblers, *cashiers) if bot.failure]


def check_restored(restored, player):
    audit = restored.run("audit")
    assert audit.returncode == 0, audit.stdout + audit.stderr
    with restored:
        returning = Player(Casino.at(restored.url, None).http, player.token, vars(player))
        (hand,) = returning.get("/hands?status=open")["results"]
        assert returning.finish(hand)["status"] == "settled"


@pytest.mark.long
def test_postgresql(tmp_path):
    dump = tmp_path / "casino.dump"
    with PostgreSQL() as database:
        first, second = database.create_database("casino"), database.create_database("restored")
        with Server(tmp_path, DATABASE_URL=first) as server, busy(server) as player:
            subprocess.run([program("pg_dump"), "--format=custom", f"--file={dump}", first], check=True)
        subprocess.run(
            [program("pg_restore"), "--single-transaction", f"--dbname={second}", dump], check=True
        )
        check_restored(Server(tmp_path, name="restored", DATABASE_URL=second), player)


@pytest.mark.long
def test_sqlite(tmp_path):
    data, copy = tmp_path / "casino-data", tmp_path / "copy"
    with Server(tmp_path) as server, busy(server) as player:
        shutil.copytree(data, copy, ignore=shutil.ignore_patterns("casino.sqlite3*"))
        with closing(sqlite3.connect(data / "casino.sqlite3")) as source:
            source.execute("VACUUM INTO ?", [str(copy / "casino.sqlite3")])
    check_restored(Server(tmp_path, name="restored", CASINO_DATA_DIR=copy), player)
