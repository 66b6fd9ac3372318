"""What the API tells a player so that a client can say why."""

from datetime import datetime, timedelta
from unittest.mock import Mock

import pytest

from fairness import seeds
from fairness.errors import WrongKey
from tests.support.api import fold, own_seat
from tests.support.rounds import deal_round, finish_round, seated

BANK = 1_500_000


def solo_deal(ante, **side_bets):
    return {"table": "ultimate-solo", "bets": {"ante": ante, **side_bets}}


def my_seat(table):
    return next(seat for seat in table["seats"] if seat["you"])


@pytest.mark.parametrize(
    ("balance", "limits", "code", "largest"),
    [
        (100_000, {"loss": {"day": 5000}}, "limit_reached", 800),
        (100_000, {"loss": {"day": 5000}, "wager": {"week": 2000}}, "limit_reached", 300),
        (2000, {"loss": {"day": 5000}}, "limit_reached", 600),
        (2000, {"deposit": {"day": 1}}, "insufficient_funds", 600),
    ],
)
def test_a_refused_bet_names_the_largest_ante_that_fits(casino, balance, limits, code, largest):
    player = casino.player(balance=balance)
    player.put("/limits", limits)

    problem = player.send("POST", "/hands", solo_deal(1000, trips=200)).json()

    assert (problem["code"], problem["largest_ante"]) == (code, largest)
    assert player.refused("POST", "/hands", solo_deal(largest + 1, trips=200))[0] in (403, 409)
    assert player.post("/hands", solo_deal(largest, trips=200))["status"] == "open"


def test_no_ante_is_named_below_the_tables_minimum(casino):
    assert casino.player(balance=299).send("POST", "/hands", solo_deal(100)).json()["largest_ante"] is None


def test_a_changed_live_bet_is_refused_as_a_whole_with_its_extra_spot(casino):
    banker, player = seated(casino, "card-room", 2)
    banker.put("/tables/card-room/bank", {"amount": BANK})
    player.put("/limits", {"loss": {"day": 7500}})
    player.bet("card-room", ante=500)

    def bet(ante):
        extra = {"seat": 3, "bets": {"ante": ante, "play": 2 * ante}}
        return player.send("PUT", "/tables/card-room/bet", {"bets": {"ante": ante}, "extra_spots": [extra]})

    problem = bet(1000).json()
    assert (problem["needed"], problem["available"], problem["largest_ante"]) == (10_000, 7500, 700)
    assert bet(700).status_code == 200


def test_a_raise_that_is_not_on_offer_says_what_it_needs(casino):
    seat = own_seat(casino.player(balance=550).deal(ante=100))
    assert seat["actions"] == ["check", "bet_3x"]
    assert seat["unaffordable"] == [{"action": "bet_4x", "needed": 300, "available": 250}]


def test_a_player_is_told_when_they_would_lose_the_seat(casino, clock):
    bettor, idler = seated(casino, "main-floor", 2)
    table = idler.table()
    wait = datetime.fromisoformat(my_seat(table)["idle_until"]) - datetime.fromisoformat(table["server_time"])
    assert timedelta(seconds=540) < wait <= timedelta(seconds=600)

    for rounds_left in (2, 1, 0):
        assert my_seat(idler.table())["rounds_left"] == rounds_left
        deal_round(clock, "main-floor", {bettor: {"ante": 100}})
        finish_round(clock, "main-floor", [bettor], bettor)
    assert [seat["player"] for seat in idler.table()["seats"]] == [bettor.username]


def test_only_its_own_player_is_told_why_an_offer_is_skipped(casino):
    first, second = seated(casino, "card-room", 2, balance=BANK)
    for player in (first, second):
        assert my_seat(player.put("/tables/card-room/bank", {"amount": BANK}))["offer_skipped"] is None

    casino.pay(second, "withdrawals", 100)

    why = my_seat(second.table("card-room"))["offer_skipped"]
    assert why == {"code": "insufficient_funds", "needed": BANK, "available": BANK - 100}
    assert "offer_skipped" not in first.table("card-room")["seats"][1]


def test_a_review_repeats_the_advice_that_each_decision_had(casino):
    player = casino.player()
    hand, advice = player.deal("holdem-bonus-solo"), []
    assert player.refused("GET", f"/hands/{hand['id']}/review") == (409, "hand_open")
    for action in ("bet_2x", "check", "bet_1x"):
        advice.append((action, player.get(f"/hands/{hand['id']}/advice")))
        hand = player.act(hand, action)

    assert player.get(f"/hands/{hand['id']}/review")["decisions"] == [
        {
            "street": given["street"],
            "action": action,
            "best": given["action"],
            "cost": given["expected"][given["action"]] - given["expected"][action],
            "expected": given["expected"],
        }
        for action, given in advice
    ]


def test_a_table_without_advice_gives_no_review_and_nor_does_a_strangers_hand(casino):
    player = casino.player()
    hand = player.play("holdem-bonus-solo", choose=fold)
    assert casino.player().refused("GET", f"/hands/{hand['id']}/review") == (404, "not_found")
    casino.operator.patch("/operator/tables/holdem-bonus-solo", {"advice": False})
    assert player.refused("GET", f"/hands/{hand['id']}/review") == (403, "forbidden")


def test_a_void_hand_whose_seed_is_lost_is_listed_without_its_cards(casino, monkeypatch):
    player = casino.player()
    hand = player.deal()
    casino.operator.post(f"/operator/hands/{hand['id']}/void", {"reason": "a lost key"})
    monkeypatch.setattr(seeds, "deck_of", Mock(side_effect=WrongKey))
    assert own_seat(player.all("/hands")[0])["cards"] == [None, None]
