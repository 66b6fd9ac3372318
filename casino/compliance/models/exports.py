from django.db import models

from games import timekeeping
from wallet.ids import new_id


class Export(models.Model):
    """An export that was asked for through the API, the admin or the schedule, and that a periodic job makes."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        EXPIRED = "expired"

    class Format(models.TextChoices):
        JSONL = "jsonl", "JSON Lines"
        CSV = "csv", "CSV"

    id = models.CharField(primary_key=True, max_length=32, default=new_id, editable=False)
    status = models.CharField(max_length=8, choices=Status, default=Status.QUEUED)
    format = models.CharField(max_length=8, choices=Format)
    since = models.DateTimeField(null=True)
    until = models.DateTimeField(null=True)
    player = models.CharField(max_length=32, null=True)
    table = models.CharField(max_length=64, null=True)
    brand = models.CharField(max_length=64, null=True)
    time_zone = models.CharField(max_length=64, null=True, help_text="In which its days were meant.")
    number = models.IntegerField(
        null=True,
        unique=True,
        help_text="A scheduled export's place in the series. Its positions choose its records, not its period.",
    )
    after = models.BigIntegerField(
        null=True, help_text="The last position of the scheduled export before it."
    )
    through = models.BigIntegerField(
        null=True, help_text="The last position to read; null until it is known."
    )
    asked_by = models.CharField(max_length=48)
    asked_at = models.DateTimeField(default=timekeeping.now)
    attempt = models.SmallIntegerField(default=0)
    claimed_until = models.DateTimeField(null=True, help_text="After this, another worker takes it over.")
    finished_at = models.DateTimeField(null=True)
    size = models.BigIntegerField(null=True, help_text="Bytes in the zip file.")
    file = models.CharField(
        max_length=255,
        null=True,
        help_text="The zip file's name in the store; null if it is in the database.",
    )
    manifest = models.JSONField(null=True)
    error = models.TextField(default="")

    class Meta:
        indexes = [models.Index(name="exports_by_status", fields=["status", "id"])]


class ExportPart(models.Model):
    """A piece of an export's zip file. It is kept here unless a store is set, since processes may share no disk."""

    export = models.ForeignKey(Export, models.CASCADE, related_name="parts", db_index=False)
    number = models.IntegerField()
    content = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(name="export_part_is_stored_once", fields=["export", "number"])
        ]
