"""An operator's day, in Chromium against `casino serve`. With SCREENSHOTS=FOLDER, each step is saved there."""

import itertools
import os
import re
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.api import GRANT, Caller, own_seat
from tests.support.processes import Server

# The solver runs at low priority, and may have to compile itself first.
SOLVER_PATIENCE_MS = 900_000
# WCAG's contrast of each amount with its table row. A canvas turns any CSS colour into sRGB.
CONTRASTS = """amounts => amounts.map(amount => {
    const canvas = document.createElement("canvas").getContext("2d");
    const [text, row] = [getComputedStyle(amount).color, getComputedStyle(amount.closest("tr")).backgroundColor].map(
        colour => {
            canvas.fillStyle = colour;
            canvas.fillRect(0, 0, 1, 1);
            const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map(c => ((c / 255 + 0.055) / 1.055) ** 2.4);
            return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
        });
    return Math.max(text / row, row / text);
})"""


class Desk:
    """Goes only where a link or a button leads."""

    def __init__(self, page, server):
        self.page, self.server, self.casino = page, server, server.casino
        self.main = page.get_by_role("main")
        self.shots = itertools.count(1)

    def log_in(self, username, password):
        self.page.goto(f"{self.server.url}/admin/")
        self.send("Log in", Username=username, Password=password)

    def menu(self, name):
        self.page.get_by_label("Sections").get_by_role("link", name=name, exact=True).click()

    def find(self, term):
        self.page.get_by_label("Find").fill(term)
        with self.page.expect_navigation():
            self.page.keyboard.press("Enter")

    def click(self, name):
        self.main.get_by_role("link", name=name, exact=True).first.click()

    def field(self, label):
        return self.main.get_by_label(re.compile(f"^{re.escape(label.replace('_', ' '))}"))

    def send(self, button, **typed):
        for label, text in typed.items():
            self.field(label).fill(text)
        with self.page.expect_navigation():
            self.main.get_by_role("button", name=button, exact=True).click()

    def do(self, action, **typed):
        self.click(action)
        self.send(action, **typed)

    def sees(self, text, **options):
        expect(self.main).to_contain_text(text, use_inner_text=True, **options)
        if folder := os.environ.get("SCREENSHOTS"):
            self.page.screenshot(path=Path(folder, f"admin-{next(self.shots):02}.png"), full_page=True)


@pytest.fixture
def desk(page, tmp_path):
    with Server(tmp_path) as server:
        desk = Desk(page, server)
        desk.log_in("admin", server.admin_password)
        yield desk


@pytest.mark.long
def test_an_operators_day(desk, tmp_path):
    player = desk.casino.register("river_rat")
    disputed = player.play(ante=1000, trips=500)
    stuck = player.deal()
    void_the_open_hand(desk, player, stuck)
    settle_a_dispute(desk, disputed)
    move_money(desk, player, GRANT + own_seat(disputed)["result"]["net"])
    open_a_table_on_a_new_paytable(desk, player)
    protect(desk, player)
    export_the_journal(desk, tmp_path)
    close_for_the_night(desk)
    hand_over_to_support(desk)
    assert desk.server.run("audit").returncode == 0


def void_the_open_hand(desk, player, hand):
    desk.menu("Dashboard")
    desk.sees(re.compile(r"Open hands\s+1\s"))
    expect(desk.main.locator("rect.turnover")).to_be_visible()
    desk.main.get_by_label("Open hands").locator("tbody a").first.click()
    expect(desk.main.get_by_role("img", name="face down")).to_have_count(9)
    desk.do("Void hand", Reason="The player's connection dropped")
    desk.sees("its stakes are returned")
    assert player.get(f"/hands/{hand['id']}")["status"] == "void"


def settle_a_dispute(desk, hand):
    desk.find(hand["id"])
    face_down = desk.main.get_by_role("img", name="face down")
    expect(face_down).to_have_count(0)
    desk.main.get_by_role("button", name="The cards are dealt").click()
    expect(face_down).to_have_count(7)
    for _ in range(2):
        desk.main.get_by_role("button", name="Next").click()
    expect(face_down).to_have_count(4)
    desk.sees("Not verified yet")
    desk.do("Reveal seed", Reason="Dispute")
    desk.sees("Verified: the cards came from the committed seed")


