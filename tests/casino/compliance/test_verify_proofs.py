import json
import re
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest

from tests.casino.compliance.exporting import run
from tests.games.engine.resaving import BROKEN, RESAVED

STORED = Path(__file__).parents[2] / "games" / "engine" / "stored" / "proofs.jsonl"
PROOFS = [json.loads(line) for line in STORED.read_bytes().splitlines()]


@pytest.fixture
def verify(tmp_path):
    def verify(text, encoding="utf-8"):
        (tmp_path / "proof.json").write_bytes(text.encode(encoding))
        return run("verify", tmp_path / "proof.json")

    return verify


def test_a_proof_is_verified_once_its_seed_is_revealed(casino, verify):
    player = casino.player()
    hand = player.finish(player.deal(client_seed="a\u2028b"))
    path = f"/hands/{hand['id']}/proof"
    early = verify(player.send("GET", path).text)
    assert early.status == 1 and "not revealed yet" in early.text
    player.post("/seeds/rotate")
    assert verify(player.send("GET", path).text).status == 0
    proof = player.get(path)
    proof["seats"][0]["result"]["net"] += 1
    forged = verify(json.dumps(proof))
    assert forged.status == 1 and "payouts: Seat 1's net" in forged.text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\n\n \n"])
def test_files_from_any_editor_read_like_clean_ones(verify, encoding, newline):
    for clean, count in ((json.dumps(PROOFS[0], indent=2), 1), ("\n".join(map(json.dumps, PROOFS)), 3)):
        expected = verify(clean)
        assert (expected.status, expected.text.count(": valid")) == (0, count)
        assert verify(f"\n{clean}\n".replace("\n", newline), encoding) == expected


@pytest.mark.parametrize("text", ["", "{}", "[]", "hello", "[" * 100_000, '{"version": 2}', "\0"], ids=len)
def test_what_is_not_a_proof_fails_with_one_line(verify, text):
    outcome = verify(text)
    assert outcome.status == 1 and outcome.text.startswith("The file is not a proof. ")


def test_one_bad_line_among_proofs_is_named(verify):
    outcome = verify(f"{json.dumps(PROOFS[0])}\n\nnonsense\n{json.dumps(PROOFS[1])}")
    assert outcome.status == 1 and "1 of 3 proofs are not verified. The first: Line 3" in outcome.text


@pytest.mark.parametrize("name", RESAVED)
def test_a_proof_that_another_program_saved_again_is_valid(verify, name):
    for proof in PROOFS:
        outcome = verify(RESAVED[name](proof), "utf-16-le" if name == "CRLF and a BOM" else "utf-8")
        assert outcome.status == 0 and f"Hand {proof['hand']}: valid" in outcome.text


@pytest.mark.parametrize("name", BROKEN)
def test_a_proof_that_saving_broke_is_refused_with_the_cause(verify, name):
    save, cause = BROKEN[name]
    outcome = verify(save(PROOFS[0]))
    assert outcome.status == 1 and re.search(cause, outcome.text)


@pytest.mark.parametrize("path", [["-"], []])
def test_an_array_of_proofs_is_read_from_standard_input(path):
    command = [sys.executable, "-m", "casino", "verify", *path]
    done = subprocess.run(command, input=json.dumps(PROOFS).encode("utf-16"), capture_output=True)
    assert (done.returncode, done.stdout.count(b": valid")) == (0, 3), done.stderr


def test_a_client_seed_that_was_saved_in_another_unicode_form_is_named(verify):
    outcome = verify(unicodedata.normalize("NFD", json.dumps(PROOFS[0], ensure_ascii=False)))
    assert outcome.status == 1 and "another Unicode form" in outcome.text
