"""The first release's own `casino verify`, taken from the repository's history, on proofs that are made today."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.processes import environment
from tests.support.rounds import deal_round, finish_round, seated

RELEASE = "fbf80a8"


@pytest.fixture
def released_verify(tmp_path):
    root = Path(__file__).parents[2]
    archive = subprocess.run(f"git archive {RELEASE}", shell=True, cwd=root, capture_output=True)
    if archive.returncode:
        pytest.skip("This copy of the code does not have the release in its history.")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=tmp_path, check=True)

    def verify(proof):
        (tmp_path / "proof.json").write_text(proof)
        # `-m` looks in the working folder first.
        command = [sys.executable, "-m", "casino", "verify", "proof.json"]
        return subprocess.run(command, cwd=tmp_path, env=environment(), capture_output=True, text=True)

    return verify


def test_it_accepts_the_default_proof_of_each_hand_without_a_beacon(casino, clock, released_verify):
    soloist = casino.player()
    tables = [table["slug"] for table in soloist.all("/tables") if table["mode"] == "solo"]
    hands = [*(soloist.play(table) for table in tables), voided := soloist.deal()]
    casino.operator.post(f"/operator/hands/{voided['id']}/void", {"reason": "a fault"})
    soloist.post("/seeds/rotate")
    for slug in ("main-floor", "card-room"):
        banker, *players = seated(casino, slug, 3)
        if slug == "card-room":
            banker.put(f"/tables/{slug}/bank", {"amount": 2_000_000})
        deal_round(clock, slug, {player: {"ante": 1000} for player in players})
        hands.append(finish_round(clock, slug, players, banker))
        casino.operator.post(f"/operator/tables/{slug}/seeds/rotate", {"reason": "to check"})

    paths = [f"/operator/hands/{hand['id']}/proof" for hand in hands]
    run = released_verify("\n".join(casino.operator.send("GET", path).text for path in paths))
    assert run.returncode == 0 and len(hands) >= 6, run.stdout + run.stderr
    # Today's verifier would take this one.
    assert released_verify(json.dumps(casino.operator.get(f"{paths[0]}?version=2"))).returncode == 1
