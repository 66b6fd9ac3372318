"""Plain SQL on PostgreSQL goes past Django's and psycopg's cursors, and must behave as it would through them."""

from datetime import UTC, datetime

import pytest
from django.db import DataError, IntegrityError, OperationalError, connection, transaction
from django.db.transaction import TransactionManagementError

from casino.core.db.postgresql.prepared import MAX_KEPT, MAX_USES
from casino.core.models import RememberedAnswer
from wallet import sql

pytestmark = [
    pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite uses Django's cursor"),
    pytest.mark.usefixtures("transactional_db"),
]


def remember(row_id):
    sql.query(
        "INSERT INTO api_rememberedanswer (id, fingerprint, sealed_answer, at) VALUES (%s, '', '', now())",
        [row_id],
    )


def prepared():
    with connection.cursor() as cursor:
        cursor.execute("SELECT statement FROM pg_prepared_statements")
        return [statement for (statement,) in cursor.fetchall()]


def test_values_come_back_as_they_went_before_and_after_preparing():
    values = ("50%s off, $1 'ünï' \\", 2**62, True, None, datetime(2026, 3, 4, 5, 6, 7, 8, UTC), "")
    statement = "SELECT %s::text, %s::bigint, %s::boolean, %s::text, %s::timestamptz, %s::text, '100%%'"
    for _ in range(3):
        assert sql.query(statement, values) == [(*values, "100%")]


def test_a_nul_is_refused_and_never_cuts_a_value_short():
    with pytest.raises(DataError):
        remember("first\0second")
    assert not RememberedAnswer.objects.exists()


def test_the_first_statement_of_a_transaction_is_rolled_back_with_it():
    with pytest.raises(IntegrityError), transaction.atomic():
        remember("twice")
        remember("twice")
    assert not RememberedAnswer.objects.exists()


def test_nothing_runs_in_a_transaction_that_is_marked_for_rollback():
    with transaction.atomic():
        transaction.set_rollback(True)
        with pytest.raises(TransactionManagementError):
            remember("late")


def test_a_refused_command_keeps_the_prepared_statements():
    with transaction.atomic():
        for _ in range(10):
            assert sql.query("SELECT 'kept'") == [("kept",)]
            assert not RememberedAnswer.objects.exists()
        transaction.set_rollback(True)
    assert "SELECT 'kept'" in prepared()


def test_only_the_most_recent_statements_stay_prepared():
    for number in range(MAX_KEPT + 50):
        for _ in range(2):
            assert sql.query(f"SELECT {number}") == [(number,)]
    assert sorted(prepared()) == sorted(f"SELECT {number}" for number in range(50, MAX_KEPT + 50))


def test_a_statement_in_constant_use_is_planned_anew_now_and_then():
    for number in range(MAX_USES + 20):
        assert sql.query("SELECT %s::int AS busy", [number]) == [(number,)]
    runs = "SELECT generic_plans + custom_plans FROM pg_prepared_statements WHERE statement LIKE '%%AS busy'"
    assert sql.query(runs) == [(18,)]


def test_a_lost_connection_is_an_outage_and_the_next_one_prepares_anew():
    for _ in range(2):
        sql.query("SELECT 1")
    with pytest.raises(OperationalError):
        sql.query("SELECT pg_terminate_backend(pg_backend_pid())")
    with pytest.raises(OperationalError):
        sql.query("SELECT 1")
    connection.close()
    assert sql.query("SELECT 1") == [(1,)]
