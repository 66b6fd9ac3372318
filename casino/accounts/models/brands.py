from django.db import models

DEFAULT_BRAND = "default"


class Brand(models.Model):
    """One of the operator's sites. Each player belongs to one, and all of them share the tables and the staff."""

    slug = models.CharField(primary_key=True, max_length=64)
    name = models.CharField(max_length=80)
    frame_origins = models.JSONField(
        default=list, help_text="The sites that may show the client in an iframe."
    )
    theme = models.JSONField(default=dict)
    lobby_url = models.TextField(null=True)
    cashier_url = models.TextField(null=True)
    help_url = models.TextField(null=True)
    minimum_age = models.SmallIntegerField(default=18)
    time_zone = models.CharField(max_length=64, default="UTC")
    wallet_url = models.TextField(
        null=True, help_text="The operator's own wallet; null for the built-in one."
    )
    sealed_wallet_secret = models.TextField(null=True)

    def __str__(self) -> str:
        return self.name

    @property
    def is_remote(self) -> bool:
        """Whether its players' money is in the operator's own wallet."""
        return self.wallet_url is not None
