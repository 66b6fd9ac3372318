from django.db import models
from django.db.models import Q

from casino.journal import chain
from casino.journal.fields import PackedLineField


class QueuedFact(models.Model):
    """A fact that has no position yet. A trigger adds the row, and the sequencer removes it."""

    kind = models.CharField(max_length=16)
    key = models.CharField(max_length=64)
    transaction = models.BigIntegerField(null=True, help_text="Null on SQLite, where writers take turns.")
    queued_at = models.DateTimeField()

    class Meta:
        app_label = "compliance"


class JournalRecord(models.Model):
    """`line` is the record as it is exported. The other columns repeat parts of it, for filters and totals."""

    position = models.BigIntegerField(primary_key=True)
    at = models.DateTimeField()
    kind = models.CharField(max_length=16)
    type = models.CharField(max_length=40)
    key = models.CharField(max_length=64, help_text="The fact's primary key.")
    hand = models.CharField(max_length=100, null=True)
    player = models.CharField(max_length=100, null=True)
    table = models.CharField(max_length=100, null=True)
    currency = models.CharField(max_length=8, null=True)
    credited = models.BigIntegerField(null=True, help_text="Cents that a transfer gave to players.")
    debited = models.BigIntegerField(null=True, help_text="Cents that a transfer took from players.")
    line = PackedLineField()

    class Meta:
        app_label = "compliance"
        indexes = [
            models.Index(name="journal_by_fact", fields=["kind", "key"]),
            models.Index(name="journal_by_time", fields=["at"]),
            models.Index(name="journal_by_hand", fields=["hand"], condition=Q(hand__isnull=False)),
            models.Index(
                name="journal_by_player", fields=["player", "position"], condition=Q(player__isnull=False)
            ),
            models.Index(
                name="journal_by_table", fields=["table", "position"], condition=Q(table__isnull=False)
            ),
        ]

    @property
    def hash(self) -> str:
        return chain.stated_hash(self.line.encode())
