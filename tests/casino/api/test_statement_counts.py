"""Statements and round trips, for a player with limits and an Idempotency-Key. A new one is a choice to make."""

import uuid

import pytest
from django.db import connection

from casino.core.db.postgresql import pipeline
from tests.support.rounds import deal_round, seated

LIMITS = {"loss": {"day": 10**8, "week": 10**8, "month": 10**8}, "wager": {"day": 10**8}}


def counted(player, method, path, body=None):
    """The answer and its statements, without BEGIN and COMMIT."""
    statements = []

    def keep(execute, sql, *rest):
        if not sql.startswith("BEGIN"):
            statements.append(sql)
        return execute(sql, *rest)

    with connection.execute_wrapper(keep):
        answer = player.succeed(method, path, body, key=str(uuid.uuid4()))
    return answer, len(statements)


def on_this_database(*, postgresql, sqlite):
    """SQLite takes one statement for each row, where PostgreSQL takes a step's writes as one."""
    return postgresql if connection.vendor == "postgresql" else sqlite


def decide(player, hand, action):
    return counted(
        player, "POST", f"/hands/{hand['id']}/actions", {"street": hand["street"], "action": action}
    )


@pytest.mark.parametrize("earlier_hands", [1, 10])
def test_solo_commands(casino, earlier_hands):
    player = casino.register()
    player.put("/limits", LIMITS)
    for _ in range(earlier_hands):
        player.play()
    hand, deal = counted(player, "POST", "/hands", {"table": "ultimate-solo", "bets": {"ante": 1000}})
    hand, check = decide(player, hand, "check")
    _, look = counted(player, "GET", f"/hands/{hand['id']}")
    _, settle = decide(player, player.act(hand, "check"), "fold")
    assert (deal, check, look, settle) == on_this_database(postgresql=(8, 7, 4, 8), sqlite=(13, 9, 4, 18))


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has no server")
def test_solo_round_trips(casino, monkeypatch):
    """With BEGIN and COMMIT, once the statements are prepared."""
    player, trips, run = casino.register(), [], pipeline.run
    player.put("/limits", LIMITS)
    monkeypatch.setattr(pipeline, "run", lambda *arguments: trips.append(1) or run(*arguments))

    def post(path, body):
        trips.clear()
        return player.succeed("POST", path, body, key=str(uuid.uuid4())), len(trips)

    for _ in range(3):
        hand, deal = post("/hands", {"table": "ultimate-solo", "bets": {"ante": 1000}})
        decisions = []
        for action in ("check", "check", "fold"):
            hand, count = post(f"/hands/{hand['id']}/actions", {"street": hand["street"], "action": action})
            decisions.append(count)
    assert (deal, *decisions) == (5, 4, 4, 4)


def test_live_commands(casino, clock):
    player, *others = seated(casino, "main-floor", 5)
    player.put("/limits", LIMITS)
    others[0].bet()
    _, bet = counted(player, "PUT", "/tables/main-floor/bet", {"bets": {"ante": 1000}})
    hand = deal_round(clock, "main-floor", {other: {"ante": 1000} for other in others})
    _, look = counted(player, "GET", "/tables/main-floor")
    _, check = decide(player, hand, "check")
    assert (bet, look, check) == on_this_database(postgresql=(10, 5, 7), sqlite=(13, 5, 8))
