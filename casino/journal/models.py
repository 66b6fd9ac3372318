from functools import cached_property, reduce
from operator import or_

from django.db import models
from django.db.models import Q

from casino.core import packing
from casino.journal import chain

# The kinds of record that are looked up by their fact. Events and holds, which are most of the journal, never are.
_FOUND_BY_KEY = ("commitment", "protection", "reveal", "ruleset", "staff_action", "transfer")


class QueuedFact(models.Model):
    """A fact that has no position yet. A trigger adds the row, and the sequencer removes it."""

    kind = models.CharField(max_length=16)
    key = models.CharField(max_length=64)
    transaction = models.BigIntegerField(null=True, help_text="Null on SQLite, where writers take turns.")
    queued_at = models.DateTimeField()

    class Meta:
        app_label = "compliance"


def pack_line(line: bytes) -> bytes:
    """Compress a line without its hash, which follows from the rest, and which the next line repeats."""
    return packing.pack(chain.without_hash(line))


def _line_of(plain: str, packed: object) -> bytes:
    # SQLite lets a damaged column hold a value of any type.
    if plain or not isinstance(packed, bytes):
        return plain.encode()
    covered = packing.unpack(packed)
    # A damaged value still gives one line of text, so that its readers go on, and the audit reports it.
    return packed.hex().encode() if covered == packed else chain.with_hash(covered)


class JournalQuerySet(models.QuerySet["JournalRecord"]):
    def lines(self) -> dict[int, bytes]:
        """Return the records' lines by position, without reading their other columns."""
        rows = self.values_list("position", "plain_line", "packed_line")
        return {position: _line_of(plain, packed) for position, plain, packed in rows}

    def hash_at(self, position: int) -> str | None:
        line = self.filter(position=position).lines().get(position)
        return None if line is None else chain.stated_hash(line)


class JournalRecord(models.Model):
    """`line` is the record as it is exported. The other columns repeat parts of it, for filters and totals.

    Release 1 stored it in `plain_line`. It is now stored in `packed_line`, which no query can search.
    """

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
    plain_line = models.TextField(db_column="line", default="")
    packed_line = models.BinaryField(null=True)

    objects = JournalQuerySet.as_manager()

    class Meta:
        app_label = "compliance"
        indexes = [
            models.Index(
                name="journal_by_key",
                fields=["kind", "key"],
                condition=reduce(or_, (Q(kind=kind) for kind in _FOUND_BY_KEY)),
            ),
            models.Index(name="journal_by_time", fields=["at"]),
            models.Index(name="journal_by_hand", fields=["hand"], condition=Q(hand__isnull=False)),
            models.Index(
                name="journal_by_player", fields=["player", "position"], condition=Q(player__isnull=False)
            ),
            models.Index(
                name="journal_by_table", fields=["table", "position"], condition=Q(table__isnull=False)
            ),
        ]

    @cached_property
    def line(self) -> bytes:
        return _line_of(self.plain_line, self.packed_line)

    @property
    def hash(self) -> str:
        return chain.stated_hash(self.line)
