"""What is kept after a player's details are erased or corrected. None of it can be read without the encryption key."""

from django.db import models


class KeptRestriction(models.Model):
    """The blocks and limits that wait for whoever next has the identity with this fingerprint."""

    fingerprint = models.CharField(max_length=64, db_index=True)
    excluded_until = models.DateTimeField(null=True)
    suspended = models.BooleanField()
    limits = models.JSONField()
    kept_until = models.DateTimeField(db_index=True)


class FingerprintKey(models.Model):
    """One row: the random key of the fingerprints. Being stored, it outlives every change of the casino's keys."""

    id = models.SmallIntegerField(primary_key=True, default=1)
    sealed_key = models.TextField()


class PendingErasure(models.Model):
    """An erased player's names, for the minutes until they are also gone from the remembered answers."""

    player = models.CharField(primary_key=True, max_length=32)
    sealed_names = models.TextField()
    at = models.DateTimeField()
