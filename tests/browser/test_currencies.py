"""Players in EUR, JPY, KWD and BTC play every game. With SCREENSHOTS=FOLDER, each table is saved there."""

import json
import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.playing import (
    CLOCKS,
    PHONE,
    arrive,
    button,
    check_pasted,
    decision,
    fits_the_width,
    go_to,
    play_out,
    seat,
    settlement,
    verdict,
)
from tests.browser.proofs import VALID, proof_card
from tests.support.api import own_seat
from tests.support.processes import Server
from tests.support.rounds import seated

EXPONENTS = {"EUR": 2, "JPY": 0, "KWD": 3, "BTC": 8}
# What a player sees of a balance of 2,500,000 minor units, and types for an Ante of 1,200.
BALANCE = {"EUR": "25,000.00", "JPY": "2,500,000", "KWD": "2,500.000", "BTC": "0.02500000"}
ANTE = {"EUR": "12", "JPY": "1,200", "KWD": "1.2", "BTC": "0.000012"}
ANTE_RANGE = {"EUR": "1–100", "JPY": "100–10,000", "KWD": "0.100–10", "BTC": "0.000001–0.0001"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("currencies")) as served:
        for code, exponent in EXPONENTS.items():
            served.casino.operator.post("/operator/currencies", {"code": code, "exponent": exponent})
            served.casino.operator.patch(f"/operator/tables/card-room-{code.lower()}", {"clocks": CLOCKS})
        yield served


def money(amount, code):
    units, fraction = divmod(abs(amount), 10 ** EXPONENTS[code])
    decimals = f".{fraction:0{EXPONENTS[code]}}" if EXPONENTS[code] else ""
    return f"{'−' if amount < 0 else ''}{units:,}{decimals}"


def photograph(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"))


def play_and_check(page, player, code, start):
    page.get_by_label("Ante stake").fill(ANTE[code])
    button(page, start).click()
    expect(decision(page)).to_be_visible()
    play_out(page)
    hand = player.get("/hands?limit=1")["results"][0]
    result = own_seat(hand)["result"]
    assert (hand["currency"], result["bets"]["ante"]["stake"]) == (code, 1200)
    lines = [row.locator("td").all_inner_texts() for row in settlement(page).locator("tbody tr").all()]
    shown = {line[0].splitlines()[0].lower(): (line[1], line[-1]) for line in lines if line}
    for name, bet in result["bets"].items():
        assert shown[name] == (money(bet["stake"], code), money(bet["returned"], code))
    expect(page.locator("#available")).to_have_text(money(player.wallet["available"], code))
    assert settlement(page).evaluate("panel => panel.scrollWidth <= panel.clientWidth")
    photograph(page, hand["table"])
    return hand


@pytest.mark.parametrize("code", EXPONENTS)
def test_a_player_plays_every_game_and_checks_a_hand(page, server, code):
    player, banker = server.casino.player(currency=code), server.casino.player(currency=code)
    arrive(page, server, player)
    expect(page.locator(".purse .available")).to_have_text(f"{BALANCE[code]} {code}")
    expect(page.locator("a.tile")).to_have_count(8)
    expect(page.get_by_role("link", name="Ultimate Solo")).to_contain_text(ANTE_RANGE[code])
    expect(page.locator("#notices")).not_to_contain_text("play money")

    for table in ("Ultimate Solo", "Hold'em Bonus Solo", "Casino Hold'em Solo"):
        page.get_by_role("link", name=table).click()
        solo = play_and_check(page, player, code, "Deal")
        go_to(page, "Lobby")

    room = f"card-room-{code.lower()}"
    banker.sit(room, 1)
    banker.put(f"/tables/{room}/bank", {"amount": 2_000_000})
    page.get_by_role("link", name="Card Room").click()
    button(page, "Sit at 2").click()
    play_and_check(page, player, code, "Place bet")

    go_to(page, "Statement")
    expect(page.locator("main")).to_contain_text(f"{money(player.wallet['balance'], code)} {code}")

    player.post("/seeds/rotate")
    page.goto(f"{server.url}/fair#{solo['id']}")
    expect(verdict(page)).to_have_text(VALID)
    expect(page.locator("[data-check=payouts]")).to_contain_text(money(1200, code))


def test_a_limit_is_typed_in_the_players_currency_and_language(new_page, server, console):
    console.allow("status of 403")
    page, player = new_page(viewport=PHONE), server.casino.player(currency="BTC")
    player.put("/limits", {"loss": {"day": 150}})
    arrive(page, server, player, "table/ultimate-solo-btc")
    button(page, "Deal").click()
    expect(page.get_by_role("alert").filter(has_text="limit")).to_contain_text("0.00000150")
    assert fits_the_width(page)
    photograph(page, "phone-btc")

    page, player = new_page(locale="de-DE"), server.casino.player(currency="KWD")
    arrive(page, server, player, "limits")
    expect(page.locator("#available")).to_have_text("2.500,000")
    box = page.locator("main input[inputmode=decimal]").first
    box.fill("1.250,5")
    box.press("Enter")
    expect(box).to_have_value("1.250,500")
    assert [limit["amount"] for limit in player.get("/limits")["set"]] == [1_250_500]


def test_a_table_in_another_currency_is_shown_to_a_visitor_and_not_to_a_player(page, server):
    server.casino.operator.patch("/operator/tables/main-floor-jpy", {"clocks": CLOCKS})
    bettor, _ = seated(server.casino, "main-floor-jpy", 2, currency="JPY")
    bettor.bet("main-floor-jpy", ante=1200)
    page.goto(f"{server.url}/#/table/main-floor-jpy")
    expect(seat(page, 1)).to_contain_text("Ante 1,200")
    go_to(page, "Games")
    expect(page.locator("a.tile")).to_have_count(8)
    expect(page.get_by_role("link", name="Main Floor")).to_contain_text("1–100")

    arrive(page, server, server.casino.player(currency="EUR"), "table/main-floor-jpy")
    expect(page.get_by_role("alert")).to_contain_text("another currency")


def test_a_proof_in_a_currency_that_the_page_lacks_is_shown_in_minor_units(page, server):
    player = server.casino.player(currency="JPY")
    hand = player.play("ultimate-solo-jpy", ante=1200)
    player.post("/seeds/rotate")
    page.goto(f"{server.url}/fair")
    check_pasted(page, json.dumps(player.get(f"/hands/{hand['id']}/proof") | {"currency": "KRW"}))
    expect(proof_card(page)).to_contain_text("does not know KRW")
    expect(page.locator("[data-check=payouts]")).to_contain_text("1,200")
