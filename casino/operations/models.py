from django.db import models


class KeyInUse(models.Model):
    """An encryption key under which secrets may be stored. `casino reseal` leaves only the first."""

    fingerprint = models.CharField(primary_key=True, max_length=64)
