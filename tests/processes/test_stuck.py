"""A process that is stuck, or whose clock is wrong, costs no player a hand and stops nobody else."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from copy import copy
from datetime import datetime

import psycopg
import pytest

from tests.processes import tables
from tests.support.api import Casino
from tests.support.children import wait_until
from tests.support.metrics import scrape
from tests.support.processes import Server
from tests.support.programs import require

DEAL = {"table": "ultimate-solo", "bets": {"ante": 1000}}


def playing(stack, decision):
    """A table's slug, its one player, and their hand."""
    slug, (player,) = tables.new_table(stack.casino, decision=decision)
    player.bet(slug)
    return slug, player, tables.wait_for_phase(player, slug, "playing")["hand"]


def test_a_database_that_is_frozen_across_a_deadline_folds_nobody(stack):
    _, player, hand = playing(stack, decision=5)
    stack.postgresql.freeze()
    time.sleep(datetime.fromisoformat(hand["deadline"]).timestamp() - time.time() + 1)
    stack.postgresql.thaw()
    wait_until(lambda: player.get(f"/hands/{hand['id']}")["deadline"] != hand["deadline"])
    (seat,) = player.act(hand, "bet_4x")["seats"]
    assert [decision["timed_out"] for decision in seat["decisions"]] == [False]


@pytest.mark.parametrize("locked", ["table", "account"])
def test_requests_that_wait_for_one_lock_leave_a_process_to_the_others(stack, locked):
    slug, players = tables.new_table(stack.casino, players=3)
    bystander, bet = stack.casino.player(), {"bets": {"ante": 1000}}
    with ThreadPoolExecutor(24) as clients, psycopg.connect(stack.database_url) as stuck:
        if locked == "table":
            stuck.execute("SELECT FROM games_streamhead WHERE id LIKE %s FOR UPDATE", [f"%:{slug}"])
            waiters = [clients.submit(each.send, "PUT", f"/tables/{slug}/bet", bet) for each in players * 8]
        else:
            stuck.execute("SELECT FROM wallet_account WHERE owner = %s FOR UPDATE", [players[0].id])
            waiters = [clients.submit(players[0].send, "POST", "/hands", DEAL) for _ in range(24)]
        wait_until(lambda: stuck.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount)
        assert bystander.wallet["held"] == 0
        assert bystander.deal()["status"] == "open"
        assert sum(not waiter.done() for waiter in waiters) > 12


def test_a_second_worker_carries_on_while_the_first_is_frozen(stack):
    with stack.celery("second", "worker", "--hostname", "second") as second:
        stack.worker.freeze()
        stack.wait_for_tick()
        slug, (player,) = tables.new_table(stack.casino)
        player.bet(slug)
        tables.wait_until_paid(player)
        wait_until(lambda: scrape(stack.casino)["casino_journal_lag_facts"] == 0)
        assert second.stop() == 0


@contextmanager
def web_with_clock(stack, offset):
    faketime = require("faketime", "faketime")
    web = Server(stack.folder, name="wrong-clock", **stack.settings)
    web.command = [faketime, "-m", "-f", offset, *web.command]
    with web:
        yield Casino.at(web.url, stack.operator_key)


def through(casino, player):
    moved = copy(player)
    moved.http = casino.http
    return moved


def test_a_web_process_whose_clock_is_fast_folds_nobody_and_ends_no_exclusion(stack):
    slug, player, hand = playing(stack, decision=tables.LONG)
    excluded = stack.casino.player()
    excluded.post("/exclusion", {"days": 1})
    with web_with_clock(stack, "+2d") as fast:
        fast.public.get("/tables")
        assert through(fast, player).table(slug)["hand"] == hand
        assert through(fast, excluded).refused("POST", "/hands", DEAL) == (403, "excluded")
        fast.pay(player, "deposits", 1)
    assert datetime.fromisoformat(player.get("/wallet/entries")["results"][0]["at"]).timestamp() < time.time()


def test_a_hand_that_is_dealt_by_a_web_process_whose_clock_is_slow_still_times_out(stack):
    slug, (player,) = tables.new_table(stack.casino)
    with web_with_clock(stack, "-1h") as slow:
        stack.worker.freeze()
        through(slow, player).bet(slug)
        tables.wait_for_phase(through(slow, player), slug, "waiting")
    assert tables.decisions_in(tables.events_of(stack.casino, slug)) == tables.ALL_TIMED_OUT
