from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from tests.browser.playing import (
    PHONE,
    arrive,
    button,
    card_names,
    cards,
    fits_the_width,
    go_to,
    launch_url,
    money,
    shows_wallet,
)
from tests.support.api import PASSWORD, fold, own_seat


def test_logging_in_and_out(page, server, console):
    console.allow("status of 401")
    player = server.casino.register()
    page.goto(server.url)
    expect(page.get_by_role("contentinfo")).to_contain_text("18+")
    expect(page.get_by_role("link", name="Get help")).to_have_attribute(
        "href", player.get("/casino")["help_url"]
    )
    button(page, "I have an account").click()
    page.get_by_label("Username").fill(player.username)
    page.get_by_label("Password").fill("not the password")
    button(page, "Log in").click()
    expect(page.get_by_role("alert")).to_contain_text("password")

    page.get_by_label("Password").fill(PASSWORD)
    button(page, "Log in").click()
    expect(page.get_by_role("region", name="Ultimate Texas Hold'em")).to_contain_text("House edge 2.185%")
    expect(page.get_by_role("link", name="High Limit")).to_contain_text("Ante 25–250")
    button(page, "Log out").click()
    expect(page.get_by_label("Password")).to_be_visible()
    assert page.evaluate("localStorage['casino.token']") is None


def test_a_launch_url_works_once_and_a_revoked_token_ends_the_session(new_page, server, console):
    console.allow("status of 401")
    player = server.casino.player(balance=12_345)
    url, first, second = launch_url(server, player), new_page(), new_page()
    first.goto(url)
    shows_wallet(first, player)
    assert "code" not in first.url

    second.goto(url)
    expect(second.get_by_role("alert")).to_be_visible()
    expect(second.locator("#available")).to_have_count(0)

    server.casino.operator.delete(f"/operator/players/{player.id}/tokens", {"reason": "a lost phone"})
    first.evaluate("location.hash = '#/statement'")
    expect(first.get_by_role("alert")).to_contain_text("Your session has ended")


def test_a_limit_stops_a_bet_and_loosens_only_later(page, server, console):
    console.allow("status of 403")
    player = server.casino.player()
    arrive(page, server, player, "limits")
    limit = page.get_by_label("Loss limit for 24 hours", exact=True)
    limit.fill("5,50")
    button(page, "Save limits").click()
    expect(page.get_by_role("alert")).to_contain_text("write an amount")
    limit.fill("5.5")
    button(page, "Save limits").click()
    expect(page.get_by_text("5.50 left")).to_be_visible()
    limit.fill("1,000")
    button(page, "Save limits").click()
    expect(page.get_by_text("raising it to 1,000.00 can be confirmed from")).to_be_visible()
    expect(limit).to_have_value("5.50")
    button(page, "Cancel the change").click()
    expect(page.get_by_text("raising it")).to_have_count(0)

    go_to(page, "Lobby")
    page.get_by_role("link", name="Ultimate Solo").click()
    button(page, "Deal").click()

    message = "6.00, but your loss limit for 24 hours has 5.50 left."
    expect(page.get_by_role("alert")).to_contain_text(message)
    assert (player.all("/hands"), player.wallet["held"]) == ([], 0)


def test_self_exclusion_asks_first(page, server):
    player = server.casino.player()
    arrive(page, server, player, "limits")
    button(page, "Exclude me").click()
    button(page, "Go back").click()
    assert player.get("/exclusion")["until"] is None

    button(page, "Exclude me").click()
    button(page, "Yes, exclude me").click()
    expect(page.get_by_text("You are excluded from play until")).to_be_visible()
    assert player.get("/exclusion")["until"] is not None


def net_of_a_fold(player):
    return own_seat(player.play(choose=fold))["result"]["net"]


def test_the_reality_check_comes_at_the_interval_that_the_player_chose(page, server):
    player = server.casino.player()
    page.clock.install()
    arrive(page, server, player, "limits")
    page.get_by_label("Show me these in a reality check every").select_option("15")
    expect(page.get_by_text("Saved.")).to_be_visible()
    net = net_of_a_fold(player)
    page.clock.fast_forward("10:00")
    expect(page.get_by_role("dialog")).to_have_count(0)

    page.clock.fast_forward("05:00")

    check = page.get_by_role("dialog", name="Reality check")
    expect(check).to_contain_text("Time played15 minutes")
    expect(check).to_contain_text(f"Net result{money(net)}")
    button(page, "Stop and log out").click()
    expect(page.get_by_label("Password")).to_be_visible()


def test_a_refresh_brings_the_net_result_though_a_later_one_is_still_under_way(page, server):
    player = server.casino.player()
    arrive(page, server, player, "limits")
    net = net_of_a_fold(player)
    overtaken_refresh = """async () => {
        const { refreshSession, session } = await import("/static/web/session.js");
        const first = refreshSession();
        window.fetch = () => new Promise(() => {});
        refreshSession();
        await first;
        return session.me.session.net;
    }"""
    assert page.evaluate(overtaken_refresh) == net


