from datetime import timedelta

import pytest

from fairness.shuffle import SCHEME, shuffle
from games.engine import hand as hands
from games.engine.builtin import CASINO_HOLDEM, HOLDEM_BONUS, ULTIMATE
from games.engine.hand_state import DeckSource, evolve
from games.engine.stakes import Limit, open_stake
from tests.games.engine.felt import SERVER_SEED, START, refused

DECK = shuffle(SERVER_SEED, "ada", 0)


class Solo:
    def __init__(self, rules=ULTIMATE, available=10**6):
        self.dealing, self.available = hands.Dealing(rules, DECK, START), available
        stakes = [open_stake(rules, seat=1, player="ada", bets={"ante": 1000})]
        source = DeckSource(SCHEME, "", "ada", 0)
        dealt = hands.deal(self.dealing, hand_id="h", table="t", currency="FUN", source=source, stakes=stakes)
        self.hand = evolve(None, dealt, START)

    def apply(self, events):
        self.hand = hands.after(self.hand, events, START)

    def act(self, action, street=None):
        street = street or self.hand.street
        self.apply(
            hands.act(
                self.dealing, self.hand, player="ada", street=street, action=action, available=self.available
            )
        )

    @property
    def offered(self):
        costs = hands.action_costs(self.dealing.rules, self.hand, self.hand.spots[0])
        return [action for action, cost in costs.items() if cost <= self.available]


def test_a_player_with_nothing_beyond_the_hold_checks_to_the_river_and_can_bet_1x():
    solo = Solo(available=0)
    for action in ("bet_3x", "bet_2x"):
        assert solo.offered == ["check"]
        with refused("insufficient_funds"):
            solo.act(action)
        solo.act("check")
    assert solo.offered == ["bet_1x", "fold"]
    solo.act("bet_1x")
    assert solo.hand.spots[0].held == solo.hand.spots[0].result.staked == 3000


@pytest.mark.parametrize(
    ("available", "raises"), [(1999, []), (2000, ["bet_3x"]), (3000, ["bet_3x", "bet_4x"])]
)
def test_a_raise_uses_the_reserved_part_of_the_hold_first(available, raises):
    assert Solo(available=available).offered == ["check", *raises]


def test_a_decision_sent_twice_is_refused_by_its_street():
    solo = Solo()
    solo.act("check", "preflop")
    with refused("wrong_street"):
        solo.act("check", "preflop")


def test_after_the_play_bet_the_hand_is_settled_at_once():
    solo = Solo()
    solo.act("bet_4x")
    assert (solo.hand.status, solo.offered) == ("settled", [])
    with refused("hand_over"):
        solo.act("check")
    with refused("hand_over"):
        hands.void(solo.hand, "too late")


def test_a_folded_hand_still_shows_every_card_where_the_deck_has_it():
    solo = Solo(CASINO_HOLDEM)
    assert solo.hand.board == DECK[:3]
    solo.act("fold")
    assert (*solo.hand.board, *solo.hand.dealer, *solo.hand.spots[0].cards) == DECK[:9]


@pytest.mark.parametrize(
    ("rules", "actions"),
    [(ULTIMATE, ["check", "check", "fold"]), (HOLDEM_BONUS, ["fold"]), (CASINO_HOLDEM, ["fold"])],
)
def test_after_24_hours_the_table_plays_every_street_as_on_a_timeout(rules, actions):
    solo = Solo(rules)
    assert solo.hand.deadline == START + timedelta(hours=24)
    solo.apply(hands.abandon(solo.dealing, solo.hand))
    assert [(d.action, d.timed_out) for d in solo.hand.spots[0].decisions] == [(a, True) for a in actions]
    assert solo.hand.status == "settled"


@pytest.mark.parametrize(
    ("bets", "named"),
    [
        ({}, "Ante is required"),
        *(({"ante": ante}, "from 100 to 500") for ante in (-100, 0, 99, 501)),
        ({"ante": 100, "blind": 200}, "must equal the Ante"),
        ({"ante": 100, "play": 100}, "'play' cannot be bet"),
        ({"ante": 100, "trips": 100}, "does not offer"),
    ],
)
def test_bets_outside_the_rules_or_limits_are_refused(bets, named):
    with refused("invalid", named):
        open_stake(ULTIMATE, seat=1, player="ada", bets=bets, limits={"ante": Limit(100, 500)})
