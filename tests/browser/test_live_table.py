import time

from playwright.sync_api import expect

from tests.browser.playing import (
    CLOCKS,
    PHONE,
    button,
    card_names,
    cards,
    decision,
    fits_the_width,
    money,
    seat,
    settlement,
    shows_wallet,
    sit,
    verdict,
)
from tests.support.api import own_seat

HOUR = 3600


def check_last_round(page, server, table):
    server.casino.operator.post(f"/operator/tables/{table}/seeds/rotate", {"reason": "to check a round"})
    page.get_by_role("link", name="Check this hand").click()
    expect(verdict(page)).to_have_text("This proof is valid")


def test_two_browsers_play_a_round_and_one_reloads(new_page, server):
    server.casino.add_table("pair", clocks=CLOCKS)
    ada, bob = server.casino.player(), server.casino.player()
    first, second = sit(new_page(), server, ada, "pair", 1), sit(new_page(), server, bob, "pair", 3)

    button(first, "Place bet").click()
    expect(seat(second, 1)).to_contain_text("Ante 1")
    second.get_by_label("Ante stake").fill("2")
    button(second, "Place bet").click()
    expect(decision(first)).to_be_visible()
    hole = {player: card_names(own_seat(player.table("pair")["hand"])["cards"]) for player in (ada, bob)}
    assert (cards(first, "Your cards"), cards(second, "Your cards")) == (hole[ada], hole[bob])
    expect(seat(second, 1).get_by_role("img", name="Face-down card")).to_have_count(2)

    button(first, f"Show the {hole[ada][0]}").click()
    expect(seat(second, 1).get_by_role("img", name=hole[ada][0])).to_be_visible()
    expect(seat(second, 1).get_by_role("img", name="Face-down card")).to_have_count(1)
    button(first, "Bet 4×").click()
    expect(seat(second, 1)).to_contain_text("Bet 4×")
    button(second, "Check").click()
    expect(button(second, "Bet 2×")).to_be_visible()
    second.reload()
    assert cards(second, "Your cards") == hole[bob]
    button(second, "Bet 2×").click()

    for page, player in ((first, ada), (second, bob)):
        expect(settlement(page)).to_be_visible()
        shows_wallet(page, player)
    hand = ada.table("pair")["hand"]
    assert [spot["bets"]["play"] for spot in hand["seats"]] == [400, 400]
    expect(seat(first, 3)).to_contain_text(money(hand["seats"][1]["result"]["net"]))
    check_last_round(second, server, "pair")


def test_a_card_room_round_with_an_extra_spot(new_page, server):
    rake = [{"from": 0, "rake": 100}, {"from": 1000, "rake": 200}]
    server.casino.add_table(
        "room", "ultimate-cardroom", clocks=CLOCKS, min_bank=50_000, max_spots=2, rake=rake
    )
    ada, bob = server.casino.player(), server.casino.player()
    banker, punter = (
        sit(new_page(), server, ada, "room", 1),
        sit(new_page(viewport=PHONE), server, bob, "room", 2),
    )
    controls = punter.get_by_role("region", name="Controls")
    expect(controls).to_contain_text("Nobody is banking")
    button(punter, "Details").click()
    expect(punter.get_by_role("region", name="Rake")).to_contain_text("Total bet from 102.00")
    button(punter, "Back to the table").click()

    banker.get_by_label("Your bank").fill("600")
    button(banker, "Offer to bank").click()
    expect(banker.get_by_text("You hold the button, with a bank of 600.00.")).to_be_visible()
    expect(seat(punter, 1)).to_contain_text("Bank600")
    expect(controls).to_contain_text("costs 40.7% of the Ante")
    expect(controls).not_to_contain_text("cannot cover")
    expect(punter.get_by_label("Extra spot 1")).to_have_count(0)
    punter.get_by_label("Extra spot 3").select_option("2")
    expect(punter.get_by_label("Extra spot 4")).to_have_count(0)
    expect(controls).to_contain_text("The bank of 600 cannot cover your top payout of 1,008.00.")
    assert fits_the_width(punter)
    button(punter, "Place bet").click()
    expect(decision(punter)).to_be_in_viewport()
    expect(seat(punter, 3).get_by_role("img", name="Face-down card")).to_have_count(2)
    button(punter, "Bet 4×").click()

    expect(punter.locator(".verdict")).to_be_visible()
    button(punter, "Details").click()
    expect(settlement(punter)).to_contain_text("Seat 3, blind")
    hand = bob.table("room")["hand"]
    assert [(spot["seat"], spot["bets"]["play"]) for spot in hand["seats"]] == [(2, 400), (3, 200)]
    expect(settlement(banker)).to_contain_text("Rake2.00")
    expect(settlement(banker)).to_contain_text(money(hand["bank"]["net"]))
    shows_wallet(banker, ada)
    shows_wallet(punter, bob)
    assert fits_the_width(punter)
    check_last_round(banker, server, "room")


def test_the_countdown_ignores_a_wrong_clock_and_a_bet_can_be_taken_back(page, server):
    server.casino.add_table("skewed", clocks=CLOCKS)
    player = server.casino.player()
    server.casino.player().sit("skewed", 2)
    page.clock.set_system_time(time.time() + HOUR)
    sit(page, server, player, "skewed", 1)
    assert page.evaluate("Date.now() / 1000") > time.time() + HOUR / 2

    button(page, "Place bet").click()
    assert 200 < int(page.get_by_role("timer").inner_text().split()[0]) <= 330
    button(page, "Take back").click()
    expect(button(page, "Rebet")).to_be_visible()
    assert player.wallet["held"] == 0
    button(page, "Leave").click()
    expect(button(page, "Take a seat")).to_be_visible()


def test_a_dropped_connection_returns_to_the_round(page, server, console):
    console.allow("net::ERR_")
    server.casino.add_table("dropped", clocks=CLOCKS)
    player, other = server.casino.player(), server.casino.player()
    other.sit("dropped", 2)
    sit(page, server, player, "dropped", 1)
    button(page, "Place bet").click()
    expect(button(page, "Take back")).to_be_visible()

    page.context.set_offline(True)
    other.bet("dropped")
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    page.context.set_offline(False)

    expect(decision(page)).to_be_visible()
    expect(page.get_by_text("Reconnecting")).to_have_count(0)
    assert cards(page, "Your cards") == card_names(own_seat(player.table("dropped")["hand"])["cards"])
