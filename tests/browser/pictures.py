"""Take the README's picture again: `python -m tests.browser.pictures`. It plays one live round on its own server."""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.browser.conftest import DESKTOP, QUIET_FLAGS
from tests.browser.playing import CLOCKS, PHONE, arrive, button, settlement
from tests.support.processes import Server
from tests.support.programs import require

PICTURE = Path(__file__).parents[2] / "docs/images/table.png"
GAP = 24


def play_a_round(browser, server):
    """Return a wide screen's picture of the settlement, and a phone's of a decision."""
    server.casino.operator.patch(
        "/operator/tables/main-floor", {"clocks": CLOCKS | {"results": 60, "decision": 30}}
    )
    names = ("big_slick", "river_rat", "kicker", "trips")
    at_desk, on_phone, *_ = players = [server.casino.player(username=name) for name in names]
    for player in players:
        player.sit()
    desk, phone = (browser.new_page(viewport=size, reduced_motion="reduce") for size in (DESKTOP, PHONE))
    arrive(desk, server, at_desk, "table/main-floor")
    arrive(phone, server, on_phone, "table/main-floor")
    for player in players:
        player.bet(ante=1000, trips=500)

    expect(button(phone, "Bet 4×")).to_be_visible()
    hand = at_desk.table()["hand"]
    for player in players:
        player.act(hand, "check" if player is on_phone else "bet_4x")
    expect(button(phone, "Bet 2×")).to_be_visible()
    deciding = phone.screenshot()
    button(phone, "Bet 2×").click()
    expect(settlement(desk)).to_be_visible()
    expect(desk.locator(".purse")).not_to_contain_text("held")
    return desk.screenshot(), deciding


def main():
    with TemporaryDirectory() as folder, Server(Path(folder)) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=require("chromium", "chromium"), args=QUIET_FLAGS
        )
        wide, narrow = (Image.open(BytesIO(shot)) for shot in play_a_round(browser, server))
    both = Image.new("RGBA", (wide.width + GAP + narrow.width, wide.height))
    both.paste(wide)
    both.paste(narrow, (wide.width + GAP, (wide.height - narrow.height) // 2))
    both.save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
