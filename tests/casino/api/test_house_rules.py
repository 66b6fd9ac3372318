"""House rules from the operator's request to the verified export."""

import pytest

from casino.compliance import audit
from games import rulesets
from games.analysis.figures import published_figures
from tests.casino.compliance.exporting import export, run
from tests.games.engine.house_games import BAD_BEAT_CHANGES
from tests.support.api import fold, own_seat
from tests.support.rounds import deal_round, finish_round, is_proven, seated

LIMITS = {bet: {"min": 100, "max": 100_000} for bet in ("ante", "extra")}
# Every hand wins this bet, so no test waits for lucky cards.
ANY_FLOP = dict.fromkeys(
    [
        "straight_flush",
        "four_of_a_kind",
        "full_house",
        "flush",
        "straight",
        "three_of_a_kind",
        "two_pair",
        "pair",
        "high_card",
    ],
    "9 to 1",
)


def publish(casino, based_on, judge, slug="house", **terms):
    changes = {"side_bets": {"extra": {"judge": judge, **terms}}, "paytables": {"extra": ANY_FLOP}}
    return casino.operator.post("/operator/rulesets", {"slug": slug, "based_on": based_on, **changes})


def add_table(casino, slug, mode, ruleset="house", **settings):
    return casino.add_table(slug, ruleset, mode, limits=LIMITS, override_reason="A test", **settings)


def test_a_published_side_bet_is_described_to_clients(casino):
    casino.operator.post(
        "/operator/rulesets", {"slug": "bad-beat", "based_on": "ultimate", **BAD_BEAT_CHANGES}
    )
    bet = casino.public.get("/rulesets/bad-beat")["bets"][-1]
    assert (bet["name"], bet["label"], bet["judge"], "on_fold" in bet) == (
        "bad_beat",
        "Bad Beat",
        "bad_beat",
        False,
    )
    assert bet["lines"][0] == {"name": "straight_flush", "label": "Straight flush", "odds": "7500:1"}
    assert publish(casino, "ultimate", "flop_hand", on_fold="lose")["bets"][-1]["on_fold"] == "lose"


@pytest.mark.parametrize(
    ("side_bets", "field"),
    [({"play": {"judge": "bad_beat"}}, "side_bets.play"), ({"x": {"judge": "luck"}}, "side_bets.x.judge")],
)
def test_a_side_bet_that_is_refused_is_named_and_nothing_is_published(casino, side_bets, field):
    body = {"slug": "house", "based_on": "ultimate", "side_bets": side_bets}
    response = casino.operator.send("POST", "/operator/rulesets", body)
    assert (response.status_code, list(response.json()["errors"])) == (400, [field])
    assert rulesets.find("house") is None


def test_a_new_side_bet_that_favours_the_player_needs_an_override(casino):
    publish(casino, "ultimate", "bad_beat")
    figures = published_figures("ultimate") | {"side_bets": {"trips": 0.03, "extra": -8.6}}
    rulesets.save_figures(rulesets.get("house"), figures)
    table = {"slug": "t", "name": "T", "ruleset": "house", "mode": "solo", "limits": LIMITS}
    assert "favours the player" in casino.operator.send("POST", "/operator/tables", table).json()["detail"]
    assert add_table(casino, "t", "solo")["status"] == "open"


def test_a_fold_loses_a_won_side_bet_against_advice_and_the_report_still_judges_the_paytable(casino):
    publish(casino, "casino-holdem", "flop_hand", on_fold="lose")
    add_table(casino, "t", "solo")
    player = casino.player()
    hand = player.deal("t", ante=1000, extra=500)
    advice = player.get(f"/hands/{hand['id']}/advice")
    assert (advice["action"], advice["won_side_bets"], advice["expected"]["fold"]) == (
        "bet_2x",
        ["extra"],
        -6,
    )

    seat = own_seat(player.finish(hand, fold))
    assert (seat["result"]["net"], seat["reasons"]["extra"]["code"]) == (-1500, "folded")
    (row,) = (row for row in casino.operator.get("/operator/reports/rtp")["results"] if row["bet"] == "extra")
    assert (row["actual_rtp"], row["uncut_rtp"]) == (0, 10)


def test_solo_live_and_short_banked_hands_verify_and_so_does_their_export(casino, clock, tmp_path):
    terms = {"max_payout": 5000, "max_payout_covers": "all", "may_show": False}
    publish(casino, "ultimate", "bad_beat", on_fold="lose")
    publish(casino, "ultimate-cardroom", "flop_hand", "room")
    assert terms.items() <= add_table(casino, "solo", "solo", **terms).items()
    add_table(casino, "live", "live", **terms)
    add_table(casino, "room", "live", "room", min_bank=1000, **terms)
    bets = {"ante": 100, "extra": 1000}

    alone = casino.player()
    hands = [alone.play("solo", **bets), alone.play("solo", fold, **bets)]
    alone.post("/seeds/rotate")
    for slug in ("live", "room"):
        other, player = seated(casino, slug, 2)
        if slug == "room":
            other.put("/tables/room/bank", {"amount": 1000})
        hand = deal_round(clock, slug, {player: bets})
        shown = {"cards": own_seat(hand)["cards"]}
        assert player.refused("POST", f"/hands/{hand['id']}/show", shown) == (409, "illegal_action")
        hands.append(finish_round(clock, slug, [player], player))
        casino.operator.post(f"/operator/tables/{slug}/seeds/rotate", {"reason": "A test"})

    for hand in hands:
        assert terms.items() <= hand.items()
        assert (
            sum(max(bet["returned"] - bet["stake"], 0) for bet in own_seat(hand)["result"]["bets"].values())
            <= 5000
        )
        assert is_proven(casino, hand)
    assert [cut["code"] for cut in own_seat(hands[-1])["reasons"]["extra"]["cuts"]] == [
        "max_payout",
        "bank_short",
    ]
    assert audit.run() == []
    assert run("verify", export(tmp_path / "export")).status == 0

    proof = casino.operator.get(f"/operator/hands/{hands[-1]['id']}/proof")
    del proof["max_payout_covers"]
    assert not casino.public.post("/verify", proof)["valid"]
