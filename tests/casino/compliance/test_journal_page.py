"""docs/journal.md against the code, and the record shapes against real records."""

import ast
import re
from dataclasses import fields
from pathlib import Path
from typing import get_args

from casino.accounts.models import PlayerActivity
from casino.journal import records
from games.engine import codec, hand_state, settlement, stakes
from tests.casino.compliance.exporting import play_every_game
from wallet.models import HoldChange, ProtectionChange, Transfer

ROOT = Path(__file__).parents[3]
PAGE = (ROOT / "docs" / "journal.md").read_text()
COMMON = ["position", "at", "kind", "type", "id", "previous", "hash"]
SHAPES = {get_args(shape.model_fields["kind"].annotation)[0]: shape for shape in get_args(records.Record)}


def table(heading):
    """The names in each row's second cell, by its first."""
    section = PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    rows = [line.split("|")[1:3] for line in section.splitlines() if line.startswith("|")][2:]
    return {name.strip(" `"): re.findall(r"`(\w+)`", cell) for name, cell in rows}


def names(dataclass):
    return [field.name for field in fields(dataclass)]


def test_every_event_and_part_is_listed_with_its_fields():
    assert table("Hand events") | table("Table events") == {
        name: names(event) for name, event in codec.EVENT_CLASSES.items()
    }
    assert table("Parts") == {
        "deck source": names(hand_state.DeckSource),
        "stake": names(stakes.Stake),
        "bank": names(settlement.Bank),
        "rake step": names(settlement.RakeStep),
        "settled seat": names(hand_state.SettledSeat),
        "result": names(settlement.Result),
        "bet result": names(settlement.BetResult),
        "bank result": names(settlement.BankResult),
        "entry": list(records.TransferEntry.model_fields),
    }


def test_every_kind_and_type_is_listed():
    assert table("Kinds of record") == {
        kind: [
            name for name, field in shape.model_fields.items() if name not in COMMON and field.is_required()
        ]
        for kind, shape in SHAPES.items()
    }
    listed = table("Types of the other kinds")
    models = {
        "transfer": Transfer,
        "hold": HoldChange,
        "protection": ProtectionChange,
        "activity": PlayerActivity,
    }
    for kind, model in models.items():
        assert listed[kind] == model.Kind.values


def test_every_staff_action_that_the_code_names_is_listed():
    recorded = {
        node.args[0].value
        for path in (ROOT / "casino" / "operations").glob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "record"
        if isinstance(node.args[0], ast.Constant)
    }
    assert "hand_voided" in recorded
    assert recorded <= {name for types in table("Staff actions").values() for name in types}


def test_real_records_have_the_listed_fields_in_order(casino, clock):
    play_every_game(casino, clock)
    kinds, types = table("Kinds of record"), table("Types of the other kinds")
    journal = casino.operator.all("/operator/journal?limit=1000")
    assert {record["kind"] for record in journal} == set(kinds) - {"lost", "wallet_call"}
    for record in journal:
        assert list(record) == [*COMMON[:5], *kinds[record["kind"]], *COMMON[5:]]
        if record["kind"] == "staff_action":
            assert record["type"] in table("Staff actions")[record["subject"].partition(":")[0]]
        elif record["kind"] != "event":
            assert record["type"] in types[record["kind"]]
