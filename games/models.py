"""`Event` and `PublishedRuleSet` are facts. The rest is derived from them, but for two working rows."""

from django.db import models
from django.db.models import Q

# In cents. Wins from this size up are indexed, for the report that lists them.
LARGE_WIN = 100_000


class Event(models.Model):
    stream = models.CharField(max_length=80)
    number = models.BigIntegerField(help_text="From 1, without gaps in its stream.")
    type = models.CharField(max_length=32)
    version = models.SmallIntegerField()
    hand = models.CharField(max_length=32, null=True)
    at = models.DateTimeField()
    data = models.TextField(help_text="JSON, kept as text so that its bytes never change.")

    class Meta:
        constraints = [models.UniqueConstraint(name="event_number_is_used_once", fields=["stream", "number"])]
        indexes = [models.Index(name="events_by_hand", fields=["hand"], condition=Q(hand__isnull=False))]


class PublishedRuleSet(models.Model):
    slug = models.CharField(primary_key=True, max_length=64)
    document = models.TextField()
    at = models.DateTimeField()


class Solution(models.Model):
    """The exact figures of a published or drafted rule set, keyed by what it pays. Null until solved."""

    digest = models.CharField(primary_key=True, max_length=64)
    document = models.TextField()
    figures = models.JSONField(null=True)
    first_decisions = models.JSONField(null=True)
    asked_at = models.DateTimeField()


class StreamHead(models.Model):
    """The lock on a stream. A solo hand's stream has the hand's id, and a table's is `table:SLUG`."""

    class Kind(models.TextChoices):
        SOLO = "solo"
        TABLE = "table"

    id = models.CharField(primary_key=True, max_length=80)
    kind = models.CharField(max_length=8, choices=Kind)
    version = models.BigIntegerField()
    replay_from = models.BigIntegerField()
    deadline = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(
                name="streams_by_deadline", fields=["kind", "deadline"], condition=Q(deadline__isnull=False)
            )
        ]


class HandSummary(models.Model):
    """`staked` and `returned` are over all spots, without the bank. Ids sort by the time of the deal."""

    id = models.CharField(primary_key=True, max_length=32)
    stream = models.CharField(max_length=80)
    table = models.CharField(max_length=64)
    ruleset = models.CharField(max_length=64)
    currency = models.CharField(max_length=8)
    status = models.CharField(max_length=8)
    dealt_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)
    server_seed_hash = models.CharField(max_length=64)
    nonce = models.BigIntegerField()
    staked = models.BigIntegerField()
    returned = models.BigIntegerField()
    rake = models.BigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(name="nonce_is_used_once", fields=["server_seed_hash", "nonce"])
        ]
        indexes = [
            models.Index(name="hands_by_table", fields=["table", "id"]),
            models.Index(name="hands_by_end", fields=["ended_at"], condition=Q(ended_at__isnull=False)),
            models.Index(name="hands_not_settled", fields=["status", "id"], condition=~Q(status="settled")),
        ]


class Participation(models.Model):
    """One player's part in a hand, over all of their spots, or as its bank."""

    pk = models.CompositePrimaryKey("player", "hand")
    player = models.CharField(max_length=64)
    hand = models.CharField(max_length=32)
    game = models.CharField(max_length=64, db_default="", help_text="The rule set's slug.")
    live = models.BooleanField()
    status = models.CharField(max_length=8)
    result = models.CharField(
        db_default="", max_length=8, help_text="won, lost or even once settled, and otherwise the status."
    )
    dealt_at = models.DateTimeField()
    staked = models.BigIntegerField()
    net = models.BigIntegerField()

    class Meta:
        indexes = [
            models.Index(
                name="parts_not_settled", fields=["player", "status", "hand"], condition=~Q(status="settled")
            ),
            models.Index(name="parts_by_game_and_result", fields=["player", "game", "result", "hand"]),
            models.Index(name="parts_by_hand", fields=["hand"]),
            models.Index(name="large_wins", fields=["net"], condition=Q(net__gte=LARGE_WIN)),
        ]


class TableSummary(models.Model):
    slug = models.CharField(primary_key=True, max_length=64)
    name = models.CharField(max_length=80)
    ruleset = models.CharField(max_length=64)
    mode = models.CharField(max_length=8)
    status = models.CharField(max_length=8)
    config = models.TextField()
    phase = models.CharField(max_length=8)
    seated = models.SmallIntegerField()
    needs_bank = models.BooleanField()


class Seating(models.Model):
    """Its primary key is what gives a player one seat at one table."""

    player = models.CharField(primary_key=True, max_length=64)
    table = models.CharField(max_length=64)
    seat = models.SmallIntegerField()


class Heartbeat(models.Model):
    """One working row: when a web process last reached the database, and when that last became possible again."""

    id = models.SmallIntegerField(primary_key=True, default=1)
    at = models.DateTimeField()
    resumed_at = models.DateTimeField()
    stepped_at = models.DateTimeField(null=True, help_text="When the database's clock last jumped.")
    step_seconds = models.FloatField(null=True)


class HoldUp(models.Model):
    """A working row: when the locks of a stream or a hand were last found to be kept by a stuck process."""

    subject = models.CharField(primary_key=True, max_length=80)
    at = models.DateTimeField()
