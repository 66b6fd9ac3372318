"""The client tells a player why things happen to them."""

import re

from playwright.sync_api import expect

from tests.browser.playing import CLOCKS, arrive, button, controls, decision, money, settlement, sit
from tests.support.api import own_seat
from tests.support.children import wait_until

FAST = {"betting": 0.3, "last_call": 0.1, "decision": 0.1, "runout": 0.1, "results": 0.1}
ADVICE_NEVER_COMES = """const send = fetch;
self.fetch = (url, request) => (url.endsWith("/advice") ? new Promise(() => {}) : send(url, request));"""
COUNT_NOTES = """self.notes = 0;
self.OscillatorNode = class extends OscillatorNode { start(at) { self.notes += 1; super.start(at); } };"""


def test_the_turn_and_its_last_seconds_are_signalled_and_the_clock_says_that_it_folded(page, server):
    server.casino.add_table("hurried", "casino-holdem", clocks={**CLOCKS, "decision": 5})
    page.add_init_script(COUNT_NOTES)
    sit(page, server, server.casino.player(), "hurried", 1)
    expect(page.get_by_label("Sound")).not_to_be_checked()
    page.get_by_label("Sound").check()
    sample = page.evaluate("notes")

    button(page, "Place bet").click()

    expect(page.locator(".clock.your-turn.urgent")).to_contain_text("Decide now")
    expect(page).to_have_title(re.compile("^Your turn"))
    expect(controls(page)).to_contain_text("Your time ran out, so the clock folded your hand.")
    expect(settlement(page)).to_contain_text("The clock folded your hand")
    assert page.evaluate("notes") >= 2 * sample > 0


def test_a_bet_that_is_handed_back_says_why_even_to_a_player_who_was_away(page, server):
    casino, player = server.casino, server.casino.player()
    casino.add_table("returned", clocks=CLOCKS)
    casino.player().sit("returned", 2)
    sit(page, server, player, "returned", 1)
    button(page, "Place bet").click()
    expect(button(page, "Take back")).to_be_visible()
    casino.operator.patch("/operator/tables/returned", {"status": "closed"})
    expect(controls(page)).to_contain_text("Your bet was handed back, because the table was closed.")

    casino.operator.patch("/operator/tables/returned", {"status": "open"})
    button(page, "Rebet").click()
    expect(button(page, "Take back")).to_be_visible()
    expect(controls(page)).not_to_contain_text("handed back")
    page.goto("about:blank")
    player.put("/limits", {"loss": {"day": 100}})
    page.goto(f"{server.url}/#/table/returned")
    expect(controls(page)).to_contain_text("Your bet was handed back, because a limit or a block")


def test_a_player_is_warned_before_losing_the_seat_and_told_afterwards(page, server):
    server.casino.add_table("brisk", "casino-holdem", clocks=FAST)
    bettor = server.casino.player()
    bettor.sit("brisk", 2)
    sit(page, server, server.casino.player(), "brisk", 1)

    def play_round():
        bettor.bet("brisk")
        wait_until(lambda: bettor.table("brisk")["phase"] == "waiting")

    play_round()
    play_round()
    expect(controls(page)).to_contain_text("Bet in this round, or you lose your seat.")
    play_round()
    expect(controls(page)).to_contain_text(
        "You lost your seat, because you sat out too many rounds in a row."
    )
    expect(button(page, "Take a seat")).to_be_visible()


def test_a_skipped_offer_to_bank_says_why(page, server):
    casino = server.casino
    casino.add_table("skipping", "ultimate-cardroom", clocks=CLOCKS, min_bank=50_000)
    banker, player = casino.player(), casino.player(balance=50_000)
    for each in (banker, player):
        each.sit("skipping")
        each.put("/tables/skipping/bank", {"amount": 50_000})
    casino.pay(player, "withdrawals", 100)

    arrive(page, server, player, "table/skipping")

    expect(controls(page)).to_contain_text(
        "Your offer to bank 500.00 is being skipped. This needs 500.00, and you have 499.00."
    )


def test_the_felt_shows_what_the_server_holds_and_a_draft_as_a_draft(page, server):
    player = server.casino.player()
    server.casino.add_table("two-devices", clocks=CLOCKS)
    server.casino.player().sit("two-devices", 2)
    sit(page, server, player, "two-devices", 1)
    held, draft = page.locator(".spot.ante .chip:not(.draft)"), page.locator(".spot.ante .chip.draft")
    button(page, "Place bet").click()
    expect(held).to_have_text("1")

    button(page, "Chip of 25.00").click()
    button(page, "Ante").click()
    expect(draft).to_have_text("26")
    expect(held).to_have_text("1")
    expect(controls(page)).to_contain_text("Your bet of 2.00 is placed. Your change is not placed yet.")
    expect(controls(page)).to_contain_text("Another 1.00 is held")

    player.bet("two-devices", ante=700)
    expect(held).to_have_text("7")
    expect(draft).to_have_count(0)
    expect(page.get_by_label("Ante stake")).to_have_value("7")


