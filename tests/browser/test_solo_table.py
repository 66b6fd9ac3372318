import re

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import LAN_HOST
from tests.browser.playing import (
    arrive,
    button,
    card_names,
    cards,
    decision,
    money,
    play_out,
    player_of,
    register,
    settlement,
    shows_wallet,
    verdict,
)
from tests.support.api import GRANT


@pytest.mark.parametrize(
    ("table", "side_bet", "first_actions"),
    [
        ("Ultimate Solo", "Trips", ["Check", "Bet 3×18.00", "Bet 4×24.00"]),
        ("Hold'em Bonus Solo", "Bonus", ["Bet 2×12.00", "Fold"]),
        ("Casino Hold'em Solo", "AA", ["Bet 2×12.00", "Fold"]),
    ],
)
def test_a_newcomer_plays_each_game(page, server, table, side_bet, first_actions):
    register(page, server.url, f"new-{side_bet}")
    page.get_by_role("link", name=table).click()
    button(page, side_bet).click()
    button(page, "Ante").click()
    button(page, "Chip of 5.00").click()
    button(page, "Ante").click()
    button(page, "Deal").click()
    expect(decision(page).get_by_role("button")).to_have_text([*first_actions, "Advice"])
    assert cards(page, "Dealer's cards") == ["Face-down card"] * 2
    play_out(page)

    player = player_of(page, server)
    (hand,) = player.all("/hands")
    result = hand["seats"][0]["result"]
    assert (result["bets"]["ante"]["stake"], result["bets"][side_bet.lower()]["stake"]) == (600, 100)
    lines = [row.locator("td").all_inner_texts() for row in settlement(page).locator("tbody tr").all()[:-1]]
    assert {name.splitlines()[0].lower(): rest for name, *rest in lines} == {
        name: [money(bet["stake"]), bet["outcome"].title(), money(bet["returned"])]
        for name, bet in result["bets"].items()
    }
    marked = [name for name in cards(page, "Your cards") + cards(page, "Board") if "best five" in name]
    assert sorted(marked) == sorted(f"{name}, in the best five" for name in card_names(result["best_five"]))
    expect(page.locator("#available")).to_have_text(money(GRANT + result["net"]))

    button(page, "Rebet and deal").click()
    expect(decision(page)).to_be_visible()
    again = player.all("/hands")[0]
    assert again["seats"][0]["bets"].items() >= {"ante": 600, side_bet.lower(): 100}.items()
    assert again["fairness"]["client_seed"] != hand["fairness"]["client_seed"]


def test_a_reload_returns_to_the_hand_and_advice_is_the_servers(page, server):
    player = server.casino.player()
    hand = player.act(player.deal(), "check")
    arrive(page, server, player, "table/casino-holdem-solo")
    page.get_by_role("link", name="Finish it first").click()
    page.reload()

    assert cards(page, "Your cards") == card_names(hand["seats"][0]["cards"])
    assert cards(page, "Board") == card_names(hand["board"])
    button(page, "Advice").click()
    best = {"check": "Check", "bet_2x": "Bet 2×"}[player.get(f"/hands/{hand['id']}/advice")["action"]]
    expect(page.get_by_text(f"Best: {best}.")).to_be_visible()


def test_answers_that_are_lost_never_bet_twice(page, server, console):
    console.allow("net::ERR_CONNECTION_RESET")
    player, keys = server.casino.player(), []

    def lose_every_other_answer(route):
        keys.append(route.request.headers["idempotency-key"])
        answer = route.fetch()
        if len(keys) % 2:
            route.abort("connectionreset")
        else:
            route.fulfill(response=answer)

    page.route(re.compile(r"/api/v1/hands(/\w+/actions)?$"), lose_every_other_answer)
    arrive(page, server, player, "table/ultimate-solo")
    button(page, "Deal").click()
    button(page, "Bet 4×").click()

    expect(settlement(page)).to_be_visible()
    expect(page.get_by_text("Reconnecting")).to_have_count(0)
    assert keys[0] == keys[1] != keys[2] == keys[3]
    (hand,) = player.all("/hands")
    assert hand["seats"][0]["bets"] == {"ante": 100, "blind": 100, "play": 400}
    shows_wallet(page, player)


def test_a_hand_that_moved_on_in_another_tab_is_caught_up_with(page, server, console):
    console.allow("status of 409")
    player = server.casino.player()
    hand = player.deal()
    arrive(page, server, player, "table/ultimate-solo")
    expect(decision(page)).to_be_visible()
    player.act(hand, "check")

    button(page, "Bet 4×").click()

    expect(button(page, "Bet 2×")).to_be_visible()
    assert "play" not in player.get(f"/hands/{hand['id']}")["seats"][0]["bets"]


def test_a_hand_is_played_by_keyboard_alone(page, server):
    def press(name):
        target = button(page, name)
        expect(target).to_be_visible()
        for _ in range(30):
            if target.evaluate("element => element === document.activeElement"):
                return page.keyboard.press("Enter")
            page.keyboard.press("Tab")
        pytest.fail(f"Tab does not reach {name}")

    player = server.casino.player()
    arrive(page, server, player, "table/ultimate-solo")
    press("Trips")
    press("Deal")
    expect(decision(page)).to_be_focused()
    press("Bet 3×")

    expect(button(page, "Rebet and deal")).to_be_focused()
    assert player.all("/hands")[0]["seats"][0]["bets"] == {
        "ante": 100,
        "blind": 100,
        "trips": 100,
        "play": 300,
    }


def test_an_operators_own_game_is_drawn_from_its_rule_set_with_its_cap(page, server):
    variant = {
        "slug": "lean",
        "name": "Lean",
        "based_on": "ultimate",
        "paytables": {"blind": {"royal_flush": "200:1"}},
    }
    server.casino.operator.post("/operator/rulesets", variant)
    server.casino.add_table("lean-solo", "lean", "solo", max_payout=50_000, override_reason="a test")
    arrive(page, server, server.casino.player(), "table/lean-solo")
    controls = page.get_by_role("region", name="Controls")

    expect(page.get_by_role("region", name="Paytables")).to_contain_text("Royal flush200 to 1")
    expect(button(page, "Trips")).to_have_count(0)
    expect(controls).to_contain_text("Max Payout 500")
    expect(controls).not_to_contain_text("would cut")
    button(page, "Ante").click()
    button(page, "Chip of 5.00").click()
    button(page, "Ante").click()
    expect(controls).to_contain_text("It would cut this bet's top win of 1,230.00.")


def test_play_and_checking_work_over_plain_http(page, server, console):
    console.allow("Cross-Origin-Opener-Policy header has been ignored")
    register(page, f"http://{LAN_HOST}:{server.port}/", "on-the-lan")
    page.get_by_role("link", name="Casino Hold'em Solo").click()
    assert page.evaluate("isSecureContext") is False
    button(page, "Deal").click()
    play_out(page)
    page.get_by_role("link", name="Check this hand").click()
    button(page, "Reveal the seed and check").click()

    expect(verdict(page)).to_have_text("This proof is valid")
