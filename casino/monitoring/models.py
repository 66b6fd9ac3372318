from collections import Counter

from django.db import models, transaction

from games import timekeeping


class JobStatus(models.Model):
    """How a periodic job has gone, in whichever process it ran."""

    name = models.CharField(primary_key=True, max_length=64)
    succeeded_at = models.DateTimeField(null=True)
    failures = models.BigIntegerField(default=0)
    lateness = models.JSONField(default=dict, help_text="The tally of the clocks that it applied.")

    @classmethod
    @transaction.atomic
    def record(cls, name: str, outcomes: list[bool], lateness: Counter[str]) -> None:
        """Add some runs, each True if it succeeded."""
        # The usual case, in one statement, since this runs a dozen times a second.
        if (
            all(outcomes)
            and not lateness
            and cls.objects.filter(name=name).update(succeeded_at=timekeeping.roughly_now())
        ):
            return
        status, _ = cls.objects.select_for_update().get_or_create(name=name)
        if any(outcomes):
            status.succeeded_at = timekeeping.now()
        status.failures += outcomes.count(False)
        status.lateness = lateness + Counter(status.lateness)
        status.save()


class WriteProbe(models.Model):
    """A row that the health check writes and deletes, to learn whether the database takes writes."""

    padding = models.BinaryField()
