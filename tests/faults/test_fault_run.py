import re
import shutil
from pathlib import Path

import pytest

from tests.faults import mishaps
from tests.faults.run import fault_run
from tests.support.postgresql import PostgreSQL
from tests.support.processes import Server, Stack

ROOT = Path(__file__).parents[2]
FLAWS = {
    "no idempotency": (
        "casino/api/dispatch.py",
        "if call.idempotency_key is None:",
        "if True:",
        "sent twice|hand_open|wrong_street|hand_over|already_seated",
    ),
    "no account lock": (
        "wallet/purse.py",
        "lock=connection.features.has_select_for_update",
        "lock=False",
        "server error|books say|audit",
    ),
    "no stream lock": (
        "games/store.py",
        "if connection.features.has_select_for_update:",
        "if False:",
        "server error|differ|audit",
    ),
}


def test_the_production_stack_loses_nothing(tmp_path):
    with Stack(tmp_path) as stack:
        outcome = fault_run(stack, [web.url for web in stack.webs], mishaps.of_stack(stack), kills=1, seed=1)
    assert outcome.problems == []
    assert outcome.kills == 8
    assert outcome.counts["retries"] > 0


def test_serve_on_sqlite_loses_nothing(tmp_path):
    with Server(tmp_path) as server:
        outcome = fault_run(server, [server.url], mishaps.of_server(server), kills=4, seed=1)
    assert outcome.problems == []
    assert outcome.counts["retries"] > 0


@pytest.mark.parametrize("flaw", FLAWS)
def test_the_run_fails_on_a_flawed_copy_of_the_product(tmp_path, flaw):
    path, right, wrong, symptom = FLAWS[flaw]
    copy = tmp_path / "source"
    for package in ("casino", "fairness", "games", "wallet"):
        shutil.copytree(ROOT / package, copy / package)
    source = (copy / path).read_text()
    assert source.count(right) == 1
    (copy / path).write_text(source.replace(right, wrong))

    with PostgreSQL() as database:
        url = database.create_database("casino")
        with Server(tmp_path, DATABASE_URL=url, PYTHONPATH=copy) as server:
            # It stops at the first broken promise, which takes a few seconds.
            outcome = fault_run(server, [server.url], [], kills=0, seconds=120, seed=1)
    assert re.search(symptom, "\n".join(outcome.problems))
