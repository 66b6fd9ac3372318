"""DATABASE_URL with several hosts, and CASINO_REPLICA_URL. The fault run has the failovers."""

import pytest
from django.core.exceptions import ImproperlyConfigured

from casino.core import environment
from tests.support.children import wait_until
from tests.support.processes import Server
from tests.support.standby import Pair


@pytest.mark.parametrize(
    ("hosts", "host", "port"),
    [
        ("one,two", "one,two", ","),
        ("one:5433,two:5434", "one,two", "5433,5434"),
        ("one,two:5434", "one,two", ",5434"),
        ("[::1]:5433,two", "::1,two", "5433,"),
    ],
)
def test_a_list_of_hosts_is_read_as_libpq_reads_it(monkeypatch, hosts, host, port):
    monkeypatch.setenv("DATABASE_URL", f"postgres://casino:a%40b@{hosts}/casino")
    config = environment.database(pooler="session")
    assert (config["HOST"], config["PORT"], config["PASSWORD"]) == (host, port, "a@b")
    assert config["OPTIONS"]["target_session_attrs"] == "read-write"


@pytest.mark.parametrize(
    ("primary", "replica"), [("", "postgres://two/casino"), ("postgres://one/casino", "two")]
)
def test_a_replica_that_cannot_be_one_is_named(monkeypatch, primary, replica):
    monkeypatch.setenv("DATABASE_URL", primary)
    monkeypatch.setenv("CASINO_REPLICA_URL", replica)
    with pytest.raises(ImproperlyConfigured, match="CASINO_REPLICA_URL"):
        environment.databases(pooler="session")


def test_reports_and_exports_read_the_replica_only_while_it_is_up_to_date(tmp_path):
    def play_and_read():
        """Whether the report, and the export, were read from the replica. Both must have every hand."""
        hands.append(player.play())
        start = len(statements())
        report = operator.get("/operator/reports/games")["results"]
        assert sum(row["hands"] for row in report) == len(hands)
        middle = len(statements())
        operator.post("/operator/exports", {"player": player.id})
        manifest = wait_until(lambda: operator.get("/operator/exports")["results"][0]["manifest"])
        assert manifest["counts"]["event"]["hand_settled"] == len(hands)
        return "games_handsummary" in statements()[start:middle], "journalrecord" in statements()[middle:]

    def statements():
        return (pair.standby.folder / "log").read_text()

    with Pair() as pair:
        url = pair.create_database("casino")
        pair.standby.stop()
        pair.standby.settings["log_statement"] = "all"
        pair.standby.start()
        with Server(tmp_path, DATABASE_URL=url, CASINO_REPLICA_URL=url) as server:
            operator, player, hands = server.casino.operator, server.casino.player(), []
            # On a busy machine, the replica may really be behind at first.
            wait_until(lambda: play_and_read() == (True, True), explain=lambda: server.log)

            pair.standby.ask("SELECT pg_wal_replay_pause()")
            assert play_and_read() == (False, False)
            assert "the replica is behind" in server.log

            pair.primary.kill()
            pair.promote()
            pair.primary.stop()
            pair.primary.settings["synchronous_standby_names"] = ""
            pair.primary.start()
            server.wait_until_ready()
            assert play_and_read() == (False, False)
            assert "the replica is unavailable" in server.log
