from datetime import datetime, timedelta
from itertools import product
from urllib.parse import urlencode

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.test.utils import CaptureQueriesContext

from games.models import Participation
from tests.support.api import fold, own_seat


def result_of(hand):
    if hand["status"] != "settled":
        return hand["status"]
    net = own_seat(hand)["result"]["net"]
    return "won" if net > 0 else "lost" if net < 0 else "even"


def listed(player, **filters):
    query = urlencode({name: value for name, value in filters.items() if value})
    return [hand["id"] for hand in player.all(f"/hands?limit=3&{query}")]


@pytest.fixture
def player(casino, clock):
    """Has won, lost and void hands in two games, three hours apart, and an open one."""
    player, other = casino.player(), casino.player()
    for table in ("ultimate-solo", "casino-holdem-solo"):
        other.play(table)
        player.play(table, choose=fold)
        clock.forward(hours=3)
        while result_of(player.play(table)) != "won":
            pass
        casino.operator.post(f"/operator/hands/{player.deal(table)['id']}/void", {"reason": "a test"})
        clock.forward(hours=3)
    player.deal()
    return player


def test_every_mix_of_filters_lists_exactly_the_matching_hands_in_order(player):
    hands = player.all("/hands")
    moments = [datetime.fromisoformat(hand["dealt_at"]) for hand in hands]
    periods = [(None, None), (moments[-2], moments[1]), (moments[1] + timedelta(microseconds=1), None)]
    results = [None, "won", "lost", "even", "open", "void"]
    for ruleset, result, (since, until) in product([None, "ultimate", "casino-holdem"], results, periods):
        expected = [
            hand["id"]
            for hand, at in zip(hands, moments, strict=True)
            if ruleset in (None, hand["ruleset"])
            and result in (None, result_of(hand))
            and (since or at) <= at
            and not (until and at >= until)
        ]
        times = {"since": since and since.isoformat(), "until": until and until.isoformat()}
        assert listed(player, ruleset=ruleset, result=result, **times) == expected, (ruleset, result, times)
    assert listed(player, since="0001-01-01", until="9999-12-31") == [hand["id"] for hand in hands]


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ("since=1/2/2026", "since"),
        ("since=2026-02-02&until=2026-02-01", "until"),
        ("result=lucky", "result"),
        ("ruleset=bridge", "ruleset"),
    ],
)
def test_a_bad_filter_is_named(casino, query, field):
    assert list(casino.player().send("GET", f"/hands?{query}").json()["errors"]) == [field]


def test_a_filter_reads_one_range_of_an_index_and_sorts_nothing(casino):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL's plan depends on the size of the table.")
    player = casino.player()
    for query, search in {
        "result=won": "result=?",
        "ruleset=ultimate&until=2030-01-01": "result=? AND hand<?",
        "since=2020-01-01&until=2030-01-01": "hand>? AND hand<?",
    }.items():
        with CaptureQueriesContext(connection) as captured:
            assert player.get(f"/hands?{query}")["results"] == []
        statements = [each["sql"] for each in captured if "games_participation" in each["sql"]]
        assert statements
        for statement in statements:
            plan = str(connection.cursor().execute(f"EXPLAIN QUERY PLAN {statement}").fetchall())
            assert search in plan and "TEMP B-TREE" not in plan, plan


def test_the_migration_gives_old_hands_their_game_and_result(player):
    rows = Participation.objects.order_by("hand").values()
    before = list(rows.all())
    executor = MigrationExecutor(connection)
    migration = executor.loader.get_migration("games", "0003_history_filters")
    Participation.objects.update(game="", result="")
    migration.operations[2].code(executor.loader.project_state().apps, None)
    assert list(rows.all()) == before
