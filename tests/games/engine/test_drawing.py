"""A live table with a beacon."""

from itertools import count

import pytest

from fairness import test_chain
from fairness.beacon import randomness_of
from fairness.shuffle import combine_client_seeds, shuffle
from games.engine import outages, ranking
from games.engine.builtin import CASINO_HOLDEM, ULTIMATE_CARDROOM
from games.engine.cards import board_cards, dealer_cards, seat_cards
from games.engine.hand_state import HandDealt, RoundDropped
from games.engine.table_config import Clocks
from tests.games.engine.felt import BANK, CHAIN, SERVER_SEED, Felt, refused


def drawing(**config):
    """Ada and Cy have bet against Bob's bank, Cy on two spots, and the window has closed."""
    felt = Felt("ada", "bob", "cy", rules=ULTIMATE_CARDROOM, beacon=True, **config)
    felt.offer("bob")
    felt.bet("ada", trips=500)
    felt.bet("cy", extra=[4])
    felt.until("drawing")
    return felt


def test_the_table_fixes_the_seeds_and_then_deals_from_the_round_that_it_named():
    felt = drawing()
    fixed = felt.table.drawing
    seeds = ["ada's seed", "bob's bank", "cy's seed", "cy's seed"]
    assert [(each.seat, each.client_seed) for each in fixed.client_seeds] == list(enumerate(seeds, 1))
    assert 2 <= (fixed.due_at - felt.now).total_seconds() < 2 + CHAIN.period
    assert (felt.hand, felt.seconds_left) == (None, 30)

    felt.draw()

    number, source = fixed.beacon.round, felt.hand.deal.fairness
    line = f"drand:{CHAIN.hash}:{number}:{randomness_of(test_chain.signature(number))}"
    assert (felt.phase, source.scheme, source.nonce) == ("playing", "hmac-sha256-drand-v1", 0)
    assert source.client_seed == combine_client_seeds("floor-1", [*seeds, line])
    assert felt.hand.deal.stakes == fixed.stakes


def test_nothing_changes_a_bet_or_a_seed_once_the_round_is_named():
    untouched, felt = drawing(), drawing()
    with refused("betting_closed"):
        felt.bet("ada", 2000, seed="better")
    with refused("betting_closed"):
        felt.withdraw("ada")
    for player in ("ada", "bob"):
        with refused("hand_open"):
            felt.leave(player)
    with refused("seat_taken"):
        felt.sit("dee", 4)
    felt.sit("dee")
    felt.offer("ada")
    felt.offer("bob", 2 * BANK)
    felt.withdraw_offer("bob")
    felt.suspend("cy")
    felt.configure(beacon=False, max_payout=1, status="closed")

    felt.draw()
    untouched.draw()

    assert felt.hand.deal == untouched.hand.deal


def test_no_other_round_will_do():
    felt = drawing()
    named = felt.table.drawing.beacon.round
    assert felt.draw(named - 1) == felt.draw(named + 1) == []
    assert felt.phase == "drawing"


def test_a_round_that_never_arrives_returns_the_bets_and_uses_up_the_nonce():
    felt = drawing()
    named = felt.table.drawing.beacon.round

    events = felt.expire()

    assert [type(event) for event in events if isinstance(event, HandDealt)] == [RoundDropped]
    assert (felt.hand.status, felt.hand.dropped, felt.hand.board) == ("void", True, ())
    assert str(named) in felt.hand.void_reason
    assert [felt.held(player) for player in ("ada", "bob", "cy")] == [0, 0, 0]
    assert felt.draw(named) == []
    felt.until("waiting")
    felt.bet("ada")
    felt.until("drawing")
    assert (felt.table.drawing.round_id, felt.table.drawing.nonce) == ("floor-2", 1)


def test_a_round_that_was_fetched_is_dealt_however_late():
    felt = drawing()
    named = felt.table.drawing.beacon.round
    felt.signatures[named] = test_chain.signature(named)
    felt.expire(late=3600)
    assert (felt.hand.status, felt.hand.deal.fairness.beacon.round) == ("open", named)


def test_a_short_clock_still_waits_for_the_round_to_be_due():
    fixed = drawing(clocks=Clocks(drawing=0.1)).table.drawing
    assert (fixed.deadline - fixed.due_at).total_seconds() == 1


def test_a_drawing_is_dropped_if_the_clock_steps_back():
    felt = drawing()
    assert felt.run(outages.follow_step_back) == []
    felt.wait(-3600)
    felt.run(outages.follow_step_back)
    assert (felt.hand.dropped, felt.held("ada")) == (True, 0)


def test_without_a_chain_the_table_neither_takes_bets_nor_deals():
    felt = Felt("ada", beacon=True)
    felt.bet("ada")
    felt.chain = None
    felt.expire()
    assert (felt.phase, felt.hand, felt.held("ada")) == ("waiting", None, 0)
    with refused("unavailable", "beacon"):
        felt.bet("ada")


def test_a_solo_table_takes_no_beacon():
    with refused("invalid", "needs no beacon"):
        Felt(beacon=True).configure(mode="solo", seat_count=1)


def beats_the_dealer(deck):
    board = board_cards(deck)
    return ranking.score([*seat_cards(deck, 2), *board]) > ranking.score([*dealer_cards(deck), *board])


def winning_seed(felt):
    """Search with all that an insider knows: the server seed, the other seeds, and the beacon's latest round."""
    guess = []
    if felt.table.config.beacon:
        named = CHAIN.round_to_name(felt.now)
        guess = [f"drand:{CHAIN.hash}:{named}:{randomness_of(test_chain.signature(named - 2))}"]
    for seed in map(str, count()):
        combined = combine_client_seeds(f"floor-{felt.nonce + 1}", ["ada's seed", seed, *guess])
        if beats_the_dealer(shuffle(SERVER_SEED, combined, felt.nonce)):
            return seed


# The player is ahead in 48% of deals. Of 200, 75 to 117 is within three standard deviations of that.
@pytest.mark.parametrize(("beacon", "fewest", "most"), [(False, 200, 200), (True, 75, 117)])
def test_the_last_bettor_who_has_the_server_seed_picks_the_deck_only_without_a_beacon(beacon, fewest, most):
    felt, wins = Felt("ada", "insider", rules=CASINO_HOLDEM, beacon=beacon), 0
    for _ in range(200):
        felt.bet("ada")
        felt.bet("insider", seed=winning_seed(felt))
        felt.expire()
        if beacon:
            felt.draw()
        wins += beats_the_dealer(felt.deck)
        felt.until("waiting")
    assert fewest <= wins <= most
