"""Probes, metrics and request ids, in one process. tests/processes has several."""

import logging
import time
from unittest import mock

import pytest
from django.db import OperationalError, connection

from casino.journal import sequencer
from casino.monitoring import publisher
from casino.monitoring.models import Sample
from casino.periodic import JOBS, Job
from casino.server import jobs
from tests.support.in_process import new_key
from tests.support.metrics import scrape
from tests.support.rounds import seated

DEALS = 'casino_command_duration_seconds_count{operation="deal"}'
(TICK,) = (job for job in JOBS if job.name == "tick")


def growth(before, after, series):
    return after.get(series, 0) - before.get(series, 0)


def test_metrics_take_an_api_key(casino):
    def status(token):
        return casino.http.get("/metrics", headers={"Authorization": f"Bearer {token}"}).status_code

    assert casino.http.get("/metrics").status_code == 401
    assert [status("key_wrong"), status(casino.player().token), status(new_key("compliance"))] == [
        401,
        403,
        200,
    ]


def test_metrics_follow_commands_hands_and_the_journal(casino):
    players, before = [casino.player() for _ in range(3)], scrape(casino)
    for player in players:
        hand = player.deal()
    player.finish(hand)
    after = scrape(casino)
    assert growth(before, after, DEALS) == growth(before, after, 'casino_responses_total{status="201"}') == 3
    assert after["casino_open_hands"] == after['casino_table_open_hands{table="ultimate-solo"}'] == 2
    assert growth(before, after, "casino_journal_lag_facts") > 0
    sequencer.drain()
    assert (scrape(casino)["casino_journal_lag_facts"], scrape(casino)[DEALS]) == (0, after[DEALS])


def test_a_late_clock_fails_readiness_and_its_lateness_is_measured(casino, clock):
    (player,) = seated(casino, "main-floor", 1)
    jobs.run(TICK)
    assert casino.http.get("/readyz").status_code == 200
    clock.to(player.bet()["deadline"])
    clock.forward(seconds=7)
    before = scrape(casino)
    assert before["casino_timer_overdue_seconds"] == pytest.approx(7, abs=3)
    assert "seconds overdue" in casino.http.get("/readyz").json()["detail"]
    assert casino.http.get("/healthz").status_code == 200
    jobs.run(TICK)
    lateness = growth(before, scrape(casino), 'casino_timer_lateness_seconds_sum{kind="table"}')
    assert lateness == pytest.approx(7, abs=3)
    assert casino.http.get("/readyz").status_code == 200


def test_readiness_needs_a_recent_tick_even_when_no_table_is_in_play(casino):
    jobs.run(TICK)
    with mock.patch("time.time", return_value=time.time() + 60):
        assert "not ticking" in casino.http.get("/readyz").json()["detail"]


def test_a_process_with_the_wrong_key_is_not_healthy(casino, settings):
    settings.CASINO_ENCRYPTION_KEYS = ["wrong" * 8]
    assert "CASINO_ENCRYPTION_KEYS" in casino.http.get("/healthz").json()["detail"]


def test_counts_that_could_not_be_written_are_written_later(casino):
    def fail(*_):
        raise OperationalError

    player, before = casino.player(), scrape(casino)
    player.deal()
    with connection.execute_wrapper(fail), pytest.raises(OperationalError):
        publisher.publish()
    assert growth(before, scrape(casino), DEALS) == 1


def test_a_gauge_is_the_sum_over_living_processes(casino):
    for process, streams, age in (("a", 3, 0), ("b", 4, 0), ("dead", 100, 3600)):
        series = {"name": "casino_open_streams", "labels": "{}", "process": process}
        Sample.objects.create(**series, value=streams, written_at=time.time() - age)
    assert scrape(casino)["casino_open_streams"] == 7
    publisher.forget_dead_processes()
    assert {sample.process for sample in Sample.objects.exclude(process="")} == {"a", "b"}


def test_a_job_that_fails_is_counted_and_logged(casino, caplog):
    before = scrape(casino)
    jobs.run(Job("broken", "json.loads", 1, "quick"))
    assert growth(before, scrape(casino), 'casino_job_failures_total{task="broken"}') == 1
    assert ("casino.server.jobs", logging.ERROR, "The job broken failed") in caplog.record_tuples


@pytest.mark.parametrize("path", ["/api/v1/tables", "/api/v1/nothing", "/healthz"])
def test_a_request_keeps_a_usable_id_and_otherwise_gets_one(casino, path):
    def id_for(given):
        return casino.http.get(path, headers={"X-Request-ID": given}).headers["X-Request-ID"]

    assert id_for("proxy-1.a_b") == "proxy-1.a_b"
    made = {id_for(given) for given in ("", 'a" b', "x" * 41)}
    assert [len(each) for each in made] == [16] * 3


def test_only_probes_and_metrics_answer_to_an_unknown_host(casino, settings):
    settings.ALLOWED_HOSTS = ["casino.example"]
    assert casino.public.refused("GET", "/tables") == (400, "invalid")
    assert casino.public.send("GET", "/tables", headers={"Host": "casino.example"}).status_code == 200
    assert casino.http.get("/healthz").status_code == 200
    assert scrape(casino)["casino_open_hands"] == 0


def test_a_command_that_gives_up_on_a_table_is_logged(casino, monkeypatch, caplog):
    player = casino.player()
    monkeypatch.setattr("games.clock._MAX_ATTEMPTS", 0)
    deal = {"table": "ultimate-solo", "bets": {"ante": 1000}}
    assert player.refused("POST", "/hands", deal) == (503, "unavailable")
    assert "clocks run faster" in caplog.text


def test_a_page_answers_a_database_outage_with_503(casino):
    def fail(*_):
        raise OperationalError("the server has gone")

    with connection.execute_wrapper(fail):
        response = casino.http.get("/admin/", headers={"Cookie": "sessionid=" + "a" * 32})
    assert (response.status_code, response.headers["Retry-After"]) == (503, "1")
