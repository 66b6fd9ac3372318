"""axe-core finds no serious fault on any screen, and cards move only for those who have not asked otherwise."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import DESKTOP
from tests.browser.playing import (
    CLOCKS,
    PHONE,
    arrive,
    button,
    decision,
    player_of,
    register,
    settlement,
    sit,
)
from tests.support.programs import require

NODE_MODULES = Path(__file__).parents[2] / "node_modules"
SCREENS = [
    "#/table/ultimate-solo",
    "#/history",
    "#/statement",
    "#/limits",
    "#/account",
    "#/reset/x",
    "#/learn/ultimate",
    "#/table/no-such-table",
]

SERIOUS_FAULTS = """async () => {
  const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}"""


@pytest.fixture
def is_accessible(page):
    """Checks the page as it is. The faults of all checks are reported together, when the test ends."""
    require("biome", install="npm ci", also_in=[NODE_MODULES / ".bin"])
    source = (NODE_MODULES / "axe-core/axe.min.js").read_text(encoding="utf-8")

    faults = {}

    def check(sizes=(PHONE, DESKTOP)):
        expect(page.locator("main h1")).to_be_visible()
        if not page.evaluate("'axe' in self"):
            page.evaluate(f"() => {{ {source} }}")
        for size in sizes:
            page.set_viewport_size(size)
            faults.update(dict.fromkeys(page.evaluate(SERIOUS_FAULTS), (page.url, size["width"])))

    yield check
    assert not faults, "\n".join(f"{place}: {fault}" for fault, place in faults.items())


def test_the_screens_around_the_tables(page, server, console, is_accessible):
    console.allow("status of 404")
    page.goto(server.url)
    is_accessible()
    register(page, server.url, "axel")
    expect(button(page, "Set the limit")).to_be_visible()
    is_accessible()
    player = player_of(page, server)
    hand = player.play()
    player.post("/seeds/rotate")
    for screen in [f"#/hand/{hand['id']}", *SCREENS]:
        left = page.locator("main h1").element_handle()
        page.goto(f"{server.url}/{screen}")
        left.wait_for_element_state("hidden")
        is_accessible()

    page.set_viewport_size(PHONE)
    button(page, "Menu").click()
    is_accessible([PHONE])

    page.goto(f"{server.url}/fair#{hand['id']}")
    expect(page.get_by_role("region", name="Result").get_by_role("heading").first).to_be_visible()
    is_accessible()


def test_a_table_in_each_phase(page, server, is_accessible):
    casino = server.casino
    casino.add_table("axe", "ultimate-cardroom", clocks=CLOCKS, min_bank=50_000, max_spots=2)
    banker = casino.player()
    banker.sit("axe", 1)
    sit(page, server, casino.player(), "axe", 2)
    is_accessible()
    banker.put("/tables/axe/bank", {"amount": 50_000})
    expect(button(page, "Place bet")).to_be_visible()
    is_accessible()
    button(page, "Place bet").click()
    expect(decision(page)).to_be_visible()
    is_accessible()
    button(page, "Log out").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    is_accessible([DESKTOP])
    button(page, "Stay logged in").click()
    button(page, "Bet 4×").click()
    expect(settlement(page)).to_be_visible()
    is_accessible([DESKTOP, PHONE])
    button(page, "Details").click()
    is_accessible([PHONE])


def test_cards_move_only_where_motion_is_welcome(page, server):
    player = server.casino.player()
    player.deal("casino-holdem-solo")
    arrive(page, server, player, "table/casino-holdem-solo")
    own, board = page.locator(".holding .card").first, page.locator(".board .card").first
    expect(own).to_have_css("animation-name", "none")
    expect(board).to_have_css("animation-name", "none")

    page.emulate_media(reduced_motion="no-preference")

    expect(own).to_have_css("animation-name", "deal")
    expect(board).to_have_css("animation-name", "turn")
