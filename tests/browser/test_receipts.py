"""Receipts and the beacon as a player meets them: at the table, and on the Provably Fair page."""

import json

import pytest
from django.test import override_settings
from playwright.sync_api import expect

from fairness import keys
from tests.browser.conftest import LAN_HOST
from tests.browser.playing import (
    CLOCKS,
    PHONE,
    arrive,
    button,
    check_pasted,
    controls,
    decision,
    fits_the_width,
    play_out,
    sit,
    verdict,
)
from tests.browser.proofs import CHEATED, MATCHES, VALID, checks, open_proof, proof_card, seen_card, verdicts
from tests.support import relays
from tests.support.cheating import CHEATS, cheat

VALID_SO_FAR = f"{VALID} as far as this page can check"


@pytest.fixture(scope="module")
def signing_key(server):
    secret = (server.folder / "casino-data" / "signing_key").read_text().strip()
    with override_settings(CASINO_SIGNING_KEY=secret):
        return keys.private_key()


def test_the_wait_for_the_beacon_is_part_of_the_deal_and_the_page_says_what_it_cannot_check(
    new_page, server, relay
):
    player = server.casino.player()
    server.casino.add_table("drawn", beacon=True, clocks=CLOCKS | {"drawing": 300})
    phone = sit(new_page(viewport=PHONE), server, player, "drawn", 1)
    relay.behave = relays.lags
    button(phone, "Place bet").click()
    expect(controls(phone)).to_contain_text("Shuffling with a public random number")
    assert fits_the_width(phone)
    named = player.table("drawn")["drawing"]["beacon"]["round"]
    seen_at = phone.evaluate(
        "Object.values(localStorage).map(JSON.parse).find((kept) => kept?.drawing).drawing.at"
    )
    relay.behave = relays.honest
    decision(phone).get_by_role("button", name="Bet 4×").click()
    expect(phone.locator(".summary")).to_be_visible()
    server.casino.operator.post("/operator/tables/drawn/seeds/rotate", {"reason": "To check a round"})

    fair = open_proof(phone, server, player.all("/hands")[0])
    assert (verdicts(fair), checks(fair, "unchecked")) == ((VALID_SO_FAR, MATCHES), ["beacon"])
    expect(proof_card(fair)).to_contain_text("casino verify")
    # A loaded machine may take over the two seconds to show the drawing, and the page must then not vouch for it.
    in_time = seen_at / 1000 < relays.CHAIN.due_at(named).timestamp()
    said = "This browser saw the seeds fixed" if in_time else "Not checked: whether the seeds were fixed"
    expect(seen_card(fair)).to_contain_text(f"{said} before round {named}")


def test_a_casino_that_cheats_is_exposed_by_the_receipt_that_the_client_kept(page, server, signing_key):
    player = server.casino.player()
    arrive(page, server, player, "table/ultimate-solo")
    button(page, "Deal").click()
    play_out(page)
    player.post("/seeds/rotate")
    (hand,) = player.all("/hands")
    fair, true_proof = open_proof(page, server, hand), player.get(f"/hands/{hand['id']}/proof")
    assert verdicts(fair) == (VALID, MATCHES)

    told = {
        "server seed": "commitment",
        "client seed": "client seed",
        "nonce": "nonce",
        "stake": "ante",
        "paytable": "paytables",
    }
    for what in CHEATS:
        check_pasted(fair, json.dumps(cheat(true_proof, what, signing_key)))
        accusation = seen_card(fair).get_by_text("together they show anyone that the casino cheated")
        expect(accusation.filter(has_text=told[what])).to_be_visible()
        expect(seen_card(fair).get_by_role("heading")).to_have_text(CHEATED)
        expect(verdict(fair)).to_contain_text(VALID)


def test_over_plain_http_a_signature_is_neither_passed_nor_failed_and_nobody_is_accused(
    page, server, signing_key, console
):
    console.allow("Cross-Origin-Opener-Policy")
    player = server.casino.player()
    dealt = player.deal()
    player.finish(dealt)
    player.post("/seeds/rotate")
    page.goto(f"http://{LAN_HOST}:{server.port}/fair")
    page.get_by_text("I have a receipt").click()
    page.get_by_label("Receipts to compare").fill(dealt["receipt"])
    check_pasted(page, json.dumps(cheat(player.get(f"/hands/{dealt['id']}/proof"), "nonce", signing_key)))

    expect(seen_card(page)).to_contain_text("The proof contradicts your receipt")
    assert (checks(page, "unchecked"), checks(page, "failed")) == (["receipt"], [])
    expect(seen_card(page)).not_to_contain_text("cheated")
    expect(proof_card(page)).to_contain_text("casino verify")