def test_a_refused_deal_explains_the_raise_the_ante_that_fits_and_when_the_limit_frees_up(
    new_page, server, console
):
    console.allow("status of 403")
    player = server.casino.player()
    player.put("/limits", {"wager": {"day": 6000}})
    player.play(ante=100)
    page = arrive(new_page(timezone_id="Asia/Tokyo"), server, player, "table/ultimate-solo")
    page.get_by_label("Ante stake").fill("10")

    button(page, "Deal 20.00").click()

    frees_up = player.send("POST", "/hands", {"table": "ultimate-solo", "bets": {"ante": 1000}}).json()[
        "resets_at"
    ]
    in_tokyo = page.evaluate(
        "time => new Date(time).toLocaleString('en-US', { dateStyle: 'medium', timeStyle: 'short' })",
        frees_up,
    )
    expect(page.get_by_role("alert")).to_have_text(
        "With the largest raise, this bet could lose 60.00, but your wager limit for 24 hours has 57.00 left. "
        f"The largest Ante that fits is 9.50. The limit frees up enough on {in_tokyo}."
    )
    button(page, "Set the Ante to 9.50").click()
    button(page, "Deal 19.00").click()
    expect(decision(page)).to_be_visible()


def test_an_excluded_player_is_offered_no_deal(page, server):
    player = server.casino.player()
    player.post("/exclusion", {"days": 1})
    arrive(page, server, player, "table/ultimate-solo")

    expect(controls(page)).to_contain_text("You cannot bet while you are excluded.")
    expect(controls(page).get_by_role("button")).to_have_count(0)


def test_a_missing_raise_is_explained_slow_advice_blocks_nothing_and_the_result_survives_a_reload(
    page, server
):
    player = server.casino.player(balance=550)
    page.add_init_script(ADVICE_NEVER_COMES)
    arrive(page, server, player, "table/ultimate-solo")
    button(page, "Deal").click()
    expect(controls(page)).to_contain_text("Bet 4× needs 3.00 more, and you have 2.50.")
    button(page, "Advice").click()
    expect(controls(page)).to_contain_text("Working it out")

    button(page, "Bet 3×").click()

    expect(settlement(page).locator(".why")).to_have_count(3)
    result = settlement(page).inner_text()
    page.reload()
    expect(settlement(page)).to_have_text(result, use_inner_text=True)


def test_the_coach_is_off_until_chosen_and_says_what_a_decision_cost(page, server):
    player = server.casino.player()
    hand = player.deal("holdem-bonus-solo", ante=10_000)
    while (advice := player.get(f"/hands/{hand['id']}/advice"))["action"] == "fold":
        player.act(hand, "fold")
        hand = player.deal("holdem-bonus-solo", ante=10_000)
    arrive(page, server, player, "table/holdem-bonus-solo")
    button(page, "Fold").click()
    expect(settlement(page)).to_contain_text("You folded")
    expect(controls(page)).not_to_contain_text("Coach")

    page.get_by_label("Coach").check()

    cost = round((advice["expected"]["bet_2x"] + 1) * own_seat(hand)["bets"]["ante"])
    expect(controls(page)).to_contain_text(
        f"Coach: Preflop: Fold cost {money(cost)} on average against Bet 2×."
    )


def test_logging_out_warns_of_a_bet_and_says_so_if_it_fails(page, server, console):
    console.allow("net::ERR_")
    player = server.casino.player()
    player.deal(ante=100)
    page.route("**/logout", lambda route: route.abort(), times=1)
    arrive(page, server, player)

    button(page, "Log out").click()
    expect(page.get_by_role("dialog")).to_contain_text("3.00 is held for a placed bet")
    button(page, "Log out anyway").click()
    expect(page.get_by_role("dialog", name="Logging out failed")).to_contain_text("you are still logged in")
    button(page, "Stay logged in").click()
    expect(page.locator("#available")).to_be_visible()

    button(page, "Log out").click()
    button(page, "Log out anyway").click()
    expect(page.get_by_label("Username")).to_be_visible()
