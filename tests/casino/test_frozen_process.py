"""PostgreSQL ends a frozen process's transaction only if it is idle, which in the middle of a pipeline it is not."""

from contextlib import closing, suppress

import pytest
from django.db import DEFAULT_DB_ALIAS, Error, connection, connections
from psycopg.pq import PipelineStatus

from casino.core.db import timeouts
from tests.support.api import GRANT
from tests.support.rounds import deal_round, finish_round, seated
from wallet.models import Account

pytestmark = pytest.mark.skipif(
    connection.vendor != "postgresql", reason="These are PostgreSQL's time limits"
)


def test_play_writes_nothing_in_a_pipeline(casino, clock):
    players, pipelined = seated(casino, "main-floor", 3), {}

    def keep(execute, sql, parameters, many, context):
        if not sql.startswith("SELECT"):
            # psycopg's `executemany` opens a pipeline of its own.
            pipelined[sql] = many or connection.connection.info.pipeline_status != PipelineStatus.OFF
        return execute(sql, parameters, many, context)

    with connection.execute_wrapper(keep):
        players[0].play()
        deal_round(clock, "main-floor", {player: {"ante": 1000} for player in players})
        finish_round(clock, "main-floor", players, players[0])

    assert any("INSERT INTO wallet_entry" in sql for sql in pipelined)
    assert [sql for sql in pipelined if pipelined[sql]] == []


def test_a_process_that_freezes_after_a_lone_write_loses_its_lock(casino, monkeypatch):
    player, balances = casino.register(), []
    monkeypatch.setattr(timeouts, "IDLE_SECONDS", 1)

    def freeze_after(execute, *statement):
        execute(*statement)
        # Another process, which gives up after `LOCK_SECONDS`.
        with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as other, other.cursor() as cursor:
            cursor.execute(
                "UPDATE wallet_account SET held = 0 WHERE owner = %s RETURNING balance", [player.id]
            )
            balances.extend(cursor.fetchone())

    # Its own transaction may have been ended by the time that it thaws.
    with closing(connection), suppress(Error), connection.execute_wrapper(freeze_after):
        Account.objects.filter(owner=player.id).update(held=0)

    assert balances == [GRANT]
