import re

import pytest

from tests.faults import mishaps
from tests.faults.run import BOTS_BY_LIVE_TABLE, fault_run
from tests.support import later_release
from tests.support.children import wait_until
from tests.support.nginx import Nginx
from tests.support.postgresql import PostgreSQL
from tests.support.processes import Server, Stack
from tests.support.receivers import HOSTS

SHORT = {"kills": 1, "seed": 1, "slowness": 4}
FLAWS = {
    "no idempotency": (
        "casino/api/views.py",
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


@pytest.mark.long
def test_the_production_stack_loses_nothing(tmp_path):
    with Stack(tmp_path, standby=True, **HOSTS) as stack:
        outcome = fault_run(stack, [web.url for web in stack.webs], mishaps.of_stack(stack), **SHORT)
        assert stack.run("showmigrations").stdout.count("[X] later_") == len(later_release.MODELS)
    assert outcome.problems == []
    assert outcome.kills == 6
    assert outcome.counts["retries"] > 0
    assert outcome.counts["wallet calls"] > 0 and outcome.counts["webhook calls"] > 0


def test_nor_does_it_behind_nginx_and_pgbouncer(tmp_path):
    with Stack(tmp_path, pooled=True, standby=True, **HOSTS) as stack, Nginx(tmp_path, stack.webs) as nginx:
        # Those that a proxy or a pooler has a part in.
        named = dict(mishaps.of_stack(stack))
        chosen = ("kill web", "freeze web", "freeze PostgreSQL", "kill primary and promote")
        outcome = fault_run(stack, [nginx.url], [(name, named[name]) for name in chosen], **SHORT)
    assert outcome.problems == []
    assert outcome.counts["retries"] > 0
    assert outcome.counts["wallet calls"] > 0 and outcome.counts["webhook calls"] > 0


def test_serve_on_sqlite_loses_nothing(tmp_path):
    with Server(tmp_path, **HOSTS) as server:
        outcome = fault_run(server, [server.url], mishaps.of_server(server), **SHORT)
    assert outcome.problems == []
    assert outcome.counts["retries"] > 0
    assert outcome.counts["wallet calls"] > 0 and outcome.counts["webhook calls"] > 0


def flawed_copy(folder, path, right, wrong):
    copy = later_release.copy_source(folder / "source")
    source = (copy / path).read_text()
    assert source.count(right) == 1
    (copy / path).write_text(source.replace(right, wrong))
    return copy


@pytest.mark.long
def test_the_run_fails_if_clocks_run_on_through_an_outage(tmp_path):
    copy = flawed_copy(tmp_path, "games/engine/outages.py", "[ClockRestarted(deadline)]\n", "[]\n")
    with Server(tmp_path, PYTHONPATH=copy, **HOSTS) as server:

        def is_deciding(slug):
            return server.casino.public.get(f"/tables/{slug}")["phase"] == "playing"

        def freeze_during_a_decision():
            wait_until(lambda: any(map(is_deciding, BOTS_BY_LIVE_TABLE)))
            return mishaps.outage(server.freeze, server.thaw)

        outcome = fault_run(
            server, [server.url], [("freeze", freeze_during_a_decision)] * 3, kills=0, seconds=1, seed=1
        )
    assert "an outage timed a player out" in "\n".join(outcome.problems)


@pytest.mark.parametrize("flaw", FLAWS)
@pytest.mark.long
def test_the_run_fails_on_a_flawed_copy_of_the_product(tmp_path, flaw):
    *change, symptom = FLAWS[flaw]
    copy = flawed_copy(tmp_path, *change)
    with PostgreSQL() as database:
        url = database.create_database("casino")
        with Server(tmp_path, DATABASE_URL=url, PYTHONPATH=copy, **HOSTS) as server:
            # It stops at the first broken promise, which takes a few seconds.
            outcome = fault_run(server, [server.url], [], kills=0, seconds=120, seed=1)
    assert re.search(symptom, "\n".join(outcome.problems))
