from typing import Any

from django.db import models
from django.db.models import Q

from casino.core import packing
from fairness import vault
from games.models import LARGE_WIN


class Currency(models.Model):
    """A currency that players and tables can have. Its amounts are integers of its minor unit.

    `scale` multiplied its copies of the default tables. `set_by_environment` says that it is or was CASINO_CURRENCY.
    """

    code = models.CharField(primary_key=True, max_length=8)
    exponent = models.PositiveSmallIntegerField("decimals")
    scale = models.BigIntegerField(default=1)
    large_win = models.BigIntegerField(default=LARGE_WIN)
    set_by_environment = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = "currencies"

    def __str__(self) -> str:
        return self.code


class RememberedAnswer(models.Model):
    """The first answer to a request that had an `Idempotency-Key`. It may hold cards or a token, so it is sealed.

    An answer that can be built again has only its `recipe`, which holds no secret.
    """

    id = models.CharField(primary_key=True, max_length=64, help_text="SHA-256 of the caller and the key.")
    fingerprint = models.CharField(max_length=64)
    sealed_answer = models.TextField(default="")
    recipe = models.TextField(null=True)
    at = models.DateTimeField(db_index=True)

    class Meta:
        app_label = "api"

    @staticmethod
    def seal(answer: bytes) -> str:
        return vault.seal(packing.pack(answer))

    @property
    def answer(self) -> bytes:
        return packing.unpack(vault.unseal(self.sealed_answer))


def alert_kinds() -> list[tuple[str, Any]]:
    """As a function, the choices stay out of the migrations."""
    return Alert.Kind.choices


class Alert(models.Model):
    """Something that staff must look into. It stays open until one of them acknowledges it."""

    class Kind(models.TextChoices):
        AUDIT = "audit"
        DAMAGE = "damage", "Out of order"
        EXPORT = "export"
        HARM = "harm", "Sign of harm"
        RTP = "rtp", "Return to player"
        WALLET = "wallet", "Remote wallet"
        WEBHOOK = "webhook"

    kind = models.CharField(max_length=16, choices=alert_kinds)
    subject = models.CharField(max_length=255, help_text="The row or the bet that it is about.")
    detail = models.TextField()
    raised_at = models.DateTimeField()
    last_seen_at = models.DateTimeField()
    times_seen = models.BigIntegerField(default=1)
    acknowledged_at = models.DateTimeField(null=True)
    acknowledged_by = models.CharField(max_length=48, default="")
    note = models.TextField(default="")

    class Meta:
        app_label = "compliance"
        constraints = [
            models.UniqueConstraint(
                name="one_open_alert_a_subject",
                fields=["kind", "subject"],
                condition=Q(acknowledged_at__isnull=True),
            )
        ]

    def __str__(self) -> str:
        return f"{self.subject}: {self.detail}"
