"""The client of a player whose money is in the operator's own wallet."""

import pytest
from playwright.sync_api import expect

from tests.browser.playing import PHONE, button, decision, go_to, money
from tests.browser.positions import is_one_screen
from tests.support.wallets import Wallet, honest, is_down, result_of

AWAY = "Your wallet is not answering"


@pytest.fixture(scope="module")
def operators_wallet(server):
    with Wallet() as wallet:
        wallet.add_brand(server.casino, cashier_url="https://operator.test/cashier")
        yield wallet


@pytest.fixture
def wallet(operators_wallet):
    operators_wallet.behave = honest
    return operators_wallet


def launch(page, server, wallet, account, balance):
    wallet.books.balances[account] = balance
    body = {"brand": "remote", "external_id": account, "currency": "FUN", "table": "ultimate-solo"}
    page.goto(server.casino.operator.post("/operator/launches", body)["launch_url"])
    expect(page.locator("#available")).to_have_text(money(balance))


def test_short_money_offers_the_cashier_and_a_deposit_there_shows_on_return(
    new_page, server, wallet, console
):
    console.allow("status of 409")
    page = new_page(viewport=PHONE)
    launch(page, server, wallet, "short", 150)

    button(page, "Deal").click()

    expect(page.get_by_role("alert")).to_contain_text("you have 1.50")
    cashier = page.get_by_role("region", name="Controls").get_by_role("link", name="Cashier")
    expect(cashier).to_have_attribute("href", "https://operator.test/cashier")
    is_one_screen(page, ".alert", ".more-money", ".action")

    wallet.books.balances["short"] = 300
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator("#available")).to_have_text("3.00")
    button(page, "Deal").click()
    expect(decision(page)).to_be_visible()
    # It is now offered beside the raises that are too dear.
    expect(cashier).to_be_visible()
    is_one_screen(page, ".hint.warning", ".more-money", ".action")

    wallet.books.balances["short"] = 5000
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(button(page, "Bet 4×")).to_be_visible()
    expect(cashier).to_have_count(0)


def test_a_wallet_that_is_away_stops_only_raises_and_a_win_waits_for_it(new_page, server, wallet, console):
    console.allow("status of 503")
    page = new_page(viewport=PHONE)
    launch(page, server, wallet, "patient", 100_000)
    banners = page.locator("#banners")
    button(page, "Deal").click()
    expect(decision(page)).to_be_visible()
    wallet.behave = is_down

    button(page, "Bet 4×").click()

    expect(page.get_by_role("alert")).to_contain_text("did not answer, so this was not bet")
    expect(banners).to_contain_text(AWAY)
    is_one_screen(page, ".banner", ".alert", ".action", ".holding .card")
    page.reload()
    expect(banners).to_contain_text(AWAY)
    expect(page.locator("#available")).to_have_text("997.00")

    # The last raise was paid for with the deal, so the hand can be played out. Only a lost hand owes nothing.
    while True:
        button(page, "Check").click()
        expect(button(page, "Bet 2×")).to_be_visible()
        button(page, "Check").click()
        button(page, "Bet 1×").click()
        expect(page.locator(".verdict")).to_be_visible()
        if owed := result_of(last_hand(server, "patient"))[1]:
            break
        wallet.behave = honest
        button(page, "Rebet and deal").click()
        expect(decision(page)).to_be_visible()
        wallet.behave = is_down
    expect(banners).to_contain_text(f"{money(owed)} is on its way to your wallet.")
    before = wallet.books.balances["patient"]

    wallet.behave = honest

    expect(banners).to_be_empty()
    expect(page.locator("#available")).to_have_text(money(before + owed))
    go_to(page, "Statement")
    expect(page.locator("tbody tr").first).to_contain_text("Paid to your wallet")


def last_hand(server, account):
    (hand,) = server.casino.operator.get(f"/operator/hands?player={account}&limit=1")["results"]
    return hand | {"seats": [seat | {"you": True} for seat in hand["seats"]]}
