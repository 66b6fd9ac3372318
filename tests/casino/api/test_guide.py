from dataclasses import replace

import pytest

from games import guide
from games.analysis.strategies import find_strategy
from games.engine import ranking
from games.engine.builtin import BUILT_IN, ULTIMATE
from games.engine.rules import Bet, Qualifier, Street


def test_the_example_hands_are_what_they_claim_and_in_order(casino):
    rankings = casino.public.get("/rulesets/ultimate/guide")["rankings"]
    assert [ranking.category(ranking.score(each["cards"])) for each in rankings] == [
        each["category"] for each in rankings
    ]
    assert [each["category"] for each in rankings] == list(reversed(ranking.CATEGORIES))


@pytest.mark.parametrize(
    ("slug", "actions", "returned"),
    [
        ("ultimate", "check bet_2x", {"ante": 2000, "blind": 2500, "play": 4000, "trips": 4000}),
        ("casino-holdem", "bet_2x", {"ante": 3000, "call": 4000, "aa": 0}),
        (
            "holdem-bonus",
            "bet_2x bet_1x bet_1x",
            {"ante": 2000, "flop": 4000, "turn": 2000, "river": 2000, "bonus": 0},
        ),
    ],
)
def test_the_worked_hand_is_a_flush_paid_by_the_games_own_rules(casino, slug, actions, returned):
    hand = casino.public.get(f"/rulesets/{slug}/guide")["worked_hand"]
    assert [made["action"] for made in hand["decisions"]] == actions.split()
    assert {name: bet["returned"] for name, bet in hand["result"]["bets"].items()} == returned


def test_every_game_has_a_worked_hand_with_all_its_bets_and_only_some_a_simple_strategy(casino):
    for slug, rules in BUILT_IN.items():
        found = casino.public.get(f"/rulesets/{slug}/guide")
        assert list(found["worked_hand"]["reasons"]) == [bet.name for bet in rules.bets]
        assert (found["simple_strategy"] is not None) == (rules.streets == ULTIMATE.streets)
    assert (
        round(casino.public.get("/rulesets/ultimate/guide")["simple_strategy"]["house_edge"], 7) == 0.0243288
    )


def test_a_game_that_nobody_has_seen_gets_a_worked_hand():
    odd = replace(
        ULTIMATE,
        slug="odd",
        streets=(Street("turn", "play", (1, 3), "check"),),
        bets=(*ULTIMATE.bets, Bet("lucky", "Lucky", "side", judge="flop_hand")),
        paytables={**ULTIMATE.paytables, "lucky": {"pair": "5:2"}},
        qualifier=Qualifier("two_pair"),
        wager_unit=300,
    )
    hand = guide.worked_hand(odd).spots[0]
    assert hand.bets == {"ante": 1200, "blind": 1200, "play": 3600, "trips": 600, "lucky": 600}
    assert (hand.result.bets["lucky"].returned, hand.result.bets["ante"].outcome) == (2100, "push")


def test_the_simple_strategy_in_words_takes_the_actions_that_the_solver_prices():
    priced = find_strategy(ULTIMATE, "simple").rules
    assert {rule.street: (rule.action, rule.otherwise) for rule in guide.SIMPLE_STRATEGY} == {
        street: (rule.action, rule.otherwise) for street, rule in priced.items()
    }
