"""Tables with a beacon, among real processes that are killed or doubled."""

import json
import re

import httpx

from fairness.beacon import read_chain
from tests.processes.tables import events_of, new_table, wait_until_paid
from tests.support import relays
from tests.support.children import Child, wait_until
from tests.support.processes import BIN, Stack, environment
from tests.support.rounds import is_proven


def rounds_named(casino, slug):
    """The beacon's round in each event that starts a drawing or a hand."""
    return [
        (event["type"], event["data"].get("fairness", event["data"])["beacon"]["round"])
        for event in events_of(casino, slug)
        if event["type"] in ("drawing_started", "hand_dealt", "round_dropped")
    ]


def beacon_table(casino):
    slug, (player,) = new_table(casino, beacon=True, seed_rounds=1)
    casino.operator.patch(f"/operator/tables/{slug}", {"clocks": {"drawing": 300}})
    return slug, player


def test_a_kill_while_the_round_is_being_fetched_ends_in_one_deal_from_that_round(deployment, relay):
    casino, asked = deployment.casino, []
    slug, player = beacon_table(casino)
    relay.behave = lambda relay, path: asked.append(path) or relays.hangs(relay, path)
    player.bet(slug)
    wait_until(lambda: asked, explain=lambda: deployment.log)
    named = player.table(slug)["drawing"]["beacon"]["round"]

    fetcher = deployment.worker if isinstance(deployment, Stack) else deployment
    fetcher.close()
    relay.behave = relays.honest
    fetcher.start()

    wait_until_paid(player)
    assert rounds_named(casino, slug) == [("drawing_started", named), ("hand_dealt", named)]
    (hand,) = player.all("/hands")
    assert hand["status"] == "settled"
    wait_until(lambda: is_proven(casino, hand))


def test_two_workers_fetch_each_round_once_and_deal_each_table_once(stack, relay):
    command = [*stack.worker.command, "--hostname", "second", "--queues", "prompt", "--concurrency", 4]
    with Child("second", [*command, "--loglevel", "info"], stack.folder, stack.worker.environment) as second:
        tables = dict(beacon_table(stack.casino) for _ in range(6))
        wait_until(lambda: "ready" in second.log, explain=lambda: second.log)
        for slug, player in tables.items():
            player.bet(slug)
        for player in tables.values():
            wait_until_paid(player)
        assert second.stop() == 0

    named = set()
    for slug in tables:
        (_, number), *later = rounds_named(stack.casino, slug)
        assert later == [("hand_dealt", number)]
        named.add(number)
    assert sorted(relay.given) == sorted(named)


def test_the_test_beacon_serves_rounds_that_its_chain_file_vouches_for(tmp_path):
    with Child("beacon", [BIN / "casino", "test_beacon", "--port", 0], tmp_path, environment()) as beacon:
        wait_until(lambda: "CASINO_BEACON_CHAIN" in beacon.log, explain=lambda: beacon.log)
        printed = dict(re.findall(r"(CASINO_\w+)=(.+)", beacon.log))
        text = (tmp_path / printed["CASINO_BEACON_CHAIN"]).read_text()
        chain = read_chain(text)
        with httpx.Client(base_url=f"{printed['CASINO_BEACON_URLS']}/{chain.hash}", trust_env=False) as http:
            assert chain.signed(7, http.get("/public/7").json()["signature"])
            assert http.get(f"/public/{2**40}").status_code == 425
            assert http.get("/info").json() == json.loads(text)
