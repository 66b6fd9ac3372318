import pytest

from casino.accounts.models import PlayerActivity
from tests.support.api import fold, own_seat
from tests.support.rounds import seated

DEAL = {"table": "ultimate-solo", "bets": {"ante": 1000}}


@pytest.fixture(autouse=True)
def long_lived_tokens(settings):
    settings.CASINO_TOKEN_HOURS = 24 * 365


@pytest.mark.parametrize("kind", ["loss", "wager"])
def test_a_limit_counts_the_most_that_a_bet_could_lose_so_no_raise_is_refused(casino, kind):
    player = casino.player()
    player.put("/limits", {kind: {"day": 6500}})
    too_much = {**DEAL, "bets": {"ante": 1000, "trips": 501}}
    assert player.refused("POST", "/hands", too_much) == (403, "limit_reached")
    hand = player.deal(ante=1000, trips=500)
    assert player.get("/limits")["remaining"][kind]["day"] == 0
    player.put("/limits", {kind: {"day": 1}})
    assert own_seat(player.act(hand, "bet_4x"))["result"]["staked"] == 6500


@pytest.mark.parametrize(("period", "days"), [("day", 1), ("week", 7), ("month", 30)])
def test_a_period_rolls(casino, clock, period, days):
    player = casino.player()
    player.put("/limits", {"loss": {period: 7999}})
    player.play(choose=fold)
    clock.forward(days=days, seconds=-60)
    assert player.refused("POST", "/hands", DEAL) == (403, "limit_reached")
    clock.forward(60)
    assert player.deal()["status"] == "open"


def test_tightening_is_immediate_and_loosening_needs_a_day_and_a_confirmation(casino, clock):
    player = casino.player()
    player.put("/limits", {"loss": {"day": 5000, "week": 9000}})
    assert player.put("/limits", {"loss": {"day": 4000}})["loss"] == {
        "day": 4000,
        "week": 9000,
        "month": None,
    }
    limits = player.put("/limits", {"loss": {"day": 8000, "week": None}})
    assert limits["loss"] == {"day": 4000, "week": 9000, "month": None}
    assert [(wish["period"], wish["amount"]) for wish in limits["pending"]] == [("day", 8000), ("week", None)]
    assert player.refused("POST", "/limits/confirm") == (409, "too_soon")
    clock.forward(hours=24)
    assert player.get("/limits")["loss"]["day"] == 4000
    limits = player.post("/limits/confirm")
    assert (limits["loss"], limits["pending"]) == ({"day": 8000, "week": None, "month": None}, [])


def test_asking_for_more_restarts_the_wait_and_tightening_cancels_it(casino, clock):
    player = casino.player()
    for amount in (1000, 2000):
        player.put("/limits", {"wager": {"day": amount}})
    clock.forward(hours=24)
    player.put("/limits", {"wager": {"day": 900_000}})
    assert player.refused("POST", "/limits/confirm") == (409, "too_soon")
    assert player.put("/limits", {"wager": {"day": 500}})["pending"] == []


def test_the_stricter_limit_wins_and_neither_side_lifts_the_others(casino, clock):
    player = casino.player()
    path = f"/operator/players/{player.id}/limits"
    player.put("/limits", {"loss": {"day": 9000, "week": 100}})
    assert casino.operator.put(path, {"loss": {"day": 50, "week": 9000}})["loss"] == {
        "day": 50,
        "week": 100,
        "month": None,
    }
    player.put("/limits", {"loss": {"day": None}})
    casino.operator.put(path, {"loss": {"week": None}})
    clock.forward(hours=24)
    player.post("/limits/confirm")
    assert casino.operator.post(f"{path}/confirm")["loss"] == {"day": 50, "week": 100, "month": None}


def test_a_withdrawal_does_not_make_room_under_a_deposit_limit(casino):
    player = casino.player(balance=1000)
    player.put("/limits", {"deposit": {"week": 1000}})
    casino.pay(player, "withdrawals", 1000)
    path = f"/operator/players/{player.id}/deposits"
    assert casino.operator.refused("POST", path, {"amount": 1}, key="k") == (403, "limit_reached")


BLOCKS = {
    "excluded": lambda casino, player: player.post("/exclusion", {"days": 7}),
    "suspended": lambda casino, player: casino.operator.patch(
        f"/operator/players/{player.id}", {"status": "suspended", "reason": "Checks"}
    ),
}


@pytest.mark.parametrize("code", BLOCKS)
def test_a_block_stops_bets_banking_and_deposits_but_not_open_hands_or_withdrawals(casino, code):
    banker, player = seated(casino, "card-room", 2)
    banker.put("/tables/card-room/bank", {"amount": 1_500_000})
    player.bet("card-room", ante=500)
    hand = player.deal()
    BLOCKS[code](casino, player)

    assert player.wallet["held"] == 3000
    assert player.act(hand, "bet_4x")["status"] == "settled"
    assert player.refused("POST", "/hands", DEAL) == (403, code)
    assert player.refused("PUT", "/tables/card-room/bet", {"bets": {"ante": 500}}) == (403, code)
    assert player.refused("PUT", "/tables/card-room/bank", {"amount": 1_500_000}) == (403, code)
    assert casino.operator.refused(
        "POST", f"/operator/players/{player.id}/deposits", {"amount": 1}, key="k"
    ) == (403, code)
    assert casino.pay(player, "withdrawals", player.wallet["balance"])["wallet"]["balance"] == 0
    refusals = PlayerActivity.objects.filter(player=player.id, kind__endswith="_refused").order_by("id")
    assert [(r.kind, r.data["code"], r.data.get("table")) for r in refusals] == [
        ("bet_refused", code, "ultimate-solo"),
        ("bet_refused", code, "card-room"),
        ("bet_refused", code, "card-room"),
        ("deposit_refused", code, None),
    ]


def test_nobody_can_shorten_an_exclusion(casino, clock):
    player = casino.player()
    path = f"/operator/players/{player.id}"
    until = player.post("/exclusion", {"days": 30})["until"]
    assert player.post("/exclusion", {"days": 1})["until"] == until
    assert casino.operator.post(f"{path}/exclusion", {"days": 1})["until"] == until
    assert casino.operator.patch(path, {"status": "active", "reason": "Asked"})["excluded_until"] == until
    assert player.refused("POST", "/hands", DEAL) == (403, "excluded")
    clock.to(until)
    assert player.get("/exclusion") == {"until": None}
    assert player.deal()["status"] == "open"


def test_a_new_limit_releases_an_undealt_bet_that_passes_it(casino):
    (player,) = seated(casino, "main-floor", 1)
    player.bet(ante=1000)
    player.put("/limits", {"loss": {"day": 6000}})
    assert player.wallet["held"] == 3000
    player.put("/limits", {"loss": {"day": 5999}})
    assert (player.wallet["held"], player.table()["phase"]) == (0, "waiting")
