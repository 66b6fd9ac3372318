import json

import pytest

from games.analysis import caps
from games.engine import codec
from games.engine.builtin import BUILT_IN, CASINO_HOLDEM, ULTIMATE, ULTIMATE_CARDROOM
from games.engine.emulate import emulate
from games.engine.stakes import Limit
from games.engine.table import terms_token
from games.engine.table_config import TableConfig
from tests.games.engine.felt import Felt, refused
from tests.games.engine.hands import play, returned
from tests.games.engine.house_games import AA_LOST_ON_A_FOLD, BAD_BEAT, BAD_BEAT_CHANGES, changed
from tests.games.engine.test_reasons import reasons

POCKET = {"side_bets": {"pocket": {"judge": "hole_pocket"}}, "paytables": {"pocket": {"aa": "30 to 1"}}}


@pytest.mark.parametrize(
    ("player", "dealer", "board", "actions", "odds"),
    [
        ("As 2s", "9h 9d", "9s Ks 4s 4d 7c", "bet_4x", 30),
        ("9h 9d", "As 2s", "9s Ks 4s 4d 7c", "bet_4x", 30),
        ("As 2s", "9h 9d", "9s Ks 4s 4d 7c", "check check fold", 30),
        ("As Ks", "9s 8s", "Qs Js Ts 2d 7c", "bet_4x", 7500),
        ("Ah 7d", "Kh 7s", "7h 7c 9d 4s 2c", "bet_4x", 9),
        ("Ah 7d", "Ad 7s", "7h 7c 9d 4s 2c", "bet_4x", -1),
        ("2h 3d", "4h 5d", "As Ks Qs Js Ts", "bet_4x", -1),
        ("As Ks", "2h 7d", "Qs Js Ts 2d 7c", "bet_4x", -1),
    ],
    ids=["player beaten", "dealer beaten", "folded", "top", "kicker", "tie", "royal board", "two pair"],
)
def test_a_bad_beat_pays_on_the_lower_hand_whoever_holds_it(player, dealer, board, actions, odds):
    result = play(
        BAD_BEAT, player=player, dealer=dealer, board=board, actions=actions, ante=100, bad_beat=100
    )
    assert returned(result)["bad_beat"] == 100 + 100 * odds


def test_a_bad_beat_does_not_need_the_dealer_to_qualify():
    rules = changed(
        "ultimate", side_bets={"low": {"judge": "bad_beat"}}, paytables={"low": {"high_card": "1:2"}}
    )
    cards = {"player": "As Ad", "dealer": "Kh 3d", "board": "Qs 9h 7d 5c 2c"}
    assert returned(play(rules, **cards, actions="bet_4x", ante=100, low=100))["low"] == 150


def test_a_bad_beat_says_why():
    def reason(*cards):
        found = reasons(*cards, rules=BAD_BEAT, bets={"bad_beat": 100})["bad_beat"]
        return found.code, found.text

    assert reason("As 2s", "9h 9d", "9s Ks 4s 4d 7c") == ("on_paytable", "Flush beaten, 30 to 1.")
    assert reason("Ah 7d", "Ad 7s", "7h 7c 9d 4s 2c") == ("tie", "A tie with the dealer.")


@pytest.mark.parametrize(
    ("rules", "action", "aa"),
    [(CASINO_HOLDEM, "fold", 800), (AA_LOST_ON_A_FOLD, "fold", 0), (AA_LOST_ON_A_FOLD, "bet_2x", 800)],
)
def test_a_side_bet_may_be_lost_on_a_fold(rules, action, aa):
    cards = {"player": "As Ad", "dealer": "Kh 3d", "board": "Qs 9h 7d 5c 2c"}
    assert returned(play(rules, **cards, actions=action, ante=100, aa=100))["aa"] == aa


@pytest.mark.parametrize(
    ("terms", "net", "trips", "pocket"),
    [
        ({"max_payout": 2_000_000}, 2_135_000, 127_500, 11_000),
        ({"max_payout": 2_000_000, "max_payout_covers": "all"}, 2_000_000, 2_500, 1_000),
        ({"max_payout": 5_180_000, "max_payout_covers": "all"}, 5_180_000, 127_500, 6_000),
        ({"max_payout_covers": "all"}, 5_185_000, 127_500, 11_000),
    ],
)
def test_a_cap_that_covers_all_pays_side_bets_last_and_in_their_order(terms, net, trips, pocket):
    rules = {"slug": "a", "based_on": "ultimate", **POCKET, "paytables": {"pocket": {"ace_face": "10:1"}}}
    seat = {
        "cards": ["As", "Ks"],
        "bets": {"pocket": 1000, "ante": 10_000, "trips": 2500},
        "actions": ["bet_4x"],
    }
    hand = {
        "ruleset": rules,
        "board": ["Qs", "Js", "Ts", "2d", "7c"],
        "dealer": ["4h", "4d"],
        "seats": [seat],
    }
    result = emulate(json.dumps(hand | terms))["seats"][0]["result"]
    assert [result["net"], *(result["bets"][bet]["returned"] for bet in ("trips", "pocket"))] == [
        net,
        trips,
        pocket,
    ]


