"""Sums over the hands that ended on one UTC day, or in one quarter of an hour, derived from events."""

from django.db import models


class TotalsProgress(models.Model):
    """One row: the totals have every hand that ended at or before this journal position."""

    id = models.SmallIntegerField(primary_key=True, default=1)
    position = models.BigIntegerField(default=0)
    quarters_after = models.BigIntegerField(
        default=0,
        db_default=0,
        help_text="The quarters lack the hands that ended at or before this position.",
    )


class _Sums(models.Model):
    day = models.DateField()
    table = models.CharField(max_length=64)
    ruleset = models.CharField(max_length=64)
    currency = models.CharField(max_length=8)

    class Meta:
        abstract = True


class _Play(_Sums):
    hands = models.BigIntegerField(help_text="Settled ones.")
    wagered = models.BigIntegerField(help_text="On the spots of settled hands, without banks.")
    returned = models.BigIntegerField()
    rake = models.BigIntegerField()
    revenue = models.BigIntegerField(help_text="What the house won: the rake, where a player banks.")
    voids = models.BigIntegerField()
    voided = models.BigIntegerField(help_text="Stakes that voids gave back.")
    open_hands = models.BigIntegerField(help_text="Open when this day ended, and over since.")
    open_stakes = models.BigIntegerField()

    class Meta:
        abstract = True


class _Returns(_Sums):
    """What one bet paid. A hand's `base` is its Antes, or for a side bet the stakes on it, over all spots."""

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

    class Meta:
        abstract = True


class _Quarter(models.Model):
    """A hand that several brands played is in one row with no brand, and again in a share for each brand."""

    quarter = models.SmallIntegerField(help_text="Of an hour, in the UTC day: from 0 to 95.")
    brand = models.CharField(max_length=64)
    is_share = models.BooleanField()

    class Meta:
        abstract = True


class DailyTotal(_Play):
    pk = models.CompositePrimaryKey("day", "table", "ruleset", "currency")


class DailyReturn(_Returns):
    pk = models.CompositePrimaryKey("day", "table", "ruleset", "currency", "bet")


class QuarterTotal(_Play, _Quarter):
    pk = models.CompositePrimaryKey("day", "quarter", "table", "ruleset", "currency", "brand", "is_share")
    open_hands = models.BigIntegerField(help_text="Open when this quarter ended, and over since.")
    from_other_brands = models.BigIntegerField(
        help_text="What a share's players won from other brands' players."
    )


class QuarterReturn(_Returns, _Quarter):
    pk = models.CompositePrimaryKey(
        "day", "quarter", "table", "ruleset", "currency", "brand", "is_share", "bet"
    )
