"""Version 2 of a proof, and what a kept receipt shows."""

import json
from dataclasses import replace

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from fairness import receipts, test_chain
from fairness.beacon import randomness_of
from games.engine.builtin import BUILT_IN, ULTIMATE
from games.engine.errors import Refusal
from games.engine.proof import Trust, build_proof, claims, digest_of, read_proof, verify_proof
from games.engine.proof.document import with_receipt
from games.engine.proof.verdict import run_check
from tests.games.engine.felt import CHAIN
from tests.games.engine.test_drawing import drawing
from tests.games.engine.test_proof import (
    card_room_proof,
    changed,
    forged,
    near_misses,
    paths,
    solo_hand,
    solo_proof,
)

KEY, OTHER_KEY = (Ed25519PrivateKey.from_private_bytes(bytes([number]) * 32) for number in (1, 2))
TRUST = Trust([receipts.key_id(KEY.public_key())], [CHAIN])


def receipt_of(proof, key=KEY):
    return receipts.sign(claims.of_hand(proof), key)


def signed(proof, key=KEY):
    return with_receipt(forged(proof), receipt_of(proof, key))


def beacon_proof():
    felt = drawing()
    felt.draw()
    felt.act("ada", "bet_4x")
    felt.until("results")
    return felt.proof()


def dropped_proof():
    felt = drawing()
    felt.expire()
    return felt.proof()


def open_proof(actions=()):
    return build_proof(solo_hand(ULTIMATE, actions), ULTIMATE, None)


def failures(proof, trust=TRUST):
    checks = verify_proof(read_proof(json.dumps(proof)), trust).checks
    return {check.name: check.detail for check in checks if check.ok is False}


def compared(token, proof, keys=TRUST.keys):
    receipt, read = receipts.read(token), read_proof(json.dumps(proof))
    assert claims.is_about(receipt, read)
    return run_check("kept", lambda: claims.check_kept_receipt(receipt, read, keys))


@pytest.mark.parametrize("make", [solo_proof, card_room_proof, beacon_proof, dropped_proof])
def test_a_signed_proof_is_valid_and_has_the_digest_of_version_1(make):
    proof = make()
    assert verify_proof(read_proof(json.dumps(signed(proof))), TRUST).valid
    assert digest_of(signed(proof)) == proof["digest"]


def test_any_change_to_a_signed_proof_is_caught_even_with_a_new_digest():
    proof = signed(beacon_proof())
    missed = []
    for path, value in paths(proof):
        for other in near_misses(value)[:1] if path[0] not in ("digest", "ruleset") else []:
            try:
                missed += [] if failures(forged(changed(proof, path, other))) else [path]
            except Refusal:
                continue
    assert missed == []


def test_a_proof_that_someone_else_signed_is_not_the_casinos():
    proof = signed(solo_proof(), OTHER_KEY)
    assert list(failures(proof)) == ["receipt"]
    assert failures(proof, Trust()) == {}


def test_only_quicknet_is_trusted_unasked():
    assert "--beacon-chain" in failures(signed(beacon_proof()), Trust())["beacon"]


def test_a_casino_that_waits_for_a_later_round_or_makes_one_up_is_caught():
    felt = drawing()
    fixed = felt.table.drawing
    later = replace(fixed, beacon=replace(fixed.beacon, round=fixed.beacon.round + 1))
    felt.table = replace(felt.table, drawing=later)
    felt.draw()
    felt.until("results")
    assert list(failures(signed(felt.proof()))) == ["beacon"]
    assert (
        "casino cheated"
        in compared(receipts.sign(claims.of_drawing("floor", fixed), KEY), signed(felt.proof())).detail
    )

    felt = drawing()
    felt.signatures[fixed.beacon.round] = made_up = test_chain.signature(5)
    felt.expire()
    felt.until("results")
    assert felt.proof()["beacon"]["randomness"] == randomness_of(made_up)
    assert list(failures(signed(felt.proof()))) == ["beacon"]


def test_a_hand_that_was_played_cannot_pass_as_dropped():
    proof = changed(changed(beacon_proof(), ("beacon", "signature"), None), ("beacon", "randomness"), None)
    assert "without the beacon" in failures(signed(proof))["decisions"]


def test_every_receipt_of_an_honest_hand_agrees_with_every_proof_of_it():
    rules = BUILT_IN["holdem-bonus"]
    actions = ["bet_2x", "bet_1x", "check"]
    stages = [build_proof(solo_hand(rules, actions[:count]), rules, None) for count in range(4)]
    assert all(compared(receipt_of(kept), signed(proof)).ok for kept in stages for proof in stages)
    fixed = drawing().table.drawing
    kept = receipts.sign(claims.of_drawing("floor", fixed), KEY)
    assert compared(kept, signed(beacon_proof())).ok and compared(kept, signed(dropped_proof())).ok


CHEATS = {
    "The commitment": (("server_seed_hash",), "0" * 64),
    "The client seed": (("client_seed",), "other"),
    "The nonce": (("nonce",), 8),
    "Seat 1's ante bet": (("seats", 0, "bets", "ante"), 500),
    "The digest of the rules": (("ruleset", "paytables", "trips", "flush"), "9:1"),
}


@pytest.mark.parametrize("what", CHEATS)
def test_the_casino_is_accused_only_of_what_it_signed_twice(what):
    other_story = changed(open_proof(), *CHEATS[what])
    kept, proof = receipt_of(other_story), solo_proof()

    exposed = compared(kept, signed(proof))

    assert exposed.ok is False and exposed.detail.startswith("The casino cheated") and what in exposed.detail
    edited = changed(signed(open_proof()), *CHEATS[what])
    for unproven in (
        compared(kept, proof),
        compared(kept, signed(proof, OTHER_KEY)),
        compared(receipt_of(other_story, OTHER_KEY), signed(proof)),
        compared(receipt_of(open_proof()), forged(edited)),
    ):
        assert unproven.ok is False and "cheated" not in unproven.detail


def test_a_second_ending_contradicts_the_first():
    first = receipt_of(solo_proof(actions=("check", "check", "fold")))
    assert "cheated" in compared(first, signed(solo_proof(actions=("check", "check", "bet_1x")))).detail


@pytest.mark.parametrize("token", ["", "a.b.c", "eyJ.eyJ." + "A" * 86, "eyJhbGciOiJub25lIn0.eyJhIjoxfQ."])
def test_what_is_not_a_receipt_is_called_damaged(token):
    assert failures(signed(solo_proof()) | {"receipt": token}) == {"receipt": "The receipt is damaged."}


def test_each_version_has_its_own_fields():
    unsigned = {name: value for name, value in signed(solo_proof()).items() if name != "receipt"}
    for proof in (unsigned, signed(solo_proof()) | {"version": 1}, beacon_proof()):
        with pytest.raises(Refusal, match="`receipt`"):
            read_proof(json.dumps(proof))
