"""Sums over the hands that ended on one UTC day, derived from events."""

from django.db import models


class TotalsProgress(models.Model):
    """One row: the totals have every hand that ended at or before this journal position."""

    id = models.SmallIntegerField(primary_key=True, default=1)
    position = models.BigIntegerField(default=0)


class DailyTotal(models.Model):
    pk = models.CompositePrimaryKey("day", "table", "ruleset", "currency")
    day = models.DateField()
    table = models.CharField(max_length=64)
    ruleset = models.CharField(max_length=64)
    currency = models.CharField(max_length=8)
    hands = models.BigIntegerField(help_text="Settled ones.")
    wagered = models.BigIntegerField(help_text="On the spots of settled hands, without banks.")
    returned = models.BigIntegerField()
    rake = models.BigIntegerField()
    revenue = models.BigIntegerField(help_text="What the house won: the rake, where a player banks.")
    voids = models.BigIntegerField()
    voided = models.BigIntegerField(help_text="Stakes that voids gave back.")
    open_hands = models.BigIntegerField(help_text="Open when this day ended, and over since.")
    open_stakes = models.BigIntegerField()


class DailyReturn(models.Model):
    """What one bet paid. A hand's `base` is its Antes, or for a side bet the stakes on it, over all spots."""

    pk = models.CompositePrimaryKey("day", "table", "ruleset", "currency", "bet")
    day = models.DateField()
    table = models.CharField(max_length=64)
    ruleset = models.CharField(max_length=64)
    currency = models.CharField(max_length=8)
    bet = models.CharField(max_length=32, help_text="main, blind_spot or the name of a side bet")
    hands = models.BigIntegerField()
    wagered = models.BigIntegerField()
    returned = models.BigIntegerField()
    cut = models.BigIntegerField(
        help_text="How much more would have been returned with no cap or short bank."
    )
    base = models.BigIntegerField()
    base_squares = models.TextField(help_text="In digits, since it outgrows 64 bits.")
    largest_base = models.BigIntegerField()
