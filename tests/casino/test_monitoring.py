"""Probes, metrics and request ids, in one process. tests/processes has several."""

import logging
import re
import subprocess
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError, connection
from django.test import Client

from casino.accounts.models import Brand
from casino.journal import sequencer
from casino.monitoring.models import JobStatus
from casino.operations import setup
from casino.periodic import JOBS, Job
from casino.server import jobs
from games import uptime
from tests.support.in_process import new_key
from tests.support.metrics import scrape
from tests.support.programs import require
from tests.support.rounds import seated
from wallet.models import Account

DEALS = 'casino_command_duration_seconds_count{operation="deal"}'
# One run, where the real job repeats for a second.
(TICK,) = (replace(job, every_seconds=1) for job in JOBS if job.name == "tick")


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


def test_readiness_needs_a_recent_tick_even_when_no_table_is_in_play(casino, clock):
    assert "not ticking" in casino.http.get("/readyz").json()["detail"]
    jobs.run(TICK)
    assert casino.http.get("/readyz").status_code == 200
    clock.forward(seconds=11)
    assert "not ticking" in casino.http.get("/readyz").json()["detail"]


def test_a_process_with_the_wrong_key_is_not_healthy(casino, settings):
    settings.CASINO_ENCRYPTION_KEYS = ["wrong" * 8]
    assert "CASINO_ENCRYPTION_KEYS" in casino.http.get("/healthz").json()["detail"]


def test_the_series_of_the_alarms_start_at_zero(casino):
    values = scrape(casino)
    for job in JOBS:
        assert values[f'casino_job_failures_total{{task="{job.name}"}}'] == 0
        assert values[f'casino_job_last_success_timestamp_seconds{{task="{job.name}"}}'] == 0
    assert {f'casino_responses_total{{status="{status}"}}' for status in (500, 503)} <= values.keys()
    assert 'casino_timer_lateness_seconds_bucket{kind="table",le="0.25"}' in values


def test_the_lateness_that_other_processes_recorded_adds_up(casino):
    before = scrape(casino)
    for _ in range(2):
        JobStatus.record(
            "tick", [True], Counter({"table 10": 1, "table inf": 1, "table microseconds": 3_000_000})
        )
    after = scrape(casino)
    parts = ('count{kind="table"}', 'sum{kind="table"}', 'bucket{kind="table",le="2.5"}')
    grown = [growth(before, after, f"casino_timer_lateness_seconds_{part}") for part in parts]
    assert grown == pytest.approx([2, 6, 0])


def test_a_job_that_fails_is_counted_and_logged(casino, caplog):
    before = scrape(casino)
    jobs.run(Job("broken", "json.loads", 1, "prompt"))
    assert growth(before, scrape(casino), 'casino_job_failures_total{task="broken"}') == 1
    assert ("casino.background", logging.ERROR, "The job broken failed") in caplog.record_tuples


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
    monkeypatch.setattr("games.transactions._MAX_ATTEMPTS", 0)
    deal = {"table": "ultimate-solo", "bets": {"ante": 1000}}
    assert player.refused("POST", "/hands", deal) == (503, "unavailable")
    assert "clocks run faster" in caplog.text


def test_a_page_answers_a_database_outage_with_503(casino):
    def fail(*_):
        raise OperationalError("the server has gone")

    with connection.execute_wrapper(fail):
        response = casino.http.get("/admin/", headers={"Cookie": "sessionid=" + "a" * 32})
    assert (response.status_code, response.headers["Retry-After"]) == (503, "1")


def test_a_database_with_real_money_is_not_served_on_the_play_money_defaults_unasked(
    casino, monkeypatch, settings
):
    Account.objects.filter(owner=casino.player().id).update(currency="EUR")
    monkeypatch.setenv("CASINO_CURRENCY", "")
    with pytest.raises(ImproperlyConfigured, match="real money"):
        setup.prepare()
    settings.MIDDLEWARE = [*settings.MIDDLEWARE, "casino.server.middleware.fitting_settings_only"]
    fresh_process = Client()
    for response in (fresh_process.post("/api/v1/register"), fresh_process.get("/healthz")):
        assert (response.status_code, "CASINO_CURRENCY" in response.json()["detail"]) == (503, True)
    monkeypatch.setenv("CASINO_CURRENCY", "FUN")
    assert fresh_process.get("/healthz").status_code == 200


def test_readiness_reports_a_step_of_the_databases_clock(casino, clock):
    pulse = uptime.Pulse()
    pulse.beat()
    clock.forward(hours=-1)
    pulse.beat()
    assert "stepped by -3" in casino.http.get("/readyz").json()["detail"]
    assert casino.http.get("/healthz").status_code == 200


def test_the_alarms_fire_and_name_only_metrics_that_a_scrape_has(casino):
    Brand.objects.create(slug="own", name="Own wallet", wallet_url="http://127.0.0.1/")
    # The first scrape makes the brand's counters.
    scrape(casino)
    promtool, cases = require("promtool", "prometheus"), Path(__file__).with_name("alarm_cases.yml")
    result = subprocess.run([promtool, "test", "rules", cases], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    rules = (Path(__file__).parents[2] / "casino/monitoring/alarms.yml").read_text()
    # One with a series for each webhook endpoint is declared even while there is none.
    page = casino.http.get("/metrics", headers={"Authorization": f"Bearer {casino.operator.token}"}).text
    assert set(re.findall(r"casino_\w+", rules)) <= set(re.findall(r"(?m)^(?:# TYPE )?(casino_\w+)", page))
