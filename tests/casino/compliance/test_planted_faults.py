"""Each fault is planted in the database's facts for `audit`, and in a correctly signed export for `verify`."""

import json
from collections import defaultdict

from django.db import connection
from django.utils import timezone

from casino.accounts.models import PlayerActivity, StaffAction
from casino.compliance import audit
from casino.journal.models import JournalRecord, QueuedFact
from fairness import keys
from fairness.models import Commitment, Reveal
from games.models import Event, PublishedRuleSet
from tests.casino.compliance.exporting import export, forge, play_every_game, read_lines, run
from tests.casino.compliance.forgeries import FORGERIES
from tests.support.database import triggers_lifted
from wallet.models import Entry, HoldChange, ProtectionChange, Transfer

# For each kind of record: its model, and the columns that have another name than their field.
MODELS = {
    "activity": (PlayerActivity, {"type": "kind"}),
    "commitment": (Commitment, {}),
    "event": (Event, {}),
    "hold": (HoldChange, {"type": "kind", "player": "account"}),
    "protection": (ProtectionChange, {"type": "kind", "player": "account"}),
    "reveal": (Reveal, {}),
    "ruleset": (PublishedRuleSet, {"data": "document"}),
    "staff_action": (StaffAction, {"type": "action"}),
    "transfer": (Transfer, {"type": "kind"}),
}


def store_as_facts(records):
    """Replace the facts, and queue them all, so that the journal's hashes cannot be what gives a fault away."""
    rows = defaultdict(list)
    for record in {(r["kind"], r["id"]): r for r in records if r["kind"] != "lost"}.values():
        model, renamed = MODELS[record["kind"]]
        values = {renamed.get(name, name): value for name, value in record.items() if name != "kind"}
        if text := {Event: "data", PublishedRuleSet: "document"}.get(model):
            values[text] = json.dumps(values[text], separators=(",", ":"), ensure_ascii=False)
        values.setdefault("brand", "")
        columns = [field.name for field in model._meta.fields if not field.primary_key]
        rows[model].append(model(pk=record["id"], **{name: values[name] for name in columns}))
        rows[Entry] += [
            Entry(transfer_id=record["id"], at=record["at"], **e) for e in record.get("entries", ())
        ]
    rows[JournalRecord] = []
    rows[QueuedFact] = [
        QueuedFact(kind=r["type" if r["kind"] == "lost" else "kind"], key=r["id"], queued_at=timezone.now())
        for r in records
    ]
    with triggers_lifted(), connection.cursor() as cursor:
        for model, objects in rows.items():
            cursor.execute(f"DELETE FROM {model._meta.db_table}")
            model.objects.bulk_create(objects, ignore_conflicts=True)


def test_each_fault_is_named_from_the_database_and_from_an_export(casino, clock, tmp_path):
    play_every_game(casino, clock)
    honest = read_lines(export(tmp_path))
    store_as_facts([json.loads(line) for line in honest])
    assert audit.run() == []

    missed = {}
    for plant in FORGERIES:
        records = [json.loads(line) for line in honest]
        record, message = plant(records)
        forge(tmp_path, records)
        status, text = run("verify", tmp_path, "--public-key", keys.public_key())
        if not (status == 1 and f"record {record['position']}:" in text and message in text):
            missed["verify", plant.__name__] = text

        store_as_facts(records)
        found = audit.run()
        model, _ = MODELS[record["type" if record["kind"] == "lost" else "kind"]]
        row = f"{model._meta.db_table} {record['id']}"
        if not any(row in mismatch.subject and message in mismatch.detail for mismatch in found):
            missed["audit", plant.__name__] = found[:2]
    assert missed == {}
