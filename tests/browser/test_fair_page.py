import json

import pytest
from playwright.sync_api import expect

from games.engine.proof import digest_of, read_proof, verify_proof
from tests.browser.playing import (
    PHONE,
    arrive,
    card_names,
    cards,
    check_pasted,
    fits_the_width,
    money,
    verdict,
)
from tests.browser.proofs import INVALID, NOTHING, VALID, checks, open_proof, proof_card, verdicts
from tests.support.processes import Server

SUITS = dict(zip("cdhs", "♣♦♥♠", strict=True))


def another_card(proof):
    on_show = [*proof["board"], *proof["dealer"], *proof["seats"][0]["cards"]]
    proof["dealer"][0] = next(rank + "c" for rank in "23456789TJ" if rank + "c" not in on_show)


def another_cent(proof):
    proof["seats"][0]["result"]["bets"]["ante"]["returned"] += 1


def another_paytable(proof):
    proof["ruleset"]["paytables"]["trips"]["flush"] = "6:1"


def another_server_seed(proof):
    proof["server_seed"] = ("1" if proof["server_seed"][0] == "0" else "0") + proof["server_seed"][1:]


def another_client_seed(proof):
    proof["client_seed"] += "x"


def test_the_saved_page_checks_proofs_with_the_server_stopped(new_page, tmp_path):
    page, saved = new_page(viewport=PHONE), tmp_path / "saved.html"
    with Server(tmp_path) as server:
        player = server.casino.register()
        hand = player.play(ante=101, trips=500)
        player.post("/seeds/rotate")
        proof = player.get(f"/hands/{hand['id']}/proof?version=2")
        page.goto(f"{server.url}/fair")
        with page.expect_download() as download:
            page.get_by_role("link", name="Save page").click()
        download.value.save_as(saved)
    assert not server.running
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(saved.as_uri())

    check_pasted(page, json.dumps(proof))
    expect(verdict(page)).to_have_text(VALID)
    assert (verdicts(page)[1], checks(page, "unchecked")) == (NOTHING, [])
    assert cards(page, "The whole deck")[:9] == card_names(
        hand["board"] + hand["dealer"] + hand["seats"][0]["cards"]
    )
    page.get_by_text("The shuffle, word by word").click()
    assert fits_the_width(page)

    changes = {
        another_card: "cards",
        another_cent: "payouts",
        another_server_seed: "commitment",
        another_client_seed: "cards",
    }
    for change, check in changes.items():
        forged = json.loads(json.dumps(proof))
        change(forged)
        check_pasted(page, json.dumps({**forged, "digest": digest_of(forged)}))
        expect(verdict(page)).to_have_text(INVALID)
        assert checks(page, "failed")[0] == check
        assert "digest" not in checks(page, "failed")

    check_pasted(page, "{")
    expect(page.get_by_role("alert")).to_contain_text("This is not JSON")
    expect(verdict(page)).to_have_count(0)
    assert requests == [saved.as_uri()]


@pytest.fixture(scope="module")
def played(server):
    """A player, their settled hand, and its proof."""
    player = server.casino.player()
    hand = player.play(ante=1250, trips=500)
    player.post("/seeds/rotate")
    return player, hand, player.get(f"/hands/{hand['id']}/proof")


def test_the_reason_is_at_the_top_in_money_and_card_faces(page, server, played):
    _, hand, proof = played
    page.goto(f"{server.url}/fair")
    due = hand["seats"][0]["result"]["bets"]["ante"]["returned"]
    faces = " ".join(rank.replace("T", "10") + SUITS[suit] + "\ufe0e" for rank, suit in hand["dealer"])
    reasons = {
        another_cent: f"What Ante paid back to seat 1: the proof says {money(due + 1)}, but it should be {money(due)}.",
        another_card: f"but it should be {faces}.",
        another_paytable: "What Trips pays for Flush: the proof says 6 to 1, but it should be 7 to 1.",
    }
    for change, reason in reasons.items():
        forged = json.loads(json.dumps(proof))
        change(forged)
        check_pasted(page, json.dumps(forged))
        expect(proof_card(page)).to_contain_text(reason)


def test_the_headline_says_when_the_rules_are_not_built_in(page, server, played):
    own = {**played[2], "ruleset": {**played[2]["ruleset"], "slug": "house"}}
    page.goto(f"{server.url}/fair")
    check_pasted(page, json.dumps({**own, "digest": digest_of(own)}))
    expect(verdict(page)).to_have_text(f"{VALID}, under rules that are not built in")


def test_the_download_is_the_signed_proof_and_opens_again_in_any_encoding(page, server, played, tmp_path):
    player, hand, _ = played
    fair = open_proof(arrive(page, server, player), server, hand)
    with fair.expect_download() as download:
        fair.get_by_role("link", name="Download the proof").click()
    text = download.value.path().read_text(encoding="utf-8")
    assert download.value.suggested_filename == f"proof-{hand['id']}.json"
    assert read_proof(text).version == 2 and verify_proof(read_proof(text)).valid

    (tmp_path / "two.json").write_text(f"[{text}, {text.replace('FUN', 'EUR')}]", encoding="utf-16")
    fair.get_by_label("Open a saved proof").set_input_files(tmp_path / "two.json")
    expect(verdict(fair)).to_have_text(INVALID)
    fair.get_by_label("Valid proofs: 1 of 2").select_option(index=0)
    expect(verdict(fair)).to_have_text(VALID)


def test_the_page_speaks_the_browsers_language_and_fits_a_phone(new_page, server, played):
    player, hand, _ = played
    fair = open_proof(arrive(new_page(locale="de-DE", viewport=PHONE), server, player), server, hand)
    expect(proof_card(fair)).to_contain_text("Dieser Nachweis ist gültig")
    expect(fair.locator("#report")).to_be_focused()
    expect(fair.get_by_role("heading", name="Dieser Nachweis ist gültig")).to_be_in_viewport(ratio=1)
    expect(fair.locator("[data-check=payouts]")).to_contain_text("12,50")
    assert fits_the_width(fair)
    fair.locator("select.language").select_option("es")
    expect(fair.locator("[data-check=cards]")).to_contain_text("Cada carta de la mesa")
    expect(fair.locator("html")).to_have_attribute("lang", "es")
