import pytest

from games import rulesets, solving
from games.analysis import caps
from games.analysis.payoffs import ENDINGS, Game
from games.engine.builtin import CASINO_HOLDEM, ULTIMATE
from games.engine.ranking import CATEGORIES
from games.engine.stakes import Limit
from games.engine.table_config import TableConfig
from tests.games.engine.hands import play


def table(max_payout):
    return TableConfig("t", "T", "", "solo", "FUN", {"ante": Limit(100, 10_000)}, max_payout=max_payout)


def test_a_cap_that_no_hand_can_pass_costs_nothing_and_is_not_solved():
    assert rulesets.cost_of_cap(ULTIMATE, table(505 * 10_000)) == 0
    assert caps.at_largest_ante(ULTIMATE, table(505 * 10_000 - 1)) is not None


def test_the_default_tables_cap_is_published_and_costs_half_of_each_royal_flush():
    # Of 133,784,560 hands, 4,324 are royal flushes. The cap takes 50 or 52 Antes from each, but
    # for the few that are on the board or are folded on the flop.
    royal = 4_324 / 133_784_560
    assert 45 * royal < rulesets.cost_of_cap(CASINO_HOLDEM, table(500_000)) < 52 * royal


@pytest.mark.long
def test_another_cap_is_solved_in_the_background(casino):
    assert solving.solve_pending() == 0
    casino.operator.patch("/operator/tables/casino-holdem-solo", {"max_payout": 600_000})
    assert rulesets.cost_of_cap(CASINO_HOLDEM, table(600_000)) is None
    assert solving.solve_pending() == 1
    # Either cap cuts only a royal flush's 100 or 102 Antes, so the cost falls by nearly a fifth.
    lower, higher = (rulesets.cost_of_cap(CASINO_HOLDEM, table(cap)) for cap in (500_000, 600_000))
    assert 40 / 50 < higher / lower < 42 / 52


def test_the_solver_caps_every_ending_as_the_engine_does():
    game = Game(caps.at_largest_ante(ULTIMATE, table(52_500)))
    for player, dealer, category, ending in [
        ("As Ks", "4h 4d", "royal_flush", (1, True)),
        ("As 3s", "4h 5d", "flush", (1, False)),
        ("Qh 3d", "4h 4d", "pair", (1, True)),
        ("3h 4d", "8h 8d", "high_card", (-1, True)),
    ]:
        cards = {"player": player, "dealer": dealer, "board": "Qs Js Ts 2d 7c"}
        paid = play(**cards, ante=10_000, actions="bet_4x", max_payout=52_500).net
        assert (
            10_000 * game.nets(frozenset({("play", 4)}))[CATEGORIES.index(category)][ENDINGS.index(ending)]
            == paid
        )
