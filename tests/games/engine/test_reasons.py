import random
from dataclasses import replace

import pytest

from games.engine.builtin import BUILT_IN, CASINO_HOLDEM, ULTIMATE, ULTIMATE_CARDROOM
from games.engine.cards import CARDS, stacked_deck
from games.engine.forced import ForcedSeat, play_forced
from games.engine.odds import winnings
from games.engine.reasons import Cut, Decider, Reason, reasons_for
from games.engine.settlement import Bank
from tests.games.engine.felt import Felt

FLUSH = ("As 9s", "4h 4d", "Qs Js 3s 2d 7c")


def reasons(player, dealer, board, actions="bet_4x", rules=ULTIMATE, bets=None, **terms):
    deck = stacked_deck(board.split(), dealer.split(), {1: player.split()})
    seat = ForcedSeat(1, {"ante": 1000, **(bets or {})}, actions.split())
    return reasons_for(rules, play_forced(rules, deck, [seat], **terms))[1]


def test_a_win_names_its_line_and_odds():
    found = reasons(*FLUSH, bets={"trips": 100})
    assert found["blind"] == Reason(
        code="higher_hand",
        text="Flush beats the dealer's pair. Flush, 3 to 2.",
        odds="3:2",
        line="flush",
        hand="flush",
        dealer_hand="pair",
        decided_by=Decider("category"),
    )
    assert (found["play"].odds, found["play"].line) == ("1:1", None)
    assert (found["trips"].code, found["trips"].text) == ("on_paytable", "Flush, 7 to 1.")


@pytest.mark.parametrize(
    ("player", "dealer", "board", "code", "decider"),
    [
        ("As Kd", "Ac Qh", "Ah 9d 7c 4s 2d", "higher_hand", ("kicker", "K", "Q")),
        ("As 5d", "Ac 8h", "Ah Kd Qc 4s 2d", "lower_hand", ("kicker", "5", "8")),
        ("9s Kd", "7s Ah", "Qh 9d 7c 4s 2d", "higher_hand", ("rank", "9", "7")),
        ("Qs 7d", "Qc 9h", "Qh 9d 7c 4s 2d", "lower_hand", ("rank", "7", "9")),
        ("As 3d", "Kc 3h", "Qh Qd 7c 7s 2d", "higher_hand", ("kicker", "A", "K")),
        ("As 3d", "Kc 3h", "7h 7d 7c 7s 2d", "higher_hand", ("kicker", "A", "K")),
        ("As Kd", "6c Kh", "2h 3d 4c 5s Jd", "lower_hand", ("rank", "5", "6")),
        ("Ts 3d", "8s 3h", "As Ks 4s 2s Jd", "higher_hand", ("rank", "T", "8")),
        ("As 3d", "Ks 3h", "Qh 9d 7c 5s 2d", "higher_hand", ("rank", "A", "K")),
    ],
)
def test_hands_of_one_category_are_told_apart_by_a_rank_or_a_kicker(player, dealer, board, code, decider):
    play = reasons(player, dealer, board)["play"]
    assert (play.code, play.decided_by) == (code, Decider(*decider))
    assert ("on the kicker" in play.text) == (decider[0] == "kicker")


def test_each_kind_of_push_has_its_own_reason():
    found = reasons("As Kd", "Qc 3h", "Ah 9d 7c 4s 2d", bets={"trips": 100})
    assert {bet: (reason.code, reason.lowest_line) for bet, reason in found.items()} == {
        "ante": ("dealer_not_qualified", None),
        "blind": ("below_paytable", "straight"),
        "play": ("higher_hand", None),
        "trips": ("not_on_paytable", "three_of_a_kind"),
    }
    assert {reason.code for reason in reasons("As Kd", "Ac Kh", "Ah 9d 7c 4s 2d").values()} == {"tie"}


def test_an_ante_that_wins_because_the_dealer_does_not_qualify_has_odds():
    ante = reasons("5s 3d", "Ac Kh", "Jh 9d 7c 4s 2d", "bet_2x", CASINO_HOLDEM)["ante"]
    assert (ante.code, ante.text) == ("dealer_not_qualified", "The dealer did not qualify. Pays 1 to 1.")


def test_a_cap_and_a_short_bank_each_say_what_they_took():
    found = reasons(
        *FLUSH, rules=ULTIMATE_CARDROOM, bets={"trips": 100}, max_payout=5500, bank=Bank(2, "bank", 1200)
    )
    assert {bet: reason.cuts for bet, reason in found.items()} == {
        "ante": (),
        "blind": (Cut("max_payout", 5500, 1500, 500), Cut("bank_short", 1200, 500, 200)),
        "play": (Cut("bank_empty", 1200, 4000, 0),),
        "trips": (Cut("bank_empty", 1200, 700, 0),),
    }


def test_a_fold_says_whether_the_clock_made_it():
    folded = reasons(*FLUSH, "check check fold", bets={"trips": 100})
    assert [(reason.code, reason.timed_out) for reason in folded.values()] == [
        ("folded", False),
        ("folded", False),
        ("on_paytable", False),
    ]
    felt = Felt("ada")
    felt.deal("ada")
    felt.until("results")
    ante = reasons_for(ULTIMATE, felt.hand)[1]["ante"]
    assert (ante.code, ante.timed_out, ante.text) == ("folded", True, "Folded when the clock ran out.")


def test_an_open_hand_has_no_reasons_and_a_void_one_says_nothing_of_the_cards():
    felt = Felt("ada")
    felt.deal("ada")
    assert reasons_for(ULTIMATE, felt.hand) == {}
    void = Reason("void", "The hand was voided, so the stake was returned.")
    assert reasons_for(ULTIMATE, replace(felt.hand, status="void")) == {1: {"ante": void, "blind": void}}


@pytest.mark.parametrize("slug", BUILT_IN)
def test_the_odds_and_cuts_of_every_reason_come_to_what_was_paid(slug):
    rules, chance = BUILT_IN[slug], random.Random(slug)
    for _ in range(200):
        bets = {name: 100 * chance.randint(1, 9) for name in rules.bet_names("ante", "side")}
        actions = {"play": ["bet_4x"], "call": ["bet_2x"], "flop": ["bet_2x", "bet_1x", "check"]}
        hand = play_forced(
            rules,
            chance.sample(sorted(CARDS), 52),
            [ForcedSeat(seat, bets, actions[rules.streets[0].bet]) for seat in (1, 2)],
            max_payout=chance.choice([None, 700]),
            bank=Bank(3, "bank", 100 * chance.randint(1, 60)) if rules.player_banked else None,
        )
        for spot, found in zip(hand.spots, reasons_for(rules, hand).values(), strict=True):
            assert list(found) == list(spot.result.bets)
            for reason, paid in zip(found.values(), spot.result.bets.values(), strict=True):
                lost = reason.code in ("lower_hand", "not_on_paytable")
                amount = winnings(paid.stake, reason.odds) if reason.odds else paid.stake * lost
                for cut in reason.cuts:
                    assert cut.before == amount
                    amount = cut.after
                assert paid.returned == paid.stake + (-amount if lost else amount)
