from django.db import models


class AuditProgress(models.Model):
    """One row: the last journal position that the periodic audit has checked."""

    id = models.SmallIntegerField(primary_key=True, default=1)
    position = models.BigIntegerField(default=0)
    last_account = models.CharField(max_length=64, default="", help_text="Accounts are checked in turn.")
    checked_at = models.DateTimeField(null=True)


class AuditState(models.Model):
    """What the checker knew at that position, such as one account or one open hand. It holds no secret."""

    pk = models.CompositePrimaryKey("name", "key")
    name = models.CharField(max_length=32)
    key = models.TextField()
    value = models.TextField()
