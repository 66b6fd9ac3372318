"""The bulk loader's stand-ins for the database: rows wait in memory, in the order that play would write them."""

import secrets
from collections import defaultdict

from django.core.management.color import no_style
from django.db import connection
from django.db.models import Max
from django.utils import timezone

from casino.core.db.triggers import JOURNALLED
from casino.journal.models import QueuedFact
from fairness import vault
from fairness.models import Commitment, Reveal, SeedPair
from fairness.shuffle import commitment, shuffle
from games.models import Event
from tests.support.database import triggers_lifted
from wallet.models import Entry, HoldChange, Transfer

_SOURCES = {source.table: source for source in JOURNALLED}
_NUMBERED = (Event, HoldChange)


class Rows:
    def __init__(self):
        self.waiting = defaultdict(list)
        self.last_ids = {m: m.objects.aggregate(last=Max("id"))["last"] or 0 for m in _NUMBERED}
        self.queued_at = timezone.now()

    def add(self, model, rows):
        """Each row is an instance of the model, or its fields."""
        source = _SOURCES.get(model._meta.db_table)
        for fields in rows:
            row = model(**fields) if isinstance(fields, dict) else fields
            if model in self.last_ids:
                row.id = self.last_ids[model] = self.last_ids[model] + 1
            if source:
                queued = QueuedFact(kind=source.kind, key=str(row.pk), queued_at=self.queued_at)
                self.waiting[QueuedFact].append(queued)
            self.waiting[model].append(row)

    def add_command(self, stream, books):
        """Take what one command left unsaved."""
        for model, unsaved in (
            (Event, stream.new_events if stream else []),
            (HoldChange, books.new_hold_changes),
            (Transfer, books.new_transfers),
            (Entry, books.new_entries),
        ):
            if unsaved:
                self.add(model, unsaved)
                unsaved.clear()

    def write(self):
        """The triggers would queue the facts table by table, and not in the order of play."""
        with triggers_lifted(), connection.cursor() as cursor:
            for model, rows in self.waiting.items():
                model.objects.bulk_create(rows, batch_size=2000)
            for statement in connection.ops.sequence_reset_sql(no_style(), _NUMBERED):
                cursor.execute(statement)
        self.waiting.clear()

    def analyze(self):
        """What autovacuum would have done in a casino that grew by itself."""
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("VACUUM ANALYZE")


class Seed:
    """One owner's seeds, in the clear."""

    def __init__(self, owner, rows):
        self.pair, self.rows = SeedPair.objects.get(owner=owner), rows
        sealed = (self.pair.sealed_seed, self.pair.sealed_next_seed)
        self.active, self.next = (vault.unseal(each).decode() for each in sealed)
        self.dealt = None, None

    def deck(self, client_seed, nonce):
        if self.dealt[0] != (key := (self.active, client_seed, nonce)):
            self.dealt = key, shuffle(*key)
        return self.dealt[1]

    def rotate(self, reason, now):
        pair = self.pair
        common = {"owner": pair.owner, "at": now}
        revealed = {"server_seed": self.active, "hands": pair.nonce, "reason": reason}
        self.rows.add(Reveal, [{"server_seed_hash": pair.server_seed_hash, **common, **revealed}])
        self.active, self.next = self.next, secrets.token_hex(32)
        pair.server_seed_hash, pair.next_server_seed_hash = commitment(self.active), commitment(self.next)
        pair.number, pair.nonce, pair.active_since = pair.number + 1, 0, now
        committed = {"server_seed_hash": pair.next_server_seed_hash, "number": pair.number + 1}
        self.rows.add(Commitment, [committed | common])

    def save(self):
        self.pair.sealed_seed, self.pair.sealed_next_seed = (
            vault.seal(s.encode()) for s in (self.active, self.next)
        )
        self.pair.save()