def test_side_bets_are_added_changed_and_removed():
    rules = changed(
        "ultimate-cardroom",
        side_bets={"bad_beat": {"judge": "bad_beat"}, "trips": None, "pocket": {"label": "Hole Cards"}},
        paytables={"bad_beat": {"flush": "30 to 1"}},
    )
    assert [(bet.name, bet.label, bet.judge) for bet in rules.bets[3:]] == [
        ("pocket", "Hole Cards", "hole_pocket"),
        ("bad_beat", "Bad Beat", "bad_beat"),
    ]
    inherited = {bet: ULTIMATE_CARDROOM.paytables[bet] for bet in ("blind", "pocket")}
    assert rules.paytables == {**inherited, "bad_beat": {"flush": "30:1"}}


def test_a_bet_with_another_judge_keeps_the_lines_that_it_has():
    rules = changed("ultimate-cardroom", side_bets={"pocket": {"judge": "hole_bonus"}})
    assert rules.paytables["pocket"] == {"aa": "30:1"}


@pytest.mark.parametrize(
    ("side_bets", "paytables", "cause"),
    [
        ({"play": {"judge": "bad_beat"}}, {}, "'play' clashes with a main bet"),
        ({"ante": None}, {}, "'ante' clashes with a main bet"),
        ({"main": {"judge": "bad_beat"}}, {}, "'main' is reserved"),
        ({"Bad Beat": {"judge": "bad_beat"}}, {}, "'Bad Beat' is not"),
        ({"x": {"judge": "bad_beat", "label": " trips"}}, {}, "clashes with that of the bet 'trips'"),
        ({"trips": {"label": " "}}, {}, "is blank"),
        ({"x": {"judge": "lucky"}}, {}, "side_bets.x.judge: .*'bad_beat'"),
        ({"x": {"label": "X"}}, {}, "needs a judge"),
        ({"trips": {"on_fold": "push"}}, {}, "on_fold: .*'play' or 'lose'"),
        ({"x": {"judge": "bad_beat"}}, {}, "needs a paytable"),
        ({"x": {"judge": "bad_beat"}}, {"x": {"aa": "3:1"}}, "'aa' is not a hand of x"),
        ({"aa": None}, {}, "no side bet 'aa' to remove"),
        ({"trips": None}, {"trips": {"flush": "3:1"}}, "'trips' is not a bet with a paytable"),
        ({f"x{n}": {"judge": "bad_beat"} for n in range(13)}, {}, "room for 13 side bets"),
    ],
)
def test_a_side_bet_that_cannot_work_is_refused_with_the_cause(side_bets, paytables, cause):
    with refused("invalid", cause):
        changed("ultimate", side_bets=side_bets, paytables=paytables)


def test_a_table_can_forbid_showing_from_its_next_round():
    felt = Felt("ada")
    allowing = terms_token(felt.table)
    felt.deal("ada")
    felt.configure(may_show=False)
    felt.show("ada", *felt.hole("ada"))
    felt.until("waiting")
    assert terms_token(felt.table) != allowing
    felt.deal("ada")
    with refused("illegal_action", "at this table"):
        felt.show("ada", *felt.hole("ada"))


def test_what_uses_no_house_rule_is_stored_without_their_fields():
    felt = Felt("ada", max_payout=500)
    felt.deal("ada")
    stored = [*BUILT_IN.values(), *(event for event, _ in felt.log)]
    text = "".join(map(codec.to_json, stored)) + json.dumps(felt.proof())
    assert "on_fold" not in text and "max_payout_covers" not in text
    assert "may_show" not in "".join(codec.to_json(event) for event, _ in felt.log)


@pytest.mark.parametrize(
    ("terms", "most"),
    [
        ({}, 5_050_000 + 125_000 + 7_500_000),
        ({"max_payout": 2_000_000}, 2_000_000 + 125_000 + 7_500_000),
        ({"max_payout": 2_000_000, "max_payout_covers": "all"}, 2_000_000),
    ],
)
def test_the_most_that_a_round_can_cost_the_house_is_won_by_the_best_hand(terms, most):
    limits = {"ante": Limit(1, 10_000), "trips": Limit(1, 2500), "bad_beat": Limit(1, 1000)}
    config = TableConfig("t", "T", "house", "live", "FUN", limits, seat_count=5, **terms)
    assert caps.largest_house_loss(BAD_BEAT, config) == 5 * most
    assert caps.largest_house_loss(ULTIMATE_CARDROOM, config) == 0

    bets = {name: limit.max for name, limit in limits.items()}
    hand = {
        "ruleset": {"slug": "house", "based_on": ULTIMATE.slug, **BAD_BEAT_CHANGES},
        "board": ["Qs", "Js", "Ts", "2d", "7c"],
        "dealer": ["9s", "8s"],
        "seats": [{"cards": ["As", "Ks"], "bets": bets, "actions": ["bet_4x"]}],
    }
    assert emulate(json.dumps(hand | terms))["seats"][0]["result"]["net"] == most
