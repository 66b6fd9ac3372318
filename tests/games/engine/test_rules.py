import json
from dataclasses import replace

import pytest

from games.engine.builtin import CASINO_HOLDEM, HOLDEM_BONUS, ULTIMATE, ULTIMATE_CARDROOM
from games.engine.proof import read_proof, verify_proof
from games.engine.rules import Qualifier, Street
from games.engine.settlement import RakeStep
from games.engine.stakes import Limit
from games.engine.table_config import Clocks
from tests.games.engine.felt import Felt, refused
from tests.games.engine.hands import outcomes, play, returned

SIXES = replace(
    ULTIMATE,
    slug="sixes",
    name="Sixes",
    streets=(Street("preflop", "play", (3,), "check"), *ULTIMATE.streets[1:]),
    qualifier=Qualifier("pair", "6"),
)


@pytest.mark.parametrize(("dealer", "ante"), [("5h 5d", "push"), ("6h 6d", "win")])
def test_a_new_game_is_data_alone(dealer, ante):
    cards = {"player": "As Ah", "dealer": dealer, "board": "Ks Qd 9h 8c 2s"}
    assert outcomes(play(SIXES, **cards, ante=100, actions="bet_3x"))["ante"] == ante
    with refused("illegal_action"):
        play(SIXES, **cards, ante=100, actions="bet_4x")


def test_a_new_game_runs_a_live_table_and_its_proofs_verify():
    felt = Felt("ada", "bob", rules=SIXES)
    felt.deal("ada", "bob")
    felt.act("ada", "bet_3x")
    felt.until("results")
    assert felt.hand.spots[0].exposure == 5000
    assert verify_proof(read_proof(json.dumps(felt.proof()))).valid


def test_a_new_paytable_inherits_what_it_leaves_out_and_leaves_its_parent_alone():
    lean = ULTIMATE.with_paytables("lean", {"blind": {"royal_flush": "200:1", "straight": None}})
    assert lean.paytables["trips"] == ULTIMATE.paytables["trips"]
    assert list(lean.paytables["blind"].values()) == ["200:1", "50:1", "10:1", "3:1", "3:2"]
    assert ULTIMATE.paytables["blind"]["royal_flush"] == "500:1"


@pytest.mark.parametrize(
    ("rules", "bet", "removed", "player", "odds"),
    [
        (ULTIMATE, "trips", ["royal_flush"], "As Ks", 40),
        (ULTIMATE, "trips", ["royal_flush", "straight_flush"], "As Ks", -1),
        (ULTIMATE, "blind", ["flush"], "2s 3s", 0),
        (CASINO_HOLDEM, "ante", ["flush"], "2s 3s", 1),
        (HOLDEM_BONUS, "bonus", ["ak_suited"], "As Ks", 15),
        (ULTIMATE_CARDROOM, "pocket", ["red_aces"], "Ah Ad", 30),
        (ULTIMATE_CARDROOM, "pocket", ["red_aces", "aa"], "Ah Ad", 4),
    ],
)
def test_a_removed_line_falls_back_to_the_more_general_one(rules, bet, removed, player, odds):
    rules = replace(rules.with_paytables("lean", {bet: dict.fromkeys(removed)}), player_banked=False)
    actions = {"play": "bet_4x", "call": "bet_2x", "flop": "bet_2x check check"}[rules.streets[0].bet]
    result = play(
        rules,
        player=player,
        dealer="4h 4d",
        board="Qs Js Ts 2d 7c",
        actions=actions,
        **{"ante": 100, bet: 100},
    )
    assert returned(result)[bet] == 100 + 100 * odds


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"tips": {}}, "'tips'"),
        ({"play": {"flush": "2:1"}}, "'play'"),
        ({"blind": {"royal": None}}, "'royal'"),
        *(({"blind": {"flush": odds}}, "blind.flush") for odds in ("0:1", "1:0", "-3:2", "1.5", "")),
    ],
)
def test_unknown_bets_unknown_hands_and_bad_odds_are_refused_by_name(changes, named):
    with refused("invalid", named):
        ULTIMATE.with_paytables("bad", changes)


@pytest.mark.parametrize(
    "changes",
    [
        {"streets": ()},
        {"streets": ULTIMATE.streets[::-1]},
        {"streets": (Street("flop", "trips", (1,), "fold"),)},
        {"streets": (Street("flop", "play", (5,), "fold"),)},
        {"bets": ULTIMATE.bets[1:]},
        {"bets": ULTIMATE.bets + ULTIMATE.bets[-1:]},
        {"qualifier": Qualifier("pair", "23")},
        {"max_seats": 23},
    ],
)
def test_a_game_that_cannot_be_played_cannot_be_defined(changes):
    with refused("invalid"):
        replace(ULTIMATE, **changes)


@pytest.mark.parametrize(
    ("rules", "config", "named"),
    [
        (CASINO_HOLDEM, {"seat_count": 7}, "seat_count"),
        (ULTIMATE, {"limits": {"trips": Limit(1, 2)}}, "Ante"),
        (ULTIMATE, {"limits": {"ante": Limit(2, 1)}}, "ante maximum"),
        (ULTIMATE, {"clocks": Clocks(decision=0)}, "clocks.decision"),
        (ULTIMATE, {"clocks": Clocks(betting=float("nan"))}, "clocks.betting"),
        (ULTIMATE, {"max_spots": 2}, "max_spots"),
        (ULTIMATE, {"min_bank": 100}, "no player bank"),
        (ULTIMATE_CARDROOM, {"min_bank": 500}, "exceed the top rake"),
        (ULTIMATE_CARDROOM, {"rake": (RakeStep(5, 1), RakeStep(0, 1))}, "rise"),
    ],
)
def test_a_table_that_cannot_work_is_refused(rules, config, named):
    with refused("invalid", named):
        Felt(rules=rules, **config)
