"""A prepared statement keeps its plan, so one that scans a new table goes on scanning it as it grows."""

import re
import uuid

import pytest
from django.db import connection, transaction

from tests.support.database import stored_models, triggers_lifted
from tests.support.rounds import deal_round, finish_round, seated

pytestmark = pytest.mark.skipif(connection.vendor != "postgresql", reason="These are PostgreSQL's plans")

# Play adds no rows to these.
STEADY_TABLES = {"games_heartbeat", "wallet_account"}


def scans_on_new_tables(statements):
    tables, found = [model._meta.db_table for model in stored_models()], {}
    with triggers_lifted(), transaction.atomic(), connection.cursor() as cursor:
        # The same rows without their statistics, as before autovacuum first comes.
        cursor.execute("".join(f"CREATE TEMPORARY TABLE kept_{name} AS TABLE {name};" for name in tables))
        cursor.execute(f"TRUNCATE {', '.join(tables)} CASCADE")
        cursor.execute("DELETE FROM pg_statistic WHERE starelid::regclass::text = ANY(%s)", [tables])
        cursor.execute("".join(f"INSERT INTO {name} TABLE kept_{name};" for name in tables))
        for sql, parameters in statements.items():
            cursor.execute(f"EXPLAIN {sql}", parameters)
            if scanned := set(re.findall(r"Seq Scan on (\w+)", str(cursor.fetchall()))) - STEADY_TABLES:
                found[sql] = scanned
        transaction.set_rollback(True)
    return found


def test_no_statement_of_play_scans_a_growing_table(casino, clock):
    players, statements = seated(casino, "main-floor", 5), {}
    players[0].put("/limits", {"loss": {"day": 10**8}})

    def keep(execute, sql, parameters, many, context):
        if re.match(r"\s*(SELECT|INSERT|UPDATE|DELETE)", sql):
            statements[sql] = parameters
        return execute(sql, parameters, many, context)

    with connection.execute_wrapper(keep):
        deal = {"table": "ultimate-solo", "bets": {"ante": 1000}}
        for _ in range(60):
            players[0].finish(players[0].succeed("POST", "/hands", deal, key=str(uuid.uuid4())))
        deal_round(clock, "main-floor", {player: {"ante": 1000} for player in players})
        finish_round(clock, "main-floor", players, players[0])

    assert any("api_rememberedanswer" in sql for sql in statements)
    assert scans_on_new_tables(statements) == {}
