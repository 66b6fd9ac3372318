"""Once a change to an account has committed, the player's table follows it in a command of its own."""

from functools import partial

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from casino.compliance import audit
from tests.support.races import at_once
from tests.support.rounds import seated
from wallet import protection

BANK = 1_500_000


@pytest.fixture(autouse=True)
def audited(casino):
    yield
    assert audit.run() == []


def test_deposits_at_once_are_all_kept_while_they_win_the_player_the_button(casino):
    for attempt in range(4):
        slug = f"room{attempt}"
        casino.add_table(slug, "ultimate-cardroom")
        holder, waiting = seated(casino, slug, 2, balance=BANK)
        for player in (holder, waiting):
            player.put(f"/tables/{slug}/bank", {"amount": BANK})
        casino.pay(waiting, "withdrawals", 100)
        holder.delete(f"/tables/{slug}/seat")
        at_once(*[partial(casino.pay, waiting, "deposits", 100)] * 8)
        assert (waiting.wallet["balance"], waiting.wallet["held"]) == (BANK + 700, BANK)


def test_a_fault_while_a_bet_is_released_leaves_no_hold_without_its_bet(casino):
    def refuse_hold_changes(execute, sql, *arguments):
        if "INSERT INTO wallet_holdchange" in sql:
            raise OperationalError("the connection broke")
        return execute(sql, *arguments)

    (player,) = seated(casino, "main-floor", 1)
    player.bet(ante=1000)
    with connection.execute_wrapper(refuse_hold_changes):
        player.post("/exclusion", {"days": 1})
    assert player.wallet["held"] == 3000
    assert player.table()["seats"][0]["bets"] == {"ante": 1000, "blind": 1000}


def test_an_overdue_clock_does_not_keep_an_excluded_players_bank_held(casino, clock):
    banker, player = seated(casino, "card-room", 2)
    banker.put("/tables/card-room/bank", {"amount": BANK})
    clock.to(player.bet("card-room", ante=1000)["deadline"])
    clock.forward(6)
    banker.post("/exclusion", {"days": 1})
    assert (banker.wallet["held"], player.wallet["held"]) == (0, 0)


def test_repeating_an_offer_is_refused_once_the_account_no_longer_allows_it(casino):
    holder, excluded, poorer = seated(casino, "card-room", 3, balance=BANK)
    offer = ("PUT", "/tables/card-room/bank", {"amount": BANK})
    for player in (holder, excluded, poorer):
        version = player.succeed(*offer)["version"]
    assert holder.succeed(*offer)["version"] == poorer.succeed(*offer)["version"] == version
    excluded.post("/exclusion", {"days": 1})
    casino.pay(poorer, "withdrawals", 1)
    assert excluded.refused(*offer) == (403, "excluded")
    assert poorer.refused(*offer) == (409, "insufficient_funds")


def test_repeating_a_bet_is_refused_even_if_the_table_missed_the_exclusion(casino):
    (player,) = seated(casino, "main-floor", 1)
    player.bet(ante=1000)
    protection.exclude(player.id, 1, by="player", now=timezone.now())
    assert player.refused("PUT", "/tables/main-floor/bet", {"bets": {"ante": 1000}}) == (403, "excluded")


def test_only_the_player_and_staff_learn_that_a_bet_was_restricted(casino):
    player, neighbour = seated(casino, "main-floor", 2)
    player.bet(ante=1000)
    player.post("/exclusion", {"days": 1})
    path = "/tables/main-floor/events"
    reasons = [
        next(event["data"]["reason"] for event in reader.all(path) if event["type"] == "bet_withdrawn")
        for reader in (player, casino.operator, neighbour, casino.public)
    ]
    assert reasons == ["restricted", "restricted", "withdrawn", "withdrawn"]
    stream = neighbour.send("GET", path, headers={"Accept": "text/event-stream"}).text
    assert '"reason":"withdrawn"' in stream
    assert "restricted" not in stream


def test_only_staff_learn_that_a_window_was_cancelled_for_its_bankers_sake(casino):
    banker, player = seated(casino, "card-room", 2)
    banker.put("/tables/card-room/bank", {"amount": 1_500_000})
    player.bet("card-room")
    banker.post("/exclusion", {"days": 1})
    path = "/tables/card-room/events"
    reasons = [
        next(event["data"]["reason"] for event in reader.all(path) if event["type"] == "window_cancelled")
        for reader in (casino.operator, player, casino.public)
    ]
    assert reasons == ["bank_lost", "service_down", "service_down"]
    assert "bank_lost" not in player.send("GET", path, headers={"Accept": "text/event-stream"}).text
