"""A statement that travels with the next one must have the effect, and the errors, of one sent at once."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import DatabaseError, IntegrityError, OperationalError, connection, transaction

from casino.core.models import RememberedAnswer
from tests.support.children import wait_until
from wallet import sql

pytestmark = [
    pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite runs each statement at once"),
    pytest.mark.usefixtures("transactional_db"),
]


def remember_later(row_id):
    insert = (
        "INSERT INTO api_rememberedanswer (id, fingerprint, sealed_answer, at) VALUES (%s, '', '', now())"
    )
    sql.write_later(sql.statement(insert, row_id))


def remembered():
    return sorted(RememberedAnswer.objects.values_list("id", flat=True))


def test_every_way_to_read_sees_it():
    every_id = "SELECT id FROM api_rememberedanswer ORDER BY id"
    with transaction.atomic():
        remember_later("a")
        assert sql.query(every_id) == [("a",)]
        remember_later("b")
        assert remembered() == ["a", "b"]
        remember_later("c")
        assert list(sql.stream(every_id)) == [("a",), ("b",), ("c",)]


def test_outside_a_transaction_it_runs_at_once():
    remember_later("twice")
    with pytest.raises(IntegrityError):
        remember_later("twice")


@pytest.mark.parametrize("earlier_uses", [0, 2])
def test_its_error_fails_the_commit_and_no_hook_runs(earlier_uses):
    kept, hooks = [f"kept{number}" for number in range(earlier_uses)], []
    for row_id in kept:
        remember_later(row_id)
    with pytest.raises(IntegrityError), transaction.atomic():
        transaction.on_commit(lambda: hooks.append("ran"))
        remember_later("twice")
        remember_later("twice")
    assert (remembered(), hooks) == (kept, [])


def test_an_error_that_a_later_statement_swallowed_still_fails_the_commit():
    remember_later("taken")
    with pytest.raises(DatabaseError), transaction.atomic():
        remember_later("free")
        remember_later("taken")
        with suppress(IntegrityError):
            sql.query("SELECT 1")
    assert remembered() == ["taken"]


def test_a_savepoint_cannot_undo_the_error_of_a_write_before_it():
    remember_later("taken")
    with pytest.raises(DatabaseError), transaction.atomic():
        remember_later("free")
        remember_later("taken")
        with suppress(IntegrityError), transaction.atomic():
            sql.query("SELECT 1")
    assert remembered() == ["taken"]


def test_a_rollback_leaves_nothing_for_the_next_transaction():
    with transaction.atomic():
        remember_later("undone")
        transaction.set_rollback(True)
    with transaction.atomic():
        remember_later("kept")
    assert remembered() == ["kept"]


@pytest.mark.parametrize("inside", ["free", "before"])
def test_a_savepoint_undoes_only_the_writes_inside_it_even_one_that_would_fail(inside):
    with transaction.atomic():
        remember_later("before")
        with suppress(LookupError), transaction.atomic():
            remember_later(inside)
            raise LookupError
        remember_later("later")
    assert remembered() == ["before", "later"]


def swallow_it(require):
    with suppress(LookupError):
        sql.query("SELECT 1")
    require()


@pytest.mark.parametrize(
    "then",
    [
        pytest.param(lambda require: require(), id="no next statement"),
        pytest.param(lambda _: sql.query("SELECT 1"), id="plain SQL"),
        pytest.param(lambda _: sql.query("SELECT 1/0"), id="a statement that fails"),
        pytest.param(lambda _: remembered(), id="the ORM"),
        pytest.param(lambda _: transaction.savepoint(), id="a savepoint"),
        swallow_it,
    ],
)
def test_a_required_row_that_is_missing_undoes_what_travelled_with_it(then):
    with pytest.raises(LookupError), transaction.atomic():
        require = sql.require_later("SELECT 1 WHERE FALSE", [], otherwise=LookupError)
        remember_later("undone")
        then(require)
    assert remembered() == []


def test_nothing_is_committed_beside_a_required_row_that_nobody_checked():
    with pytest.raises(DatabaseError, match="before the commit"), transaction.atomic():
        sql.require_later("SELECT 1 WHERE FALSE", [], otherwise=LookupError)
        remember_later("undone")
    assert remembered() == []


def test_the_rows_of_a_statement_that_never_ran_are_an_error():
    with transaction.atomic():
        rows = connection.fetch_later("SELECT 1", [])
        transaction.set_rollback(True)
    with pytest.raises(DatabaseError):
        rows()


def test_more_than_the_sockets_hold_goes_both_ways():
    text = "x" * 8_000_000
    with transaction.atomic():
        echoes = [connection.fetch_later("SELECT %s::text", [text]) for _ in range(4)]
        assert [len(rows()[0][0]) for rows in echoes] == [len(text)] * 4


def test_a_connection_lost_on_the_way_is_an_outage_and_commits_nothing():
    with pytest.raises(OperationalError), transaction.atomic():
        remember_later("lost")
        connection.fetch_later("SELECT pg_terminate_backend(pg_backend_pid())", [])
    connection.close()
    assert remembered() == []


def test_other_threads_run_while_it_waits_for_their_lock():
    lock = "SELECT pg_advisory_xact_lock(1)"

    def wait_for_the_lock():
        try:
            with transaction.atomic():
                connection.fetch_later(lock, [])
                remember_later("waited")
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as thread:
        with transaction.atomic():
            sql.query(lock)
            waiter = thread.submit(wait_for_the_lock)
            wait_until(lambda: sql.query("SELECT 1 FROM pg_locks WHERE NOT granted"))
        waiter.result()
    assert remembered() == ["waited"]
