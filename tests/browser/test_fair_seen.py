"""The page's second verdict, both ways: an honest hand is never accused, and cheating is caught."""

import time
from itertools import count

import pytest
from playwright.sync_api import expect

from games.engine.upkeep import OUTAGE
from tests.browser.playing import CLOCKS, arrive, button, play_out, sit
from tests.browser.proofs import DIFFERS, MATCHES, NOTHING, VALID, open_proof, own_seeds, seen_card, verdicts
from tests.support.children import wait_until

SOLO = "casino-holdem-solo"
_numbers = count(1)


def deal_through(page, server, player, on_its_way):
    """Press Deal. `on_its_way(route)` sends the request on, or not."""
    arrive(page, server, player, f"table/{SOLO}")
    page.route("**/api/v1/hands", on_its_way)
    button(page, "Deal").click()


def check_last_solo_hand(page, server, player):
    player.post("/seeds/rotate")
    return open_proof(page, server, player.get("/hands")["results"][0])


def test_an_ordinary_solo_hand_matches(page, server):
    player = server.casino.player()
    deal_through(page, server, player, lambda route: route.continue_())
    play_out(page)
    fair = check_last_solo_hand(page, server, player)
    assert (verdicts(fair), own_seeds(fair)) == ((VALID, MATCHES), ["Client seed"])
    expect(seen_card(fair)).to_contain_text("commitment, nonce and client seed from before your bet")


@pytest.mark.parametrize(
    ("hands", "rotations", "said"),
    [(2, 0, "dealt 2 hands while"), (1, 1, "dealt a hand while"), (0, 2, "revealed twice")],
)
def test_a_deal_that_is_delayed_while_another_device_plays(page, server, hands, rotations, said):
    player = server.casino.player()

    def after_the_other_device(route):
        for _ in range(rotations):
            player.post("/seeds/rotate")
        for _ in range(hands):
            player.play(SOLO)
        route.continue_()

    deal_through(page, server, player, after_the_other_device)
    play_out(page)

    fair = check_last_solo_hand(page, server, player)
    assert verdicts(fair) in ((VALID, MATCHES), (VALID, NOTHING))
    expect(seen_card(fair)).to_contain_text(said)


def test_a_deal_that_is_refused_while_another_device_deals_with_the_same_seed(page, server, console):
    console.allow("status of 409")
    player = server.casino.player()

    def after_the_other_device(route):
        player.play(SOLO)
        player.deal(SOLO, client_seed=route.request.post_data_json["client_seed"])
        route.continue_()

    deal_through(page, server, player, after_the_other_device)
    play_out(page)

    fair = check_last_solo_hand(page, server, player)
    assert verdicts(fair) in ((VALID, MATCHES), (VALID, NOTHING))
    expect(seen_card(fair)).not_to_contain_text("before your bet")


@pytest.mark.parametrize(
    ("shown", "said"),
    [
        ({"server_seed_hash": "0" * 64}, "a commitment that you were not shown"),
        ({"nonce": 7}, "The nonce should be 7, but the hand was dealt with 0"),
    ],
)
def test_a_solo_hand_under_another_commitment_or_nonce_is_caught(page, server, shown, said):
    player = server.casino.player()
    page.route("**/api/v1/seeds", lambda route: route.fulfill(json={**player.get("/seeds"), **shown}))
    deal_through(page, server, player, lambda route: route.continue_())
    play_out(page)
    fair = check_last_solo_hand(page, server, player)
    assert verdicts(fair) == (VALID, DIFFERS)
    expect(seen_card(fair)).to_contain_text(said)


def test_a_nonce_that_the_casino_skipped_is_caught(page, server):
    player = server.casino.player()
    shown = player.get("/seeds")
    player.play(SOLO)
    page.route("**/api/v1/seeds", lambda route: route.fulfill(json=shown))
    page.context.route(
        "**/api/v1/hands?cursor=*", lambda route: route.fulfill(json={"results": [], "next": None})
    )
    deal_through(page, server, player, lambda route: route.continue_())
    play_out(page)
    assert verdicts(check_last_solo_hand(page, server, player)) == (VALID, DIFFERS)


def with_another_seed(route):
    route.continue_(post_data={**route.request.post_data_json, "client_seed": "the casino's choice"})


def test_a_solo_hand_from_another_seed_is_caught(page, server):
    player = server.casino.player()
    deal_through(page, server, player, with_another_seed)
    play_out(page)
    fair = check_last_solo_hand(page, server, player)
    assert verdicts(fair) == (VALID, DIFFERS)
    expect(seen_card(fair)).to_contain_text("did not go into this deck")