def move_money(desk, player, balance):
    desk.find("river")
    desk.click("river_rat")
    desk.do("Deposit", Amount="100,50", Reason="Bank transfer")
    desk.sees("is ambiguous")
    desk.field("Amount").fill("100.50")
    desk.main.get_by_role("button", name="Deposit").dblclick()
    desk.sees("deposit of 100.50 FUN")
    desk.do("Withdraw", Amount="20", Reason="Payout")
    desk.do("Adjust", Amount="-0.50", Reason="Fee")
    desk.click("Statement")
    desk.sees(re.compile("Fee.*Payout.*Bank transfer", re.DOTALL))
    assert player.wallet["balance"] == balance + 8000
    for scheme in ("dark", "light"):
        desk.page.emulate_media(color_scheme=scheme)
        desk.sees("-0.50")
        assert min(desk.main.locator(".negative").evaluate_all(CONTRASTS)) >= 4.5, scheme


def open_a_table_on_a_new_paytable(desk, player):
    desk.menu("Rule sets")
    desk.click("casino-holdem")
    desk.click("Draft a new paytable")
    desk.send("Work out the edge", **{"AA: Pair of aces": "9:1"})
    desk.sees("This favours the player: the AA bet", timeout=SOLVER_PATIENCE_MS)
    desk.do("Publish", Short_name="happy-hour")

    desk.menu("Tables")
    desk.click("Add a table")
    desk.field("Rule set").select_option("happy-hour")
    desk.field("Mode").select_option("solo")
    expect(desk.field("Trips from")).to_be_hidden()
    expect(desk.field("Betting window")).to_be_hidden()
    desk.send(
        "Add a table", Name="Happy Hour", Short_name="happy", AA_from="1", AA_up_to="5", Payout_cap="2,000"
    )
    desk.sees("give an override reason")
    desk.send("Add a table", Override_reason="A promotion")
    desk.click("Edit")
    desk.send("Save", Ante_up_to="20", Reason="Keep it small")
    desk.sees("1.00 to 20.00")
    assert player.play("happy", ante=2000, aa=500)["ruleset"] == "happy-hour"


def protect(desk, player):
    deal = ("POST", "/hands", {"table": "ultimate-solo", "bets": {"ante": 1000}})
    desk.find(player.username)
    desk.do("Set limits", Loss_a_day="10", Reason="Asked by phone")
    assert player.refused(*deal)[1] == "limit_reached"
    desk.do("Suspend", Reason="Source of funds")
    assert player.refused(*deal)[1] == "suspended"
    desk.do("Revoke tokens", Reason="Shared computer")
    desk.sees("Suspended")
    assert player.refused("GET", "/wallet")[0] == 401


def export_the_journal(desk, folder):
    desk.menu("Reports")
    desk.sees("happy-hour")
    desk.click("Adjustments")
    desk.sees("-0.50")
    desk.menu("Exports")
    desk.click("New export")
    desk.send("Export")
    desk.sees("casino verify")
    with desk.page.expect_download() as download:
        desk.click("Download")
    zipfile.ZipFile(download.value.path()).extractall(folder / "export")
    key = re.search(r"--public-key (\w+)", desk.main.inner_text())[1]
    verified = desk.server.run("verify", folder / "export", "--public-key", key)
    assert verified.returncode == 0, verified.stdout + verified.stderr


def close_for_the_night(desk):
    desk.menu("Tables")
    desk.do("Close all play", Reason="Maintenance")
    assert {table["status"] for table in desk.casino.operator.all("/operator/tables")} == {"closed"}
    desk.menu("Staff actions")
    desk.sees(re.compile("Table changed.*Ruleset overridden.*Hand voided", re.DOTALL))
    desk.menu("Tables")
    desk.do("Reopen play", Reason="Morning")
    desk.sees("Play is reopened")
    assert {table["status"] for table in desk.casino.operator.all("/operator/tables")} == {"open"}


def hand_over_to_support(desk):
    desk.menu("API keys")
    desk.click("Create a key")
    desk.main.get_by_role("radio", name="Compliance:").check()
    desk.send("Create a key", Name="Auditors")
    assert Caller(desk.casino.http, desk.main.locator(".secret").inner_text()).get("/operator/hands")[
        "results"
    ]

    desk.menu("Staff")
    desk.click("Add a member of staff")
    desk.main.get_by_role("radio", name="Support:").check()
    desk.send("Add a member of staff", Username="night-desk")
    desk.sees("not shown again")
    password = desk.main.locator(".secret").inner_text()
    with desk.page.expect_navigation():
        desk.page.get_by_role("button", name="Log out").click()
    desk.log_in("night-desk", password)
    desk.find("river_rat")
    expect(desk.main.locator(".buttons a")).to_have_text(
        ["Set limits", "Revoke tokens", "Exclude", "Close account"]
    )
    desk.page.get_by_role("link", name="Set up an authenticator").click()
    desk.sees("Scan this")
