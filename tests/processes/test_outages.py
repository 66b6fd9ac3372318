"""What happens while a part of the stack is away, and when it is back."""

import statistics
import time
from datetime import datetime

import psutil
import psycopg
import pytest
from celery import Celery

from games.engine.upkeep import OUTAGE
from tests.processes import tables
from tests.support.api import GRANT
from tests.support.children import has_ended, wait_until
from tests.support.metrics import scrape
from tests.support.streams import Stream


def typical_seconds(request):
    """The median, which a busy machine does not move as far as a wait for a timeout would."""
    seconds = []
    for _ in range(5):
        started = time.monotonic()
        request()
        seconds.append(time.monotonic() - started)
    return statistics.median(seconds)


@pytest.mark.parametrize(
    ("part", "fault", "repair"),
    [
        ("worker", "freeze", "thaw"),
        ("beat", "freeze", "thaw"),
        ("redis", "stop", "start"),
        ("redis", "freeze", "thaw"),
        ("redis", "flush", "wait_until_ready"),
    ],
)
def test_play_goes_on_without_a_part_and_the_clocks_resume_with_it(stack, part, fault, repair):
    slug, (player,) = tables.new_table(stack.casino)
    getattr(getattr(stack, part), fault)()
    assert typical_seconds(lambda: player.post("/seeds/rotate")) < 1
    assert player.play()["status"] == "settled"
    assert stack.webs[0].status_of("/healthz") == 200
    player.bet(slug)
    assert tables.wait_for_phase(player, slug, "waiting")["hand"]["status"] == "settled"
    if (part, fault) == ("redis", "freeze"):
        # Long enough for Celery's sockets to time out.
        time.sleep(2)

    getattr(getattr(stack, part), repair)()
    stack.wait_for_tick()
    player.bet(slug)
    tables.wait_until_paid(player)
    assert tables.decisions_in(tables.events_of(stack.casino, slug)) == tables.ALL_TIMED_OUT * 2


def test_without_a_worker_a_stream_moves_its_table_and_the_operator_is_told(stack):
    (watched, (first,)), (unwatched, (second,)) = (tables.new_table(stack.casino) for _ in range(2))
    children = psutil.Process(stack.worker.process.pid).children()
    stack.worker.kill()
    second.bet(unwatched)
    with Stream(stack.casino, watched) as stream:
        first.bet(watched)
        assert tables.decisions_in(stream.until("round_ended")) == tables.ALL_TIMED_OUT
    wait_until(lambda: scrape(stack.casino)["casino_timer_overdue_seconds"] > OUTAGE.total_seconds())
    assert (stack.webs[1].status_of("/readyz"), stack.webs[1].status_of("/healthz")) == (503, 200)
    assert scrape(stack.casino)["casino_journal_lag_seconds"] > OUTAGE.total_seconds()
    wait_until(lambda: all(map(has_ended, children)))

    stack.worker.start()
    tables.wait_until_paid(second)
    assert second.wallet["balance"] == GRANT
    wait_until(lambda: stack.webs[1].status_of("/readyz") == 200)
    wait_until(lambda: scrape(stack.casino)["casino_journal_lag_facts"] == 0)


def test_ticks_that_come_early_and_twice_change_no_result(stack):
    patient, (waiter,) = tables.new_table(stack.casino, decision=tables.LONG)
    waiter.bet(patient)
    version = tables.wait_for_phase(waiter, patient, "playing")["version"]
    slug, (player,) = tables.new_table(stack.casino)
    player.bet(slug)
    with Celery(broker=stack.redis.url, set_as_current=False, fixups=[]) as sender:
        for _ in range(20):
            sender.send_task("casino.tick", queue="prompt")
    tables.wait_for_phase(player, slug, "waiting")
    wait_until(lambda: stack.redis.call("LLEN", "prompt") == 0)
    assert "unregistered" not in stack.worker.log
    assert waiter.table(patient)["version"] == version
    assert tables.decisions_in(tables.events_of(stack.casino, slug)) == tables.ALL_TIMED_OUT
    assert player.wallet["balance"] == GRANT - 2000


def test_a_slow_job_that_is_stuck_and_sent_again_and_again_holds_up_no_clock(stack):
    slug, (player,) = tables.new_table(stack.casino)
    with (
        psycopg.connect(stack.database_url) as database,
        Celery(broker=stack.redis.url, set_as_current=False, fixups=[]) as sender,
    ):
        # Each run of the job would wait for this lock until the lock timeout.
        database.execute("LOCK TABLE compliance_export")
        for _ in range(200):
            sender.send_task("casino.exports", queue="slow")
        wait_until(lambda: stack.redis.call("LLEN", "slow") == 0, seconds=20)
        player.bet(slug)
        tables.wait_until_paid(player)
        waiting = (
            "SELECT COUNT(*) FROM pg_locks WHERE NOT granted AND relation = 'compliance_export'::regclass"
        )
        assert database.execute(waiting).fetchone()[0] <= 2


def test_a_restart_of_everything_in_the_middle_of_a_street_folds_nobody(stack):
    slug, (player,) = tables.new_table(stack.casino, decision=4)
    player.bet(slug)
    hand = tables.wait_for_phase(player, slug, "playing")["hand"]
    for _ in range(2):
        hand = player.act(hand, "check")
    assert hand["street"] == "river"
    for part in (*stack.children, stack.redis, stack.postgresql):
        part.kill()
    stack.postgresql.start()
    stack.redis.start()
    time.sleep(max(0, (datetime.fromisoformat(hand["deadline"]) + OUTAGE).timestamp() - time.time()))
    stack.webs[0].start()

    resumed = player.table(slug)["hand"]
    assert (resumed["status"], resumed["seats"]) == ("open", hand["seats"])
    assert player.act(resumed, "bet_1x")["status"] == "settled"
    tables.assert_audit_is_clean(stack)


def test_while_the_database_is_down_callers_get_a_quick_503_and_service_returns(stack):
    slug, (player,) = tables.new_table(stack.casino)
    deal = {"table": "ultimate-solo", "bets": {"ante": 1000}}

    def refused():
        assert player.refused("POST", "/hands", deal, key="once") == (503, "unavailable")

    with Stream(stack.casino, slug) as stream:
        # A reader who is still catching up when the database goes is told to reconnect.
        earlier = stream.until("player_sat")
        stack.postgresql.kill()
        assert typical_seconds(refused) < 1
        assert [web.status_of(path) for web in stack.webs for path in ("/healthz", "/readyz")] == [503] * 4
        stack.postgresql.start()
        assert player.finish(player.post("/hands", deal, key="once"))["status"] == "settled"
        stack.wait_for_tick()
        player.bet(slug)
        assert earlier + stream.until("round_ended") == tables.events_of(stack.casino, slug)


def test_a_database_that_hangs_fails_the_health_check_and_service_returns(stack):
    player = stack.casino.player()
    stack.postgresql.freeze()
    assert stack.webs[0].status_of("/healthz") == 503
    stack.postgresql.thaw()
    stack.webs[0].wait_until_ready()
    assert player.play()["status"] == "settled"
