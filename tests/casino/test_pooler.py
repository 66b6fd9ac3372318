"""The casino behind PgBouncer, in both of its modes."""

import psycopg
import pytest

from tests.support.pgbouncer import PgBouncer
from tests.support.postgresql import PostgreSQL
from tests.support.processes import Server


@pytest.mark.parametrize("mode", ["session", "transaction"])
def test_it_sets_up_plays_and_gives_up_on_a_lock(tmp_path, mode):
    with PostgreSQL() as postgresql, PgBouncer(postgresql, mode) as pooler:
        direct = postgresql.create_database("casino")
        with Server(tmp_path, DATABASE_URL=pooler.url("casino"), **pooler.settings) as server:
            player = server.casino.register()
            assert [player.play()["status"] for _ in range(5)] == ["settled"] * 5
            deal = {"table": "ultimate-solo", "bets": {"ante": 1000}}
            with psycopg.connect(direct) as holder:
                holder.execute("LOCK TABLE wallet_account")
                # One waits inside a transaction, and the other in a lone statement.
                assert player.refused("POST", "/hands", deal) == (503, "unavailable")
                assert player.refused("GET", "/wallet") == (503, "unavailable")
                waiting = holder.execute("SELECT count(*) FROM pg_locks WHERE NOT granted").fetchone()
                assert waiting == (0,), "the database must end the waits, and not only the web process"
            assert player.play()["status"] == "settled"
            assert server.run("audit").returncode == 0
