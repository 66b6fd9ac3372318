"""Statements, for a player with limits and an Idempotency-Key. A new one is a choice to make."""

import uuid

import pytest
from django.db import connection

from games import timekeeping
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
    """PostgreSQL is also asked for the time."""
    return postgresql if connection.vendor == "postgresql" else sqlite


def decide(player, hand, action):
    return counted(
        player, "POST", f"/hands/{hand['id']}/actions", {"street": hand["street"], "action": action}
    )


@pytest.mark.parametrize("earlier_hands", [1, 10])
def test_solo_commands(casino, earlier_hands, monkeypatch):
    # Or a slow run would ask for the time once more.
    monkeypatch.setattr(timekeeping, "FRESH_SECONDS", 3600)
    player = casino.register()
    player.put("/limits", LIMITS)
    for _ in range(earlier_hands):
        player.play()
    hand, deal = counted(player, "POST", "/hands", {"table": "ultimate-solo", "bets": {"ante": 1000}})
    hand, check = decide(player, hand, "check")
    _, look = counted(player, "GET", f"/hands/{hand['id']}")
    _, settle = decide(player, player.act(hand, "check"), "fold")
    assert (deal, check, look, settle) == on_this_database(postgresql=(14, 9, 4, 16), sqlite=(13, 8, 4, 15))


def test_live_commands(casino, clock):
    player, *others = seated(casino, "main-floor", 5)
    player.put("/limits", LIMITS)
    others[0].bet()
    _, bet = counted(player, "PUT", "/tables/main-floor/bet", {"bets": {"ante": 1000}})
    hand = deal_round(clock, "main-floor", {other: {"ante": 1000} for other in others})
    _, look = counted(player, "GET", "/tables/main-floor")
    _, check = decide(player, hand, "check")
    assert (bet, look, check) == (13, 6, 8)
