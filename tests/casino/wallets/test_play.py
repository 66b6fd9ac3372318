"""What the operator's wallet sees of solo and live play."""

import time

import pytest

from casino.compliance import audit
from casino.integrations.wallets import commands, delivery, protocol
from games.engine.builtin import BUILT_IN
from tests.support.api import cheapest, fold, own_seat
from tests.support.races import at_once
from tests.support.rounds import deal_round, finish_round
from tests.support.wallets import honest, is_down, loses_answers, result_of

DEAL = {"table": "ultimate-solo", "bets": {"ante": 1000}}
AWAY = (503, "wallet_unavailable")


def dearest(actions):
    return actions[-1]


@pytest.mark.parametrize("table", ["ultimate-solo", "holdem-bonus-solo", "casino-holdem-solo"])
def test_each_round_shows_its_hands_stakes_and_returns(casino, wallet, player, table):
    hands = [player.play(table, choose) for choose in (cheapest, dearest, fold)]

    assert wallet.rounds_of(player) == [result_of(hand) for hand in hands]
    balance = 1_000_000 + sum(own_seat(hand)["result"]["net"] for hand in hands)
    assert player.wallet == {
        "currency": "FUN",
        "balance": balance,
        "held": 0,
        "available": balance,
        "on_its_way": 0,
    }
    assert casino.operator.get(f"/operator/players/{player.id}")["wallet"]["balance"] == 0
    assert {status for _, status in wallet.calls} == {200}
    assert audit.run() == []


def test_a_hand_makes_no_more_calls_than_it_must(wallet, player):
    def routes(choose):
        wallet.calls.clear()
        hand = player.play(choose=choose)
        return [route for route, _ in wallet.calls], "betwin" if result_of(hand)[1] else "finish"

    made, ending = routes(lambda actions: "check" if "check" in actions else "bet_1x")
    assert made == ["betwin", ending]
    made, ending = routes(dearest)
    assert made == ["betwin", "betwin", ending]
    assert routes(fold)[0] == ["betwin", "rollback"]


def test_a_changed_live_bet_is_debited_before_the_old_one_is_rolled_back(wallet, player, clock):
    player.sit()
    player.bet(ante=1000)
    player.bet(ante=2000)
    assert [route for route, _ in wallet.calls] == ["betwin", "betwin", "rollback"]
    player.delete("/tables/main-floor/bet")
    assert wallet.rounds_of(player) == [(0, 0, 1)]

    deal_round(clock, "main-floor", {player: {"ante": 500, "trips": 100}})
    hand = finish_round(clock, "main-floor", [player], player, dearest)
    clock.forward(2)
    delivery.deliver_due()
    assert wallet.rounds_of(player) == [(0, 0, 1), result_of(hand)]
    assert audit.run() == []


def test_a_void_is_rolled_back_and_not_paid(casino, wallet, player):
    casino.operator.post(f"/operator/hands/{player.deal()['id']}/void", {"reason": "A test."})
    assert player.wallet["on_its_way"] == 3000
    delivery.deliver_due()
    assert wallet.rounds_of(player) == [(0, 0, 1)]


def test_too_little_money_deals_nothing_and_rolls_nothing_back(casino, wallet, player):
    wallet.books.balances[player.account] = 2999
    problem = player.send("POST", "/hands", DEAL).json()
    assert (problem["code"], problem["needed"], problem["available"]) == ("insufficient_funds", 3000, 2999)
    delivery.deliver_due()
    assert wallet.calls == [("betwin", 400)]
    assert player.get("/hands")["results"] == []


def test_raises_are_offered_by_the_last_balance_and_the_debit_decides(wallet, player):
    wallet.books.balances[player.account] = 3000
    hand = player.deal()
    assert own_seat(hand)["actions"] == ["check"]
    move = (f"/hands/{hand['id']}/actions", {"street": "preflop", "action": "bet_4x"})
    assert player.refused("POST", *move) == (409, "insufficient_funds")
    wallet.books.balances[player.account] = 3000
    assert player.post(*move)["status"] == "settled"


def test_the_wallet_is_not_called_for_a_bet_that_we_refuse(casino, wallet, player):
    assert player.refused("POST", "/hands", DEAL | {"bets": {"ante": 1}}) == (400, "invalid")
    player.put("/limits", {"loss": {"day": 5999}})
    assert player.refused("POST", "/hands", DEAL) == (403, "limit_reached")
    player.post("/exclusion", {"days": 1})
    assert player.refused("POST", "/hands", DEAL) == (403, "excluded")
    assert wallet.calls == []


def test_a_debit_is_no_deposit(player):
    player.put("/limits", {"deposit": {"day": 1}})
    assert player.play()["status"] == "settled"


def test_payments_and_the_card_room_are_refused(casino, player):
    for route in ("deposits", "withdrawals"):
        refusal = casino.operator.refused(
            "POST", f"/operator/players/{player.id}/{route}", {"amount": 1}, key=route
        )
        assert refusal == (409, "remote_wallet")
    assert player.refused("POST", "/tables/card-room/seat") == (409, "remote_wallet")


