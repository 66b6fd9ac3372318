import random

import numpy as np
import pytest

from games.analysis import compiled
from games.analysis.advice import advise
from games.analysis.figures import published_figures
from games.analysis.masks import mask_of
from games.analysis.payoffs import NO_RAISES, after
from games.analysis.policy import Policy
from games.analysis.simulation import simulate
from games.analysis.strategies import OPTIMAL, find_strategy
from games.engine.builtin import HOLDEM_BONUS, ULTIMATE, ULTIMATE_CARDROOM
from games.engine.cards import CARDS
from games.engine.rules import BOARD_SIZE
from tests.games.analysis.games import THREE_TIMES


@pytest.fixture(scope="module", params=[HOLDEM_BONUS, THREE_TIMES], ids=lambda rules: rules.slug)
def perfect(request):
    return Policy(request.param, OPTIMAL)


def simple(rules=ULTIMATE):
    return Policy(rules, find_strategy(rules, "simple"))


def assert_within_its_interval(estimate):
    low, high = estimate.confidence_interval
    assert low < estimate.exact_house_edge < high
    assert high - low == pytest.approx(2 * 1.96 * estimate.standard_error, rel=1e-3)


@pytest.mark.long
def test_perfect_play_agrees_with_the_exact_edge(perfect):
    estimate = simulate(perfect, 2_000_000, "1")
    assert_within_its_interval(estimate)
    assert estimate.standard_error < 0.004


def test_the_real_engine_agrees_with_the_exact_edge(perfect):
    estimate, compiled_estimate = simulate(perfect, 6_250, "1", engine=True), simulate(perfect, 300_000, "1")
    assert estimate.hands == 6_250
    assert_within_its_interval(estimate)
    # These vary far less than the edge does, so they are the sharper check.
    assert estimate.average_wager == pytest.approx(compiled_estimate.average_wager, abs=0.05)
    assert estimate.fold_rate == pytest.approx(compiled_estimate.fold_rate, abs=0.015)


def test_the_solved_tables_decide_as_advice_does(perfect):
    rules, draw = perfect.game.rules, random.Random(7)
    deals = [draw.sample(sorted(CARDS), 7) for _ in range(300)]
    holes = np.array([mask_of(cards[:2]) for cards in deals])
    boards = {size: np.array([mask_of(cards[2 : 2 + size]) for cards in deals]) for size in (0, 3, 4, 5)}
    checked = 0
    for line in perfect.lines(holes, boards):
        for cards in (deals[hand] for hand in line.hands):
            raises = after(NO_RAISES, rules.streets[0], line.actions[0])
            for street, action in zip(rules.streets[1:], line.actions[1:], strict=False):
                board = cards[2 : 2 + BOARD_SIZE[street.name]]
                assert advise(rules, cards[:2], board, raises).action == action
                raises, checked = after(raises, street, action), checked + 1
    assert checked > 300


def test_the_simple_strategy_agrees_with_its_published_edge():
    estimate = simulate(simple(), 5_000_000, "1")
    assert estimate.exact_house_edge == published_figures("ultimate")["strategies"]["simple"]
    assert_within_its_interval(estimate)


def test_a_player_banked_game_is_played_without_rake():
    banked, house = (
        simulate(simple(rules), 300, "1", engine=True) for rules in (ULTIMATE_CARDROOM, ULTIMATE)
    )
    assert banked.house_edge == house.house_edge


def test_the_seed_alone_decides_the_result(monkeypatch):
    first = simulate(simple(), 300_000, "a")
    monkeypatch.setattr(compiled.os, "sched_getaffinity", lambda _: set(range(5)), raising=False)
    assert simulate(simple(), 300_000, "a").house_edge == first.house_edge
    assert simulate(simple(), 300_000, "b").house_edge != first.house_edge
