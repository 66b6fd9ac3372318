"""What a newcomer meets: the games' pages, watching, playing as a guest, and registering."""

import re

from playwright.sync_api import expect

from tests.browser.playing import (
    CLOCKS,
    PHONE,
    arrive,
    button,
    cards,
    controls,
    fits_the_width,
    play_out,
    player_of,
    seat,
)
from tests.support.api import BORN


def panel(page, name):
    return page.get_by_role("region", name=name, exact=True)


def test_each_games_page_is_drawn_from_its_rule_set(new_page, server):
    page, public = new_page(viewport=PHONE), server.casino.public
    page.goto(server.url)
    page.get_by_role("link", name="Watch or learn").click()

    for slug in ("ultimate", "casino-holdem", "holdem-bonus", "ultimate-cardroom"):
        rules, guide = public.get(f"/rulesets/{slug}"), public.get(f"/rulesets/{slug}/guide")
        page.locator(f'a[href="#/learn/{slug}"]').click()

        expect(page.get_by_role("heading", level=1)).to_have_text(rules["name"])
        expect(panel(page, "The hands, best first").get_by_role("listitem")).to_have_count(10)
        assert cards(page, "Royal flush")[0] == "Ace of spades"
        expect(panel(page, "The bets").locator(".bet-guide")).to_have_count(len(rules["bets"]))
        expect(panel(page, "A worked hand").locator(".why")).to_have_count(len(guide["worked_hand"]["bets"]))
        expect(panel(page, "A simple strategy")).to_have_count(int(bool(guide["simple_strategy"])))
        expect(panel(page, "The house edge")).to_contain_text(f"{rules['figures']['house_edge']:.3%}")
        assert not re.search(r"undefined|null|NaN|\w_\w", page.locator("main").inner_text())
        assert fits_the_width(page)
        page.go_back()


def test_a_visitor_watches_a_table_and_then_plays_there_as_a_guest(page, server):
    server.casino.add_table("watched", clocks=CLOCKS)
    regular = server.casino.player()
    regular.sit("watched", 2)
    page.goto(f"{server.url}/#/table/watched")
    expect(seat(page, 2)).to_contain_text(regular.username)
    expect(button(page, "Sit at")).to_have_count(0)
    regular.delete("/tables/watched/seat")
    expect(seat(page, 2)).not_to_contain_text(regular.username)

    page.get_by_role("region", name="Controls").get_by_role("link").click()
    button(page, "Play as a guest").click()
    button(page, "Take a seat").click()
    button(page, "Place bet").click()
    play_out(page)

    assert player_of(page, server).get("/me")["guest"]
    button(page, "Log out").click()
    expect(page.get_by_role("dialog")).to_contain_text("A guest cannot log in again")


def test_registering_warns_of_a_weak_password_and_prompts_for_a_limit(page, server):
    page.goto(server.url)
    page.get_by_label("Username").fill("careful")
    page.get_by_label("Password").fill("password")
    page.get_by_label("Date of birth").fill(BORN)
    expect(page.locator(".weakness")).to_contain_text("too common")
    button(page, "Create account").click()

    prompt = panel(page, "Set a limit before you play")
    expect(prompt).to_be_visible()
    page.reload()
    prompt.get_by_label("Loss limit").fill("250")
    button(page, "Set the limit").click()

    expect(page.get_by_text("Loss limit for 24 hours: set to 250.00.")).to_be_visible()
    expect(prompt).to_have_count(0)
    assert player_of(page, server).get("/limits")["loss"]["day"] == 25_000


def test_the_table_says_what_each_choice_means_and_names_the_hand_so_far(page, server):
    player = server.casino.player()
    arrive(page, server, player, "table/ultimate-solo")
    expect(page.get_by_role("link", name="New to this game?")).to_have_attribute("href", "#/learn/ultimate")
    page.get_by_label("Trips stake").fill("5")
    button(page, "Deal").click()
    for later in (2, 1):
        expect(controls(page)).to_contain_text(
            f"stay in for nothing. You can still raise later, up to {later}×."
        )
        button(page, "Check").click()
    expect(controls(page)).to_contain_text("Raise on Play, or fold and lose your main bets of 2.00.")
    named = page.locator(".holding .caption").inner_text()

    button(page, "Bet 1×").click()

    expect(panel(page, "Settlement")).to_contain_text(f"You: {named}")
    page.get_by_label("A colour for each suit").check()
    expect(page.locator(".table-screen.four-colours")).to_be_visible()
