import json
from fractions import Fraction
from math import comb

import pytest

from games.analysis.figures import published_figures, published_openings
from games.analysis.solver import solve
from games.analysis.strategies import strategies_for
from games.engine.builtin import BUILT_IN, CASINO_HOLDEM, ULTIMATE, ULTIMATE_CARDROOM
from tests.games.analysis.games import THREE_TIMES
from tests.games.engine.hands import VECTORS, vectors

# Read as text, to keep the number of digits that each figure gives.
EDGES = json.loads((VECTORS / "edges.json").read_bytes(), parse_float=str)


def to_the_digits_of(expected, found):
    if isinstance(expected, dict):
        return {name: to_the_digits_of(expected[name], found[name]) for name in expected}
    return f"{found:.{len(expected.partition('.')[2])}f}" if isinstance(expected, str) else found


@pytest.mark.parametrize("slug", BUILT_IN)
@pytest.mark.long
def test_the_solver_regenerates_the_published_figures(slug):
    solution, published = solve(BUILT_IN[slug]), published_figures(slug)
    # Sums of squares are not exact in doubles, so their last digit can depend on the processor.
    published["standard_deviation"] = pytest.approx(published["standard_deviation"], rel=1e-12)
    assert solution == {"figures": published, "openings": published_openings(slug)}


@pytest.mark.parametrize("slug", BUILT_IN)
def test_the_published_figures_match_the_vectors_to_every_digit(slug):
    assert to_the_digits_of(EDGES[slug], published_figures(slug)) == EDGES[slug]


def test_the_published_openings_match_the_vectors_to_every_digit():
    rows = vectors("preflop")
    assert len(rows) == 2 * 169
    for row in rows:
        found = published_openings(row["ruleset"])[row["hole"]]
        assert {action: round(net, 9) for action, net in found.items()} == row["expected"]


def test_huge_fractional_and_removed_odds_are_priced():
    lines = {
        "royal_flush": "1000000:1",
        "straight_flush": None,
        "four_of_a_kind": "1000000:999983",
        "full_house": "999999:999979",
    }
    figures = solve(CASINO_HOLDEM.with_paytables("odd", {"ante": lines, "aa": lines}))["figures"]

    # The five-card hands that make each line, and what it pays.
    wins = {
        4: 10**6,
        624: Fraction(10**6, 999983),
        3744: Fraction(999999, 999979),
        5108: 20,
        10200 + 54912 + 123552 + 84480: 7,
    }
    net = sum(hands * odds for hands, odds in wins.items()) - (comb(52, 5) - sum(wins))
    assert figures["side_bets"]["aa"] == pytest.approx(float(-net / comb(52, 5)), rel=1e-14)
    # 4,324 seven-card hands are royal flushes. One in 21 lies on the board and ties; the rest win.
    royals = 4324 / comb(52, 7) * 20 / 21
    assert figures["house_edge"] == pytest.approx(-royals * 10**6, rel=0.005)
    assert figures["standard_deviation"] == pytest.approx(royals**0.5 * 10**6, rel=0.001)


def test_a_paytable_with_gaps_that_pays_weak_hands_more_than_strong_ones():
    blind = {
        "high_card": "1:2",
        "two_pair": "3:2",
        "three_of_a_kind": "2:1",
        "straight": None,
        "flush": "7:2",
        "full_house": "5:2",
        "four_of_a_kind": None,
        "straight_flush": "9:2",
        "royal_flush": None,
    }
    pocket = dict.fromkeys(("red_aces", "aa", "ace_face_suited"))
    figures = solve(ULTIMATE_CARDROOM.with_paytables("gaps", {"blind": blind, "pocket": pocket}))["figures"]

    # From a separate solver in C, which ranks every hand on every board.
    expected = {
        "net_antes": 6_814_282_703_990,
        "average_wager": "4.1614595",
        "fold_rate": "0.1830378",
        "strategies": {"simple": "-0.2422839275", "simple-exact-river": "-0.2436244715"},
    }
    assert to_the_digits_of(expected, figures) == expected
    # What is left pays 4:1 on the 78 pairs and 10:1 on the 48 hands of an ace and a face.
    assert figures["side_bets"]["pocket"] == pytest.approx(1 - (78 * 5 + 48 * 11) / 1326)


def test_the_simple_strategies_are_offered_only_where_their_raises_exist():
    assert list(strategies_for(ULTIMATE.with_paytables("other", {}))) == [
        "optimal",
        "simple",
        "simple-exact-river",
    ]
    assert list(strategies_for(THREE_TIMES)) == list(strategies_for(CASINO_HOLDEM)) == ["optimal"]
