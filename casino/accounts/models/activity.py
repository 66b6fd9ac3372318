"""Facts about who did what outside the games. They hold ids, never personal details."""

from django.db import models

from casino.core.periods import rfc3339
from games import timekeeping
from wallet.errors import LimitReached, Restricted


class StaffAction(models.Model):
    at = models.DateTimeField(default=timekeeping.now)
    actor = models.CharField(max_length=48, help_text="staff:ID, key:ID or console")
    role = models.CharField(max_length=16)
    action = models.CharField(max_length=40)
    subject = models.CharField(max_length=100, help_text="KIND:ID, such as player:ID or table:SLUG")
    reason = models.TextField(default="")
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)

    class Meta:
        app_label = "compliance"
        indexes = [models.Index(name="staff_actions_by_subject", fields=["subject", "id"])]


class PlayerActivity(models.Model):
    class Kind(models.TextChoices):
        REGISTERED = "registered"
        LOGGED_IN = "logged_in"
        LOGGED_OUT = "logged_out"
        PASSWORD_CHANGED = "password_changed"
        BET_REFUSED = "bet_refused"
        DEPOSIT_REFUSED = "deposit_refused"

    at = models.DateTimeField(default=timekeeping.now)
    player = models.CharField(max_length=32)
    kind = models.CharField(max_length=24, choices=Kind)
    data = models.JSONField(default=dict)

    class Meta:
        app_label = "compliance"
        verbose_name_plural = "player activity"
        indexes = [models.Index(name="activity_by_player", fields=["player", "id"])]

    @classmethod
    def record(cls, player: str, kind: Kind, **data: object) -> None:
        cls.objects.create(player=player, kind=kind, data=data, at=timekeeping.now())

    @classmethod
    def record_refusal(cls, player: str, kind: Kind, refusal: Restricted, **asked: object) -> None:
        """Record a refused bet or deposit. Call it after the rollback, or the record is rolled back too."""
        if isinstance(refusal, LimitReached):
            asked["limit"] = {
                "kind": refusal.kind,
                "period": refusal.period,
                "amount": refusal.limit,
                "available": refusal.available,
                "resets_at": refusal.resets_at and rfc3339(refusal.resets_at),
            }
        cls.record(player, kind, code=refusal.code, **asked)
