"""Metrics and logs across processes."""

import json

from casino.periodic import JOBS
from tests.processes import tables
from tests.support.children import wait_until
from tests.support.metrics import scrape

DEALS = 'casino_command_duration_seconds_count{operation="deal"}'
TIMERS = 'casino_timer_lateness_seconds_count{kind="table"}'


def test_a_web_process_reports_its_own_requests_and_the_state_and_clocks_of_the_whole_casino(stack):
    stack.wait_for_tick()
    before = scrape(stack.casino)
    for casino in (*stack.casinos, stack.casinos[1]):
        casino.player().deal()
    after = scrape(stack.casino)
    assert after[DEALS] - before.get(DEALS, 0) == 1
    solo = 'casino_table_open_hands{table="ultimate-solo"}'
    assert after[solo] - before.get(solo, 0) == 3

    slug, (player,) = tables.new_table(stack.casino)
    player.bet(slug)
    # The window, three streets and the results, all applied by the worker.
    wait_until(lambda: scrape(stack.casino).get(TIMERS, 0) >= after.get(TIMERS, 0) + 5)


def test_every_periodic_job_runs(deployment):
    series = {f'casino_job_last_success_timestamp_seconds{{task="{job.name}"}}' for job in JOBS}
    wait_until(
        lambda: all(map(scrape(deployment.casino).get, series)), explain=lambda: deployment.log[-3000:]
    )


def test_a_request_is_logged_under_the_id_in_its_response_and_without_its_query(server):
    request_id = server.casino.http.get("/api/v1/tables?code=private").headers["X-Request-ID"]
    (line,) = [json.loads(line) for line in server.log.splitlines() if request_id in line]
    assert (line["request_id"], line["method"], line["path"]) == (request_id, "GET", "/api/v1/tables")
    assert "private" not in server.log
