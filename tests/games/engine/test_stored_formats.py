"""What was stored or handed out must stay readable. Add to the files in stored/, and never edit them."""

import json
from pathlib import Path

from games.engine import codec
from games.engine.builtin import BUILT_IN
from games.engine.proof import read_proof, verify_proof
from games.engine.rules import RuleSet
from tests.games.engine.hands import narrowed


def stored(name):
    return (Path(__file__).parent / "stored" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()


def test_the_built_in_rule_sets_never_change():
    """Stored hands name these by slug. To change a game, add a new rule set."""
    pinned = {json.loads(line)["slug"]: line for line in stored("rulesets")}
    assert pinned == {slug: codec.to_json(rules) for slug, rules in BUILT_IN.items()}
    assert {slug: codec.from_json(RuleSet, line) for slug, line in pinned.items()} == BUILT_IN


def test_proofs_of_version_1_still_verify():
    assert [verify_proof(read_proof(line)).valid for line in stored("proofs")] == [True] * 3


def test_every_type_of_event_is_still_read_without_loss():
    records = [json.loads(line) for line in stored("events") + stored("beacon_events")]
    assert {record["type"] for record in records} == set(codec.EVENT_CLASSES)
    for record in records:
        event = codec.decode_event(record["type"], record["version"], json.dumps(record["data"]))
        assert narrowed(codec.to_plain(event), record["data"]) == record["data"]
