"""A refusal's named values are members of its problem document."""

from datetime import datetime, timedelta

from tests.support.api import fold

DEAL = {"table": "ultimate-solo", "bets": {"ante": 1000}}


def refusal(caller, path, body, **options):
    return caller.send("POST", path, body, **options).json()


def test_too_little_money(casino):
    problem = refusal(casino.player(balance=2500), "/hands", DEAL)
    assert (problem["code"], problem["needed"], problem["available"]) == ("insufficient_funds", 3000, 2500)


def test_a_limit_says_when_the_bet_will_fit(casino, clock):
    player = casino.player()
    player.put("/limits", {"loss": {"week": 10_000}})
    ends = []
    for _ in range(3):
        ends.append(player.play(choose=fold)["ended_at"])
        clock.forward(hours=1)
    problem = refusal(player, "/hands", DEAL)
    assert [problem[name] for name in ("kind", "period", "limit", "needed", "available")] == [
        "loss", "week", 10_000, 6000, 4000
    ]  # fmt: skip
    assert datetime.fromisoformat(problem["resets_at"]) == datetime.fromisoformat(ends[0]) + timedelta(days=7)
    assert refusal(player, "/hands", DEAL | {"bets": {"ante": 2000}})["resets_at"] is None

    clock.to(problem["resets_at"])
    player.token = casino.operator.post(f"/operator/players/{player.id}/tokens")["token"]
    assert player.deal()["status"] == "open"


def test_an_exclusion_says_when_it_ends(casino):
    player = casino.player()
    until = player.post("/exclusion", {"days": 3})["until"]
    assert refusal(player, "/hands", DEAL)["resets_at"] == until