def test_history_replay_and_statement_on_a_phone(new_page, server):
    player = server.casino.player()
    for _ in range(25):
        player.play("casino-holdem-solo")
    hand = player.play()
    page = arrive(new_page(viewport=PHONE), server, player)
    expect(page.get_by_role("link", name="Card Room")).to_be_visible()
    assert fits_the_width(page)

    go_to(page, "History")
    expect(page.locator("tbody tr")).to_have_count(25)
    button(page, "Show older").click()
    expect(page.locator("tbody tr")).to_have_count(26)
    assert fits_the_width(page)

    page.get_by_role("link", name="Ultimate Solo").click()
    button(page, "Details").click()
    steps = page.get_by_role("region", name="Steps").get_by_role("button")
    check, bet = f"{player.username}: Check", f"{player.username}: Bet 1×"
    expect(steps).to_have_text(["The deal", check, "Flop", check, "River", bet, "Showdown"])
    button(page, "Flop").click()
    assert cards(page, "Board") == card_names(hand["board"][:3])
    assert cards(page, "Dealer's cards") == ["Face-down card"] * 2
    button(page, "Showdown").click()
    assert cards(page, "Dealer's cards") == card_names(hand["dealer"])
    button(page, "Back to the table").click()
    assert fits_the_width(page)

    go_to(page, "Statement")
    expect(page.get_by_role("heading", name="Statement")).to_be_visible()
    expect(page.locator("tbody tr").first).to_contain_text(money(player.wallet["balance"]))
    assert fits_the_width(page)


def test_history_is_filtered_by_game_result_and_local_day_and_back_keeps_the_place(new_page, server):
    player = server.casino.player()
    player.play()
    for _ in range(26):
        hand = player.play("casino-holdem-solo", choose=fold)
    zone = "Pacific/Kiritimati"
    page = arrive(new_page(viewport=PHONE, timezone_id=zone), server, player, "history")
    rows = page.locator("tbody tr")
    page.get_by_label("Game").select_option("ultimate")
    expect(rows).to_have_count(1)
    page.get_by_label("Game").select_option("casino-holdem")
    page.get_by_label("Result").select_option("won")
    expect(page.get_by_text("No hand matches these filters.")).to_be_visible()
    page.get_by_label("Result").select_option("lost")
    day = datetime.fromisoformat(hand["dealt_at"]).astimezone(ZoneInfo(zone)).date()
    page.get_by_label("From").fill(str(day + timedelta(days=1)))
    expect(page.get_by_text("No hand matches these filters.")).to_be_visible()
    page.get_by_label("From").fill(str(day - timedelta(days=1)))
    page.get_by_label("To", exact=True).fill(str(day))
    expect(page.locator(".listing")).to_have_attribute("aria-busy", "false")
    button(page, "Show older").click()
    expect(rows).to_have_count(26)
    expect(page.locator(".meter")).to_be_in_viewport()

    rows.last.get_by_role("link").click()
    expect(button(page, "Details")).to_be_visible()
    page.go_back()

    expect(rows).to_have_count(26)
    expect(rows.last.get_by_role("link")).to_be_focused()
    expect(rows.last).to_be_in_viewport()
    expect(page.get_by_label("Result")).to_have_value("lost")
    button(page, "Clear filters").click()
    expect(rows.first).to_be_visible()
    for name in ("Game", "Result", "From"):
        expect(page.get_by_label(name)).to_have_value("")


def test_a_password_is_changed_and_then_reset_by_a_link_that_works_once(page, server, console):
    console.allow("status of 40")
    player = server.casino.register()
    arrive(page, server, player, "account")

    def submit(name, new, again=None):
        page.locator("[name=new_password]").fill(new)
        page.get_by_label("Repeat the new password").fill(again or new)
        button(page, name).click()

    page.get_by_label("Current password").fill(PASSWORD)
    submit("Change password", "plum tree ladder", "plum tree latter")
    expect(page.get_by_role("alert")).to_have_text("The two new passwords differ.")
    submit("Change password", "password")
    expect(page.get_by_role("alert")).to_contain_text("too common")
    submit("Change password", "plum tree ladder")
    expect(page.get_by_text("Your password is changed")).to_be_visible()
    assert player.refused("GET", "/me") == (401, "unauthenticated")

    button(page, "Log out").click()
    expect(page.get_by_label("Username")).to_be_visible()
    link = server.casino.operator.post(f"/operator/players/{player.id}/password-reset", {"reason": "forgot"})
    page.goto(link["reset_url"])
    expect(page).not_to_have_url(link["reset_url"])
    submit("Set password", "pear tree ladder")
    expect(page.get_by_role("link", name="Ultimate Solo")).to_be_visible()
    assert server.casino.public.post("/login", {"username": player.username, "password": "pear tree ladder"})

    page.goto(link["reset_url"])
    submit("Set password", "lime tree ladder")
    expect(page.get_by_role("alert")).to_contain_text("This link has been used")


def test_a_player_who_runs_out_of_play_money_tops_up_at_the_table(page, server, console):
    console.allow("status of 409")
    arrive(page, server, server.casino.player(balance=150), "table/ultimate-solo")
    button(page, "Deal").click()
    button(page, "Top up").click()
    expect(page.locator("#available")).to_have_text("25,000.00")
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(button(page, "Top up")).to_have_count(0)