class Room:
    """A card room. The browser's player has seat 2, a banker seat 1, and the last to bet seat 3."""

    def __init__(self, page, server):
        self.page, self.server, self.slug = page, server, f"seen-{next(_numbers)}"
        self.path = f"/tables/{self.slug}"
        server.casino.add_table(self.slug, "ultimate-cardroom", clocks=CLOCKS, min_bank=50_000, rake=[])
        self.banker, self.player, self.last = (server.casino.player() for _ in range(3))
        self.banker.sit(self.slug, 1)
        self.last.sit(self.slug, 3)
        sit(page, server, self.player, self.slug, 2)

    def bank(self):
        self.banker.put(f"{self.path}/bank", {"amount": 50_000})

    def bet(self):
        button(self.page, "Place bet").click()
        expect(button(self.page, "Take back")).to_be_visible()

    def offer(self):
        with self.page.expect_response("**/bank"):
            button(self.page, "Offer to bank").click()

    def configure(self, **clocks):
        self.server.casino.operator.patch(f"/operator{self.path}", {"clocks": clocks})

    def play(self, *bettors):
        """The others bet and the hand is played out. Returns its page, once the seed is revealed."""
        for bettor in (*bettors, self.last):
            bettor.bet(self.slug)
        hand = wait_until(lambda: self.last.table(self.slug)["hand"])
        for player in (self.player, self.banker, self.last):
            if any(seat["actions"] for seat in player.table(self.slug)["hand"]["seats"]):
                player.act(hand, "bet_4x")
        wait_until(lambda: self.last.table(self.slug)["phase"] == "results")
        self.server.casino.operator.post(f"/operator{self.path}/seeds/rotate", {"reason": "to check a round"})
        return open_proof(self.page, self.server, hand)


@pytest.fixture
def room(page, server):
    return Room(page, server)


def test_a_bet_and_then_an_offer_to_bank(room):
    room.bank()
    room.bet()
    room.offer()
    fair = room.play()
    assert (verdicts(fair), own_seeds(fair)) == ((VALID, MATCHES), ["Seat 2"])
    expect(seen_card(fair)).to_contain_text("commitment, nonce and client seed from before your bet")


def test_a_bet_and_then_leave(room):
    room.bank()
    room.bet()
    button(room.page, "Leave").click()
    expect(button(room.page, "Take a seat")).to_be_visible()
    fair = room.play()
    assert (verdicts(fair), own_seeds(fair)) == ((VALID, NOTHING), [])
    expect(seen_card(fair)).to_contain_text("You left the table before the deal")


def test_a_bet_that_an_outage_cancelled(room, server):
    room.bank()
    room.configure(betting=2)
    room.bet()
    room.page.goto("about:blank")
    server.freeze()
    try:
        time.sleep(2 + OUTAGE.total_seconds() + 0.5)
    finally:
        server.thaw()
    assert room.player.table(room.slug)["phase"] == "waiting"
    room.configure(betting=0.5)
    fair = room.play()
    assert verdicts(fair) == (VALID, NOTHING)
    expect(seen_card(fair)).to_contain_text("went back to you before the deal")


def test_a_bet_that_a_second_device_changed(room):
    room.bank()
    room.bet()
    room.player.put(f"{room.path}/bet", {"bets": {"ante": 700}, "client_seed": "from the phone"})
    fair = room.play()
    assert verdicts(fair) in ((VALID, MATCHES), (VALID, NOTHING))
    assert own_seeds(fair) == ["Seat 2"]
    expect(seen_card(fair)).to_contain_text("was replaced by another")


def test_the_bankers_seed_is_marked_and_an_offer_after_the_first_bet_waits_for_the_next_round(room):
    room.offer()
    room.banker.bet(room.slug)
    with room.page.expect_response("**/bank"):
        button(room.page, "Change offer").click()
    fair = room.play()
    assert (verdicts(fair), own_seeds(fair)) == ((VALID, MATCHES), ["Seat 2, the bank"])
    expect(seen_card(fair)).to_contain_text("commitment, nonce and client seed from before your bet")


def test_a_live_bet_with_another_seed_is_caught(room):
    room.bank()
    room.page.route("**/bet", with_another_seed)
    room.bet()
    fair = room.play()
    assert verdicts(fair) == (VALID, DIFFERS)
    expect(seen_card(fair)).to_contain_text("did not go into this deck")


def test_a_bank_with_another_seed_is_caught(room):
    room.page.route("**/bank", with_another_seed)
    room.offer()
    assert verdicts(room.play(room.banker)) == (VALID, DIFFERS)


def test_a_live_round_under_another_commitment_is_caught(room):
    def with_other_commitments(route):
        table = route.fetch().json()
        table["fairness"] |= {"server_seed_hash": "0" * 64, "next_server_seed_hash": "1" * 64}
        route.fulfill(json=table)

    room.bank()
    room.page.route(f"**/api/v1{room.path}", with_other_commitments)
    room.bet()
    room.page.unroute_all(behavior="wait")
    fair = room.play()
    assert verdicts(fair) == (VALID, DIFFERS)
    expect(seen_card(fair)).to_contain_text("a commitment that you were not shown")
