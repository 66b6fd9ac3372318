"""A game with a side bet that no code knows, from the admin's form to a phone and the Provably Fair page."""

import pytest
from playwright.sync_api import expect

from tests.browser.playing import (
    CLOCKS,
    PHONE,
    arrive,
    button,
    decision,
    fits_the_width,
    sit,
    verdict,
)
from tests.browser.proofs import VALID
from tests.browser.test_admin import SOLVER_PATIENCE_MS, Desk
from tests.games.engine.house_games import BAD_BEAT_LINES
from tests.support.api import own_seat
from tests.support.processes import Server

LABEL = "Cooler"
TABLES = {"cooler-solo": "solo", "cooler-live": "live"}


@pytest.fixture
def server(browser, tmp_path):
    """Its own, so that the solver does not go on working beside later tests."""
    with Server(tmp_path) as served:
        yield served


@pytest.mark.long
def test_a_bad_beat_game_is_priced_and_opened_in_the_admin_and_played_on_a_phone(new_page, server):
    desk = Desk(new_page(), server)
    desk.log_in("admin", server.admin_password)
    publish(desk)
    for slug, mode in TABLES.items():
        open_table(desk, slug, mode)
    operator = server.casino.operator
    operator.patch("/operator/tables/cooler-live", {"clocks": CLOCKS})

    player = server.casino.player()
    phone = arrive(new_page(viewport=PHONE), server, player, "table/cooler-solo")
    play(phone, player, "Deal")
    player.post("/seeds/rotate")
    check(phone)

    phone = sit(new_page(viewport=PHONE), server, player, "cooler-live", 1)
    play(phone, player, "Place bet")
    operator.post("/operator/tables/cooler-live/seeds/rotate", {"reason": "To check a round"})
    check(phone)

    open_card_room(server)
    banker, player = server.casino.player(), server.casino.player()
    banker.sit("cooler-room", 2)
    banker.put("/tables/cooler-room/bank", {"amount": 100})
    phone = sit(new_page(viewport=PHONE), server, player, "cooler-room", 1)
    play(phone, player, "Place bet")
    operator.post("/operator/tables/cooler-room/seeds/rotate", {"reason": "To check a round"})
    check(phone)


def publish(desk):
    desk.menu("Rule sets")
    desk.click("ultimate")
    desk.click("Add a side bet")
    desk.field("Judged on").select_option("bad_beat")
    for line, odds in BAD_BEAT_LINES.items():
        desk.page.locator(f"[name=lines_bad_beat_{line}]").fill(odds.replace(":", " to "))
    expect(desk.page.locator("[name=lines_best_hand_flush]")).to_be_hidden()
    desk.sees("The losing hand")
    desk.send("Work out the edge", Name=LABEL, Short_name="cooler")
    desk.sees("14.7868%", timeout=SOLVER_PATIENCE_MS)
    desk.do("Publish", Short_name="cooler")


def open_table(desk, slug, mode):
    desk.menu("Tables")
    desk.click("Add a table")
    desk.field("Rule set").select_option("cooler")
    desk.field("Mode").select_option(mode)
    desk.field("The cap covers").select_option("all")
    if mode == "live":
        desk.field("Showing cards").select_option(label="Forbidden")
    limits = {"Cooler_from": "1", "Cooler_up_to": "10", "Trips_from": "1", "Trips_up_to": "10"}
    desk.send("Add a table", Name=slug, Short_name=slug, Payout_cap="60,000", **limits)
    desk.sees("Most that one round can cost the house")


def open_card_room(server):
    """With a bank that cannot cover two bets. It needs no override once solved, but no test waits for that."""
    changes = {"side_bets": {"cooler": {"judge": "bad_beat"}}, "paytables": {"cooler": BAD_BEAT_LINES}}
    server.casino.operator.post(
        "/operator/rulesets", {"slug": "room", "based_on": "ultimate-cardroom", **changes}
    )
    limits = {bet: {"min": 100, "max": 1000} for bet in ("ante", "trips", "pocket", "cooler")}
    terms = {"clocks": CLOCKS, "min_bank": 100, "rake": [], "may_show": False, "override_reason": "A test"}
    server.casino.add_table("cooler-room", "room", limits=limits, **terms)


def play(phone, player, start):
    button(phone, LABEL).click()
    button(phone, start).click()
    expect(decision(phone)).to_be_visible()
    expect(button(phone, "Show the")).to_have_count(0)
    button(phone, "Bet 4×").click()
    expect(phone.locator(".summary")).to_contain_text(LABEL)
    assert fits_the_width(phone)
    assert own_seat(player.all("/hands")[0])["bets"]["cooler"] == 100


def check(phone):
    button(phone, "Details").click()
    phone.get_by_role("link", name="Check this hand").click()
    expect(verdict(phone)).to_have_text(f"{VALID}, under rules that are not built in")
