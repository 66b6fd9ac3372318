"""No row here holds a body or an answer, since either may name a player. A body is built for each attempt."""

from typing import Literal, get_args

from django.db import models
from django.db.models import Q

from wallet.ids import new_id

EventType = Literal[
    "hand.settled",
    "hand.voided",
    "win.large",
    "balance.changed",
    "player.excluded",
    "player.suspended",
    "player.reinstated",
    "player.limit_changed",
    "player.limit_reached",
    "export.ready",
    "alert.raised",
]
EVENT_TYPES: tuple[EventType, ...] = get_args(EventType)
TEST_TYPE = "webhook.test"


class EndpointQuerySet(models.QuerySet["Endpoint"]):
    def existing(self) -> "EndpointQuerySet":
        return self.exclude(status=Endpoint.Status.DELETED)


class Endpoint(models.Model):
    """An address of the operator's that is sent some types of event."""

    class Status(models.TextChoices):
        ACTIVE = "active"
        PAUSED = "paused"
        # It answered 410.
        DISABLED = "disabled"
        # It is gone for users, and its rows wait to be pruned.
        DELETED = "deleted"

    id = models.CharField(primary_key=True, max_length=32, default=new_id, editable=False)
    url = models.TextField("URL")
    description = models.CharField(max_length=255, default="")
    types = models.JSONField()
    status = models.CharField(max_length=8, choices=Status, default=Status.ACTIVE)
    created_at = models.DateTimeField()
    sealed_secret = models.TextField(null=True)
    sealed_old_secret = models.TextField(null=True)
    old_secret_until = models.DateTimeField(null=True)
    position = models.BigIntegerField(help_text="The last journal record that was read for it.")
    claimed_by = models.CharField(max_length=32, default="", help_text="The run that is sending to it.")
    claimed_until = models.DateTimeField(null=True, help_text="After this, another run takes it over.")
    successes = models.BigIntegerField(default=0)
    failures = models.BigIntegerField(default=0)
    failures_in_a_row = models.BigIntegerField(default=0)

    objects = EndpointQuerySet.as_manager()

    def __str__(self) -> str:
        return self.description or self.url


class Message(models.Model):
    """One event for one endpoint."""

    class Status(models.TextChoices):
        PENDING = "pending"
        DELIVERED = "delivered"
        FAILED = "failed"

    endpoint = models.ForeignKey(Endpoint, models.CASCADE, related_name="messages", db_index=False)
    webhook_id = models.CharField(max_length=40, unique=True)
    type = models.CharField(max_length=32)
    position = models.BigIntegerField(help_text="Its journal record, or else the journal's end at the time.")
    subject = models.CharField(max_length=64, help_text="The id of its player, alert or export, if any.")
    data = models.JSONField(null=True, help_text="Only for an event that is not in the journal.")
    at = models.DateTimeField(help_text="When the event happened.")
    status = models.CharField(max_length=9, choices=Status, default=Status.PENDING)
    queued_at = models.DateTimeField()
    failures = models.SmallIntegerField(default=0, help_text="Failed attempts since it was last queued.")
    due_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(name="messages_by_endpoint", fields=["endpoint", "id"]),
            models.Index(name="messages_due", fields=["endpoint", "due_at"], condition=Q(status="pending")),
            models.Index(name="messages_by_status", fields=["status", "ended_at"]),
        ]


class Attempt(models.Model):
    message = models.ForeignKey(Message, models.CASCADE, related_name="attempts")
    at = models.DateTimeField()
    milliseconds = models.IntegerField()
    status = models.SmallIntegerField(null=True, help_text="The HTTP status; null if there was no answer.")
    error = models.CharField(max_length=200, default="")

    class Meta:
        ordering = ["id"]

    @property
    def succeeded(self) -> bool:
        return self.status is not None and 200 <= self.status < 300
