"""What a player does in the web client."""

import re

from playwright.sync_api import expect

from tests.support.api import BORN, PASSWORD, Caller, Player

PHONE = {"width": 360, "height": 640}
PHONE_ON_ITS_SIDE = {"width": 640, "height": 360}
# No test waits for the long ones: they only keep a slow machine from being timed out.
CLOCKS = {"betting": 300, "last_call": 0.2, "decision": 300, "runout": 0.1, "results": 300}


def button(page, name):
    """The button whose name starts with `name`."""
    return page.get_by_role("button", name=re.compile(f"^{re.escape(name)}"))


def go_to(page, name):
    """Follow a link of the main menu, which a narrow screen keeps behind a button."""
    if (menu := page.get_by_role("button", name="Menu")).is_visible():
        menu.click()
    page.get_by_role("navigation").get_by_role("link", name=name).click()


def register(page, url, username):
    page.goto(url)
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_label("Date of birth").fill(BORN)
    button(page, "Create account").click()


def launch_url(server, player):
    return server.casino.operator.post(f"/operator/players/{player.id}/tokens")["launch_url"]


def player_of(page, server):
    """The API, as whoever is logged in to the page."""
    expect(page.locator("#available")).to_be_visible()
    token = page.evaluate("JSON.parse(localStorage['casino.token'])")
    return Player(server.casino.http, token, Caller(server.casino.http, token).get("/me"))


def arrive(page, server, player, screen=""):
    page.goto(f"{launch_url(server, player)}#/{screen}")
    expect(page.locator("#available")).to_be_visible()
    return page


def cards(page, label):
    """The names of the cards in a row, as a screen reader gets them."""
    row = page.get_by_role("group", name=label, exact=True)
    expect(row.get_by_role("img").first).to_be_visible()
    return [card.get_attribute("aria-label") for card in row.get_by_role("img").all()]


def decision(page):
    return page.get_by_role("group", name="Your decision")


def settlement(page):
    return page.get_by_role("region", name="Settlement")


def controls(page):
    return page.get_by_role("region", name="Controls")


def seat(page, number):
    return page.get_by_role("listitem", name=f"Seat {number}")


def sit(page, server, player, table, number):
    arrive(page, server, player, f"table/{table}")
    button(page, f"Sit at {number}").click()
    expect(button(page, "Leave")).to_be_visible()
    return page


def play_out(page):
    """Take the first action on offer until the hand is settled."""
    while True:
        expect(decision(page).or_(settlement(page))).to_be_visible()
        if settlement(page).is_visible():
            return
        street = decision(page).get_attribute("data-key")
        decision(page).get_by_role("button").first.click()
        expect(page.locator(f'[data-key="{street}"]')).to_have_count(0)


def money(cents):
    return f"{cents / 100:,.2f}".replace("-", "−")


def fits_the_width(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def shows_wallet(page, player):
    expect(page.locator("#available")).to_have_text(money(player.wallet["available"]))


def card_names(codes):
    ranks = {"T": "10", "J": "Jack", "Q": "Queen", "K": "King", "A": "Ace"}
    suits = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}
    return [f"{ranks.get(rank, rank)} of {suits[suit]}" for rank, suit in codes]


def check_pasted(page, text):
    page.get_by_label("Paste a proof").fill(text)
    button(page, "Check the proof").click()


def verdict(page):
    return page.get_by_role("region", name="Result").get_by_role("heading", level=2)
