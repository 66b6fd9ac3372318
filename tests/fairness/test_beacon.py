"""Published rounds of drand's quicknet, and the chains that are refused."""

import json
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest

from fairness import test_chain
from fairness.beacon import QUICKNET, randomness_of, read_chain

PUBLISHED = json.loads((Path(__file__).parents[1] / "vectors" / "quicknet.json").read_text())
IDENTITY_SIGNATURE, IDENTITY_KEY = "c0" + "00" * 47, "c0" + "00" * 95


def test_the_built_in_chain_hashes_to_the_published_hash():
    assert QUICKNET.info() == PUBLISHED["info"]
    assert read_chain(json.dumps(PUBLISHED["info"])) == QUICKNET


@pytest.mark.parametrize("published", PUBLISHED["rounds"], ids=lambda published: str(published["round"]))
def test_a_published_round_verifies_and_fails_with_any_bit_or_its_number_changed(published):
    number, signature = published["round"], published["signature"]
    assert QUICKNET.signed(number, signature)
    assert randomness_of(signature) == published["randomness"]
    flipped = [f"{int(signature, 16) ^ 1 << bit:096x}" for bit in range(384)]
    assert not [other for other in flipped if QUICKNET.signed(number, other)]
    assert not [
        other for other in (number - 1, number + 1, 0, -1, 2**64) if QUICKNET.signed(other, signature)
    ]


def test_only_one_spelling_of_a_signature_is_taken():
    number, signature = PUBLISHED["rounds"][0]["round"], PUBLISHED["rounds"][0]["signature"]
    for other in (signature.upper(), signature + "00", signature[:-2], f" {signature}", "", "é"):
        assert not QUICKNET.signed(number, other)


def test_the_identity_is_neither_a_key_nor_a_signature():
    hollow = replace(QUICKNET, public_key=IDENTITY_KEY)
    assert not hollow.signed(1, IDENTITY_SIGNATURE)
    assert not QUICKNET.signed(1, IDENTITY_SIGNATURE)
    with pytest.raises(ValueError, match="not a usable point"):
        read_chain(json.dumps(hollow.info()))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"period": 4}, "its hash is not"),
        ({"schemeID": "pedersen-bls-chained"}, "schemeID"),
        ({"period": 0}, "period"),
    ],
)
def test_a_chain_file_that_does_not_add_up_is_refused(change, cause):
    with pytest.raises(ValueError, match=cause):
        read_chain(json.dumps(PUBLISHED["info"] | change))


@pytest.mark.parametrize(("before_due", "named"), [(2, 1000), (1.999999, 1001), (4.999999, 1000), (5, 999)])
def test_the_round_to_name_is_the_first_that_is_two_seconds_away(before_due, named):
    assert QUICKNET.due_at(1000).timestamp() == 1692803367 + 3 * 999
    assert QUICKNET.round_to_name(QUICKNET.due_at(1000) - timedelta(seconds=before_due)) == named


def test_the_test_chain_gives_a_round_only_once_it_is_due():
    chain = test_chain.chain()
    path, due = f"/{chain.hash}/public/77", chain.due_at(77).timestamp()
    assert test_chain.answer(chain, path, due - 0.001)[0] == 425
    status, body = test_chain.answer(chain, path, due)
    assert (
        status == 200 and chain.signed(77, body["signature"]) and not QUICKNET.signed(77, body["signature"])
    )
    assert test_chain.is_test_chain(test_chain.chain(period=1)) and not test_chain.is_test_chain(QUICKNET)
