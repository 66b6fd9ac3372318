"""Receipts as a third party checks them, and a casino that signs two stories."""

import json

import jwt
import pytest
from django.db import transaction

from casino.compliance.export.manifest import Manifest
from casino.serializers.hands import serialize_hand
from fairness import keys, receipts
from games import play
from games.engine.proof import digest_of
from tests.casino.compliance.exporting import export, read_manifest, run
from tests.support.cheating import CHEATS, cheat
from tests.support.rounds import deal_round, finish_round, seated

NEW_SECRET = "a signing key that replaces the first one"


def published(casino):
    return casino.http.get("/.well-known/jwks.json").json()


def decode(casino, token):
    key = jwt.PyJWKSet.from_dict(published(casino))[jwt.get_unverified_header(token)["kid"]]
    return jwt.decode(token, key, algorithms=["EdDSA"])


def verify(tmp_path, casino, proof, receipt):
    files = {
        "proof.json": json.dumps(proof),
        "receipt.txt": receipt,
        "keys.json": json.dumps(published(casino)),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    options = ["--receipt", tmp_path / "receipt.txt", "--public-key", tmp_path / "keys.json"]
    return run("verify", tmp_path / "proof.json", *options)


def test_pyjwt_checks_receipts_also_after_the_key_has_changed(casino, settings, tmp_path):
    player = casino.player()
    dealt = player.deal(client_seed="mine", ante=1000, trips=500)
    first_key = keys.public_key()
    settings.CASINO_SIGNING_KEY = NEW_SECRET
    ended = player.finish(dealt)
    player.post("/seeds/rotate")
    plain, signed = (player.get(f"/hands/{dealt['id']}/proof{query}") for query in ("", "?version=2"))

    claims = decode(casino, dealt["receipt"])

    assert claims == {
        "hand": dealt["id"],
        "table": "ultimate-solo",
        "server_seed_hash": dealt["fairness"]["server_seed_hash"],
        "client_seed": "mine",
        "nonce": 0,
        "bets": {"1": {"ante": 1000, "blind": 1000, "trips": 500}},
        "terms_digest": claims["terms_digest"],
    }
    assert decode(casino, ended["receipt"])["digest"] == plain["digest"]
    assert signed == plain | {"version": 2, "receipt": ended["receipt"], "beacon": None}
    assert [key["kid"] for key in published(casino)["keys"]] == [keys.public_key(), first_key]
    assert verify(tmp_path, casino, signed, dealt["receipt"]).status == 0


def test_a_live_hands_receipt_follows_the_hand_and_the_key(casino, clock, settings):
    raiser, other = players = seated(casino, "main-floor", 2)
    hand = deal_round(clock, "main-floor", {player: {"ante": 1000} for player in players})

    def raise_in(receipt):
        return decode(casino, receipt)["bets"]["1"].get("play")

    with transaction.atomic():
        undone = play.act(player=raiser.id, hand_id=hand["id"], street="preflop", action="bet_3x")
        never_sent = serialize_hand(undone)["receipt"]
        transaction.set_rollback(True)
    assert raise_in(never_sent) == 3000
    assert raise_in(raiser.act(hand, "bet_4x")["receipt"]) == 4000
    settings.CASINO_SIGNING_KEY = NEW_SECRET
    assert receipts.read(other.table()["hand"]["receipt"]).key == keys.public_key()
    ended = finish_round(clock, "main-floor", players, other)
    assert decode(casino, ended["receipt"])["digest"] == other.get(f"/hands/{hand['id']}/proof")["digest"]


@pytest.mark.parametrize("what", CHEATS)
def test_a_casino_that_cheats_is_exposed_by_the_kept_receipt(casino, tmp_path, what):
    player = casino.player()
    dealt = player.deal(ante=1000, trips=500)
    player.finish(dealt)
    player.post("/seeds/rotate")
    other_story = cheat(player.get(f"/hands/{dealt['id']}/proof"), what, keys.private_key())

    outcome = verify(tmp_path, casino, other_story, dealt["receipt"])

    assert casino.public.post("/verify", other_story)["valid"]
    assert outcome.status == 1 and "The casino cheated" in outcome.text


def test_a_forged_complaint_accuses_nobody(casino, tmp_path):
    player = casino.player()
    hand, other = player.play(), player.play()
    player.post("/seeds/rotate")
    proof = player.get(f"/hands/{hand['id']}/proof?version=2")
    edited = proof | {"currency": "EUR"}
    header, _, signature = hand["receipt"].split(".")
    complaints = {
        "not signed": (edited | {"digest": digest_of(edited)}, hand["receipt"]),
        "changed after it was signed": (proof, f"{header}.{other['receipt'].split('.')[1]}.{signature}"),
        "No receipt that was given is for this hand": (proof, other["receipt"]),
    }
    for cause, complaint in complaints.items():
        outcome = verify(tmp_path, casino, *complaint)
        assert outcome.status == 1 and cause in outcome.text and "cheated" not in outcome.text


def test_a_receipt_and_a_manifest_cannot_pass_for_each_other(casino, tmp_path):
    manifest = read_manifest(export(tmp_path / "export"))
    fields = {name: value for name, value in manifest.items() if name != "signature"}
    signed_text, _, signature = keys.sign_receipt(fields).rpartition(".")
    borrowed = jwt.utils.base64url_decode(signature).hex()

    assert Manifest.model_validate_json(json.dumps(manifest)).is_signed
    assert not Manifest.model_validate_json(json.dumps(manifest | {"signature": borrowed})).is_signed
    with pytest.raises(receipts.BadReceipt):
        receipts.read(
            f"{signed_text}.{jwt.utils.base64url_encode(bytes.fromhex(manifest['signature'])).decode()}"
        )


def test_revealed_seeds_are_listed_newest_first(casino):
    player = casino.player()
    casino.player().post("/seeds/rotate")
    revealed = [player.post("/seeds/rotate")["revealed"]["server_seed"] for _ in range(3)]
    assert [seed["server_seed"] for seed in player.all("/seeds/revealed?limit=2")] == revealed[::-1]
