from fractions import Fraction
from itertools import combinations

import pytest

from games.analysis.advice import advise
from games.analysis.figures import published_openings
from games.analysis.forfeits import prospects
from games.analysis.policy import Policy
from games.analysis.simulation import simulate
from games.analysis.solver import solve
from games.analysis.strategies import OPTIMAL
from games.engine.builtin import ULTIMATE, ULTIMATE_CARDROOM
from games.engine.cards import CARDS
from games.engine.settlement import Position, settle_spot
from tests.games.engine.house_games import AA_LOST_ON_A_FOLD, BAD_BEAT_LINES, changed

# Casino Hold'em is the quickest game to solve. Its AA bet makes this one bet for each judge.
EVERY_JUDGE = changed(
    "casino-holdem",
    side_bets={
        "aa": {"on_fold": "lose"},
        "bad_beat": {"judge": "bad_beat"},
        "cooler": {"judge": "bad_beat", "on_fold": "lose"},
        "trips": {"judge": "best_hand"},
        "pocket": {"judge": "hole_pocket"},
        "bonus": {"judge": "hole_bonus"},
    },
    paytables={
        "bad_beat": BAD_BEAT_LINES,
        "cooler": {"two_pair": "7:2", "pair": "1:3", "high_card": "1:7"},
        "trips": ULTIMATE.paytables["trips"],
        "pocket": ULTIMATE_CARDROOM.paytables["pocket"],
        "bonus": {"aa_vs_aa": "1000:1", "aa": "30:1", "ak_suited": "25:1", "low_pair": "3:1"},
    },
)


@pytest.fixture(scope="module")
def policy():
    return Policy(EVERY_JUDGE, OPTIMAL)


def test_the_posted_bad_beat_paytable_has_its_known_edge_and_a_fold_is_said_to_be_left_out():
    figures = solve(EVERY_JUDGE)["figures"]
    edges = {name: f"{figures['side_bets'][name]:.5%}" for name in ("bad_beat", "pocket", "aa")}
    assert edges == {"bad_beat": "14.78682%", "pocket": "4.67572%", "aa": "6.25835%"}
    folds = [sentence for sentence in figures["leaves_out"] if "assume no fold" in sentence]
    assert [sentence.split()[1] for sentence in folds] == ["AA", "Cooler"]


@pytest.mark.parametrize(("hands", "engine"), [(5_000_000, False), (3_000, True)])
@pytest.mark.long
def test_the_simulator_agrees_on_every_judge(policy, hands, engine):
    found = simulate(policy, hands, "1", engine=engine).side_bets
    assert list(found) == EVERY_JUDGE.bet_names("side")
    for name, bet in found.items():
        assert abs(bet.house_edge - bet.exact_house_edge) < 3.5 * bet.standard_error, name
        assert bet.house_edge_with_folds == bet.house_edge or name in ("aa", "cooler")
    assert found["cooler"].house_edge_with_folds > found["cooler"].house_edge + 0.05


@pytest.mark.parametrize("name", EVERY_JUDGE.bet_names("side"))
def test_what_a_fold_gives_up_is_what_the_engine_would_pay(name):
    bet = next(bet for bet in EVERY_JUDGE.bets if bet.name == name)
    hole, board = ["As", "Ah"], ["Ks", "Qs", "Js", "Kd", "2c"]
    dealers = list(combinations(sorted({*CARDS} - {*hole, *board}), 2))
    paid = [settle_spot(EVERY_JUDGE, Position({name: 42}, False), hole, board, dealer) for dealer in dealers]
    returned = [bets[name].returned for bets in paid]
    assert prospects(EVERY_JUDGE, bet, hole, board) == (Fraction(sum(returned), 42 * 990), all(returned))


@pytest.mark.parametrize("name", ["trips", "cooler"])
def test_a_side_bets_prospects_are_the_average_over_the_next_card(name):
    bet = next(bet for bet in EVERY_JUDGE.bets if bet.name == name)
    hole, turn = ["9s", "9h"], ["Ks", "Qs", "9d", "2s"]
    rivers = [prospects(EVERY_JUDGE, bet, hole, [*turn, card])[0] for card in {*CARDS} - {*hole, *turn}]
    assert prospects(EVERY_JUDGE, bet, hole, turn)[0] == sum(rivers) / 46


@pytest.mark.parametrize("stake", [0.001, 1])
def test_advice_never_folds_away_a_side_bet_that_has_won(stake):
    hole, flop = ["3c", "2d"], ["As", "Ah", "9h"]
    plain = advise(AA_LOST_ON_A_FOLD, hole, flop)
    assert (plain.action, plain.expected["fold"], plain.won_side_bets) == ("fold", -1, ())

    advice = advise(AA_LOST_ON_A_FOLD, hole, flop, side_bets={"aa": stake})
    assert (advice.action, advice.won_side_bets) == ("bet_2x", ("aa",))
    assert advice.expected == {**plain.expected, "fold": pytest.approx(-1 - 8 * stake)}
    assert advise(AA_LOST_ON_A_FOLD, hole, ["Ks", "Qh", "9h"], side_bets={"aa": stake}).action == "fold"


def test_advice_stays_in_for_a_side_bet_that_may_yet_win_only_if_that_pays():
    rules = changed(
        "holdem-bonus",
        side_bets={"trips": {"judge": "best_hand", "on_fold": "lose"}},
        paytables={"trips": ULTIMATE.paytables["trips"]},
    )
    openings = published_openings("holdem-bonus")
    actions = [
        advise(rules, ["3c", "2d"], [], openings=openings, side_bets={"trips": stake}).action
        for stake in (0.01, 1)
    ]
    assert actions == ["fold", "bet_2x"]
