"""A damaged row or a frozen worker spoils only its own work, and the journal goes on."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import OperationalError, connection

from casino.accounts.models import PlayerActivity
from casino.compliance import audit, daily
from casino.compliance.models import DailyReturn, DailyTotal
from casino.core.alerts import open_alerts
from casino.journal import sequencer
from casino.journal.models import JournalRecord, QueuedFact
from fairness.models import SeedPair
from games.models import Event
from tests.casino.compliance.audit.tampering import run_sql
from tests.casino.compliance.exporting import export, run
from tests.support.children import wait_until


def catch_up():
    sequencer.drain()
    daily.update()
    assert not QueuedFact.objects.exists()


def report(casino, name):
    return casino.operator.get(f"/operator/reports/{name}")["results"]


def hands_by_game(casino):
    assert report(casino, "liability") and report(casino, "rtp")
    return {row["ruleset"]: row["hands"] for row in report(casino, "games")}


@pytest.mark.parametrize(
    ("model", "damage"),
    [
        (DailyReturn, {"base_squares": "x"}),
        (DailyReturn, {"wagered": 0}),
        (DailyTotal, {"hands": 2**63 - 1}),
    ],
)
def test_a_bad_daily_total_spoils_only_itself(casino, model, damage):
    player = casino.player()
    player.play()
    catch_up()
    model.objects.update(**damage)
    player.play()
    player.play("holdem-bonus-solo")
    catch_up()

    assert hands_by_game(casino)["holdem-bonus"] == 1
    assert open_alerts().get().subject.startswith(model._meta.db_table)
    assert run("rebuild").status == 0
    assert hands_by_game(casino) == {"ultimate": 2, "holdem-bonus": 1}
    assert audit.run() == []


def test_a_damaged_event_spoils_only_its_hand(casino):
    player = casino.player()
    ended, _, still_open = player.play(), player.play(), player.deal()
    for hand in (ended, still_open):
        run_sql("UPDATE games_event SET data = '{}' WHERE hand = %s AND type = 'hand_dealt'", hand["id"])
    assert hands_by_game(casino) == {"ultimate": 2}
    catch_up()

    assert hands_by_game(casino) == {"ultimate": 1}
    assert {alert.subject for alert in open_alerts()} == {f"hand {ended['id']}", f"hand {still_open['id']}"}


def test_verify_says_that_a_seed_was_lost(casino, tmp_path):
    player = casino.player()
    player.play()
    hand = player.deal()
    SeedPair.objects.filter(owner=player.id).update(sealed_seed="damaged")
    casino.operator.post(f"/operator/hands/{hand['id']}/void", {"reason": "Damaged"})

    status, text = run("verify", export(tmp_path))
    assert status == 0 and "1 seed that the casino says it lost" in text.partition("Not verified")[2]
    assert audit.run() == []


def test_a_fact_that_cannot_be_read_is_journalled_as_lost(casino):
    casino.player().play()
    event = Event.objects.latest("id").id
    run_sql("UPDATE games_event SET at = 'infinity' WHERE id = %s", event)
    catch_up()
    assert list(JournalRecord.objects.filter(kind="lost").values_list("key", flat=True)) == [str(event)]


@pytest.mark.parametrize("frozen_after", ["compliance_playeractivity", "INSERT INTO"])
def test_a_frozen_sequencer_does_not_stop_a_second_one(casino, frozen_after):
    if frozen_after == "INSERT INTO" and connection.vendor != "postgresql":
        pytest.skip("SQLite has one writer at a time.")
    frozen, thawed = threading.Event(), threading.Event()

    def freeze(execute, sql, *rest):
        result = execute(sql, *rest)
        if frozen_after in sql:
            frozen.set()
            thawed.wait(120)
        return result

    def first_worker():
        try:
            with connection.execute_wrapper(freeze):
                sequencer.drain()
        finally:
            connection.close()

    def second_worker_gets_through():
        try:
            return sequencer.drain()
        except OperationalError:
            return False

    PlayerActivity.record("before", PlayerActivity.Kind.LOGGED_OUT)
    with ThreadPoolExecutor() as pool:
        pool.submit(first_worker)
        try:
            assert frozen.wait(60)
            PlayerActivity.record("during", PlayerActivity.Kind.LOGGED_OUT)
            wait_until(second_worker_gets_through)
        finally:
            thawed.set()
    notes = JournalRecord.objects.filter(type="logged_out").order_by("position")
    assert [record.player for record in notes] == ["before", "during"]
    assert audit.run() == []
