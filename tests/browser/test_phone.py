"""A table is one screen on a phone, upright or on its side. German has the longest words."""

import pytest
from playwright.sync_api import expect

from tests.browser.playing import CLOCKS, PHONE, arrive
from tests.browser.positions import is_one_screen

BETTING = [".spot button", ".spot input", ".rack button", ".action", ".bet-status, .hint"]
CARDS = [".dealer .card", ".board .card", ".holding .card", ".spot .ring"]
LIVE = [".clock", ".seat"]


def press_main_button(page):
    page.locator("button[data-resume]").click()


def refusal(page):
    return page.locator(".alert:not(:empty)")


@pytest.mark.parametrize("locale", ["en-GB", "de-DE"])
def test_a_full_table_in_each_phase(new_page, server, console, locale):
    console.allow("status of 409")
    casino, slug = server.casino, f"full-{locale[:2]}"
    limits = {"ante": {"min": 100, "max": 10_000}, "trips": {"min": 100, "max": 5000}}
    casino.add_table(slug, seat_count=7, clocks=CLOCKS, limits=limits, name="A table with a long, long name")
    player, *others = (casino.player(username=f"a_player_with_a_long_name_{slug}_{n}") for n in range(7))
    for each in (player, *others):
        each.sit(slug)
    page = arrive(new_page(viewport=PHONE, locale=locale), server, player, f"table/{slug}")
    expect(page.locator(".rack")).to_be_visible()
    is_one_screen(page, *LIVE, *BETTING)

    for other in others:
        other.bet(slug, ante=10_000, trips=5000)
    expect(page.get_by_role("timer")).to_be_visible()
    for field in page.locator(".spot input").all():
        field.fill("50")
    is_one_screen(page, *LIVE, *BETTING, "[role=timer]")

    press_main_button(page)
    expect(page.locator("[data-deciding]")).to_be_visible()
    hand = player.table(slug)["hand"]
    for other in others:
        other.act(hand, "bet_4x")
    page.locator(".table-title button").first.click()
    expect(refusal(page)).to_be_visible()
    is_one_screen(page, *LIVE, *CARDS, "[role=timer]", ".alert", ".action", ".showing button")

    for board in (3, 5):
        page.locator(".action").first.click()
        expect(page.locator(".board [role=img]")).to_have_count(board)
        is_one_screen(page, *LIVE, *CARDS, "[role=timer]", ".action")

    page.locator(".action.primary").click()
    expect(page.locator(".verdict")).to_be_visible()
    is_one_screen(page, *LIVE, *CARDS, ".verdict", ".summary", ".prompt")


def test_the_card_room_with_every_warning(new_page, server):
    casino = server.casino
    limits = {name: {"min": 100, "max": 2500} for name in ("ante", "trips", "pocket")}
    room = {"seat_count": 7, "min_bank": 50_000, "max_spots": 3, "max_payout": 50_000, "limits": limits}
    casino.add_table("busy-room", "ultimate-cardroom", clocks=CLOCKS, override_reason="a test", **room)
    player, banker, *others = (casino.player() for _ in range(5))
    for each, number in zip((player, banker, *others), (4, 1, 2, 6, 7), strict=True):
        each.sit("busy-room", number)
    page = arrive(new_page(viewport=PHONE, locale="de-DE"), server, player, "table/busy-room")
    expect(page.locator(".controls .offer")).to_be_visible()
    is_one_screen(page, *LIVE, ".prompt", ".controls .offer input", ".controls .offer button")

    banker.put("/tables/busy-room/bank", {"amount": 60_000})
    for picker in (0, 1):
        page.locator(".extra-spots select").nth(picker).select_option("2")
    press_main_button(page)
    expect(page.locator(".bet-status b")).to_be_visible()
    page.locator(".spot input").first.fill("25")
    expect(page.locator(".hint.warning")).to_have_count(3)
    is_one_screen(page, *LIVE, *BETTING, ".extra-spots select", "[role=timer]")


def test_a_solo_table_with_a_long_refusal(new_page, server, console):
    console.allow("status of 403")
    player = server.casino.player()
    player.put("/limits", {"wager": {"month": 6000}})
    player.play()
    page = arrive(new_page(viewport=PHONE, locale="de-DE"), server, player, "table/ultimate-solo")
    page.locator(".spot input").first.fill("10")
    is_one_screen(page, *BETTING)

    press_main_button(page)
    expect(refusal(page)).to_be_visible()
    is_one_screen(page, ".spot button", ".rack button", ".action", ".alert", ".refusal button")

    page.locator(".refusal button").click()
    press_main_button(page)
    page.locator("[data-deciding] .quiet").click()
    expect(page.locator(".advised")).to_be_visible()
    is_one_screen(page, *CARDS, ".action", ".hint")

    page.locator(".action.primary").last.click()
    expect(page.locator(".verdict")).to_be_visible()
    is_one_screen(page, *CARDS, ".verdict", ".summary", ".action")