def test_an_exclusion_during_the_debit_rolls_it_back(casino, wallet, player):
    def exclude_first(route, carry_out):
        wallet.behave = honest
        at_once(lambda: player.post("/exclusion", {"days": 1}))
        return carry_out()

    wallet.behave = exclude_first
    assert player.refused("POST", "/hands", DEAL) == (403, "excluded")
    assert wallet.rounds_of(player) == [(0, 0, 1)]


def test_a_retry_is_debited_only_once_the_first_debit_is_rolled_back(wallet, player):
    wallet.behave = loses_answers
    assert player.refused("POST", "/hands", DEAL, key="k") == AWAY
    wallet.behave = honest
    hand = player.post("/hands", DEAL, key="k")
    assert player.post("/hands", DEAL, key="k") == hand
    assert [route for route, _ in wallet.calls] == ["betwin", "rollback", "betwin"]
    assert wallet.books.balances[player.account] == 1_000_000 - 3000


def test_parallel_twins_debit_once(wallet, player):
    wallet.behave = lambda route, carry_out: time.sleep(0.2) or carry_out()
    answers = at_once(*[lambda: player.post("/hands", DEAL, key="k")] * 4)
    assert len({hand["id"] for hand in answers}) == 1
    assert wallet.rounds_of(player) == [(3000, 0, 0)]


def test_a_raise_in_flight_when_the_clock_runs_out_is_rolled_back(casino, wallet, player, clock):
    player.sit()
    hand = deal_round(clock, "main-floor", {player: {"ante": 1000}})

    def answer_after_the_clock(route, carry_out):
        wallet.behave, answer = honest, carry_out()
        clock.to(hand["deadline"])
        at_once(lambda: casino.public.get("/tables/main-floor"))
        return answer

    wallet.behave = answer_after_the_clock
    move = {"street": "preflop", "action": "bet_4x"}
    assert player.refused("POST", f"/hands/{hand['id']}/actions", move) == (409, "wrong_street")
    assert [route for route, _ in wallet.calls] == ["betwin", "betwin", "rollback"]
    assert wallet.rounds_of(player) == [(3000, 0, 0)]


def test_a_loss_limit_holds_under_parallel_bets(wallet, player, clock):
    player.put("/limits", {"loss": {"day": 6000}})
    player.sit()
    wallet.behave = lambda route, carry_out: time.sleep(0.2) or carry_out()
    bets = [("POST", "/hands", DEAL), ("PUT", "/tables/main-floor/bet", {"bets": {"ante": 1000}})]
    answers = at_once(*(lambda bet=bet: player.send(*bet) for bet in bets))

    assert sorted(answer.json().get("code", "") for answer in answers) == ["", "limit_reached"]
    assert player.wallet["held"] == 3000
    assert wallet.books.balances[player.account] == 1_000_000 - 3000


def test_the_hand_stays_as_it_was_while_the_wallet_is_away(wallet, player, monkeypatch):
    hand = player.deal()
    move = (f"/hands/{hand['id']}/actions", {"street": "preflop", "action": "bet_4x"})
    wallet.behave = is_down
    assert player.refused("GET", "/wallet") == player.refused("POST", *move) == AWAY

    monkeypatch.setattr(commands, "CALL_SECONDS", 0.05)
    wallet.behave = lambda route, carry_out: wallet.closing.wait()
    assert player.refused("POST", *move) == AWAY

    monkeypatch.setattr(protocol, "MAX_IN_FLIGHT", 0)
    wallet.behave = honest
    assert player.refused("POST", *move) == AWAY
    assert player.get(f"/hands/{hand['id']}") == hand
    assert player.act(hand, "check")["street"] == "flop"


@pytest.mark.parametrize(
    ("sent", "read"), [("12.349999", 1234), ("12", 1200), ("12.3", 1230), ("-5.00", 0), ("9" * 30, 2**53 - 1)]
)
def test_a_balance_is_read_as_what_can_be_bet(wallet, player, sent, read):
    wallet.behave = lambda route, carry_out: (200, b'{"balance": "%b"}' % sent.encode())
    assert player.wallet["available"] == read


def test_the_launchs_session_and_table_are_sent(casino, wallet, player):
    seen = []
    wallet.books.refuse = seen.append
    launched = wallet.launch(casino, table="ultimate-solo")
    launched.play(choose=fold)
    assert {(each.account_id, each.game_id, each.currency) for each in seen} == {
        (launched.account, "ultimate-solo", "FUN")
    }
    (session,) = {each.session_id for each in seen}
    assert session
    assert session not in launched.token


def test_no_game_lets_a_player_fold_with_part_of_the_reserve_played():
    """A rollback takes back a whole bet, so the reserve must be played whole or not at all."""
    for rules in BUILT_IN.values():
        assert [street.otherwise for street in rules.streets].count("fold") <= 1, rules.slug
