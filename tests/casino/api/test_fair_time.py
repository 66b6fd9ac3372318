"""An outage of ours is not the player's timeout, and the only clock that counts is the database's."""

import threading
import time
from contextlib import contextmanager
from datetime import datetime

import psycopg
import pytest
from django.db import InterfaceError, InternalError, OperationalError, connection, transaction

from games import housekeeping, live, uptime
from games.models import Heartbeat
from tests.support.api import own_seat
from tests.support.rounds import deal_round, seated

SLUG, ANTE = "main-floor", {"ante": 1000}
on_postgresql = pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has no row locks")


@pytest.fixture
def serve(clock):
    """Lets so many seconds pass while a web process beats."""
    pulse = uptime.Pulse()

    def serve(seconds=0):
        pulse.beat()
        for _ in range(seconds):
            clock.forward(1)
            pulse.beat()

    serve.pulse = pulse
    return serve


@pytest.fixture
def player(casino):
    return seated(casino, SLUG, 1)[0]


@pytest.fixture
def hand(clock, player, serve):
    """A live hand that was dealt just now, long after the casino came up."""
    dealt = deal_round(clock, SLUG, {player: ANTE})
    now = clock.now()
    Heartbeat.objects.create(at=now, resumed_at=now.replace(year=2020))
    return dealt


def timeouts(player, hand):
    return sum(
        decision["timed_out"] for decision in own_seat(player.get(f"/hands/{hand['id']}"))["decisions"]
    )


def seconds_left(table):
    return round(
        (
            datetime.fromisoformat(table["deadline"]) - datetime.fromisoformat(table["server_time"])
        ).total_seconds()
    )


@contextmanager
def stuck_process(statement, *parameters):
    """Another connection, which keeps the locks that the statement takes."""
    parts = connection.get_connection_params()
    with psycopg.connect(**{name: parts[name] for name in ("dbname", "user", "host", "port")}) as stuck:
        stuck.execute(statement, parameters)
        yield stuck


def test_a_player_who_was_served_throughout_times_out_on_time(player, hand, serve):
    serve(21)
    assert timeouts(player, hand) == 1


@pytest.mark.parametrize(("served", "down"), [(1, 20), (17, 5), (2, 16), (19, 2)])
def test_a_whole_clock_follows_any_outage_in_a_decision(clock, player, hand, serve, served, down):
    serve(served)
    clock.forward(down)
    serve(3)
    assert (timeouts(player, hand), seconds_left(player.table())) == (0, pytest.approx(17, abs=2))
    serve(19)
    assert timeouts(player, hand) == 1


def test_each_outage_counts_and_none_needs_a_beat_first(clock, player, hand, serve):
    for _ in range(3):
        clock.forward(22)
        housekeeping.advance_tables()
    assert player.act(hand, "bet_4x")["status"] == "open"
    assert timeouts(player, hand) == 0


def test_a_beat_that_failed_is_an_outage_however_short(player, hand, serve):
    def refuse(*_):
        raise OperationalError

    serve(19)
    with connection.execute_wrapper(refuse), pytest.raises(OperationalError):
        serve.pulse.beat()
    serve(2)
    assert timeouts(player, hand) == 0


def test_a_solo_hand_gets_ten_minutes_after_an_outage(casino, clock, serve):
    player = casino.player()
    hand = player.deal()
    serve()
    clock.forward(hours=25)
    player.token = casino.operator.post(f"/operator/players/{player.id}/tokens")["token"]
    serve()
    assert timeouts(player, hand) == 0
    clock.forward(minutes=10)
    Heartbeat.objects.update(at=clock.now())
    assert timeouts(player, hand) == 3


def test_clocks_follow_a_step_back_which_is_reported(casino, clock, player, hand, serve):
    (bettor,) = seated(casino, "holdem-bonus-live", 1)
    bettor.bet("holdem-bonus-live")
    serve()
    assert uptime.recent_step() is None
    clock.forward(hours=-1)
    serve()
    assert uptime.recent_step() == pytest.approx(-3600, abs=5)
    live.follow_step_back()
    serve(6)
    assert bettor.table("holdem-bonus-live")["phase"] == "playing"
    serve(15)
    assert timeouts(player, hand) == 1
    serve(40)
    assert uptime.recent_step() is None


@on_postgresql
def test_a_stuck_account_holds_up_only_its_own_table(casino, clock, player, hand, serve):
    (other,) = seated(casino, "holdem-bonus-live", 1)
    other.bet("holdem-bonus-live")
    with stuck_process("SELECT 1 FROM wallet_account WHERE owner = %s FOR UPDATE", player.id):
        for _ in range(8):
            serve(3)
            housekeeping.advance_tables()
        assert [t["phase"] for t in casino.public.all("/tables") if t.get("seats")] == ["playing"] * 2
    serve(1)
    assert timeouts(player, hand) == 0


@on_postgresql
def test_a_decision_that_gave_up_on_a_lock_gets_a_new_clock(player, hand, serve):
    serve(15)
    with stuck_process("SELECT 1 FROM games_streamhead FOR UPDATE"):
        decision = {"street": "preflop", "action": "check"}
        assert player.refused("POST", f"/hands/{hand['id']}/actions", decision) == (503, "unavailable")
    serve(6)
    assert timeouts(player, hand) == 0


@on_postgresql
def test_a_decision_that_waited_for_a_lock_across_its_deadline_counts(clock, player, hand, serve):
    serve(19)
    with stuck_process("SELECT 1 FROM games_streamhead FOR UPDATE") as stuck:
        clock.to(hand["deadline"])
        clock.forward(-0.5)
        serve()
        threading.Timer(1, stuck.rollback).start()
        assert own_seat(player.act(hand, "bet_4x"))["decisions"][0]["timed_out"] is False


@on_postgresql
def test_the_database_ends_a_transaction_that_idles(transactional_db):
    with pytest.raises((InternalError, OperationalError, InterfaceError)), transaction.atomic():
        Heartbeat.objects.count()
        time.sleep(5.5)
        Heartbeat.objects.count()
    connection.close()
