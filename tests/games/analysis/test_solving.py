import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from time import monotonic, sleep

import psutil
import pytest
from django.db import connection

from games import rulesets
from games.analysis.advice import advise
from games.analysis.starts import STARTS
from games.engine.builtin import HOLDEM_BONUS
from games.solving import solve_pending

ONE_STREET = replace(HOLDEM_BONUS, slug="one-street", streets=HOLDEM_BONUS.streets[:1])


def solve_in_thread():
    try:
        return solve_pending()
    finally:
        connection.close()


def running_solver():
    """The background solver's process, once it has lowered its priority."""
    deadline = monotonic() + 120
    while monotonic() < deadline:
        for child in psutil.Process().children():
            with suppress(psutil.Error):
                lowered = child.nice() >= min(19, os.nice(0) + 10)
                if lowered and "games.analysis.background" in child.cmdline():
                    return child
        sleep(0.01)
    raise AssertionError("no solver of low priority was started")


@pytest.mark.long
def test_one_solver_at_a_time_works_past_a_failure_and_does_not_spin(transactional_db, caplog):
    doomed = replace(ONE_STREET, slug="doomed", max_seats=3)
    assert solve_pending() == 0
    rulesets.publish(doomed)
    rulesets.publish(ONE_STREET)

    with ThreadPoolExecutor(1) as thread:
        solved = thread.submit(solve_in_thread)
        first = running_solver()
        first.suspend()
        try:
            assert solve_pending() == 0
        finally:
            first.kill()
        assert solved.result() == 1

    openings = rulesets.first_decisions(ONE_STREET)
    assert openings["AKo"] == advise(ONE_STREET, ["Ah", "Kd"], []).expected
    net = sum(start.ways * max(openings[start.name].values()) for start in STARTS) / 1326
    assert rulesets.figures(ONE_STREET)["house_edge"] == pytest.approx(-net)
    assert "Could not solve doomed; the next try is in 60 s" in caplog.text
    assert solve_pending() == 0
    assert rulesets.unsolved() == [doomed]
