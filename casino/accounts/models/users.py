import re
import unicodedata
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from typing_extensions import TypedDict

from casino.accounts.models.brands import DEFAULT_BRAND, Brand
from games import timekeeping
from wallet.ids import new_id

ERASED_NAME = "Erased player"

# Joiners, direction marks and variation selectors.
_INVISIBLE = re.compile(
    r"[\u034f\u061c\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff"
    r"\U000e0100-\U000e01ef]"
)


class Role(models.TextChoices):
    PLAYER = "player"
    OPERATOR = "operator"
    SUPPORT = "support"
    COMPLIANCE = "compliance"


def name_key(username: str) -> str:
    """Return what identifies a name, whatever its case, Unicode form, invisible marks and surrounding space."""
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", username)).casefold().strip()


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username_key=name_key(username or ""))

    def create_superuser(self, username: str, password: str | None = None) -> "User":
        """Add an operator for `createsuperuser`, and record it as a staff action."""
        from casino.accounts import actors, users

        return users.add_staff(users.new_user(username, password, role=Role.OPERATOR), by=actors.CONSOLE)


class User(AbstractBaseUser):
    """A player or a member of staff. The other apps know a player by `id` alone."""

    id = models.CharField(primary_key=True, max_length=32, default=new_id, editable=False)
    username = models.CharField(max_length=64, unique=True)
    username_key = models.TextField(unique=True, editable=False)
    role = models.CharField(max_length=16, choices=Role, default=Role.PLAYER)
    date_of_birth = models.DateField(null=True)
    brand = models.ForeignKey(
        Brand, models.PROTECT, default=DEFAULT_BRAND, db_default=DEFAULT_BRAND, related_name="players"
    )
    external_id = models.CharField(max_length=255, null=True)
    display_name = models.CharField(
        max_length=64, null=True, help_text="What other players see in place of the username."
    )
    is_active = models.BooleanField(default=True, help_text="For staff. A player is suspended in the wallet.")
    created_at = models.DateTimeField()
    is_guest = models.BooleanField(default=False, db_default=False)
    reality_check_minutes = models.PositiveSmallIntegerField(null=True)
    failed_logins = models.IntegerField(default=0)
    locked_until = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)
    erased_at = models.DateTimeField(null=True)

    objects = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        constraints = [
            models.UniqueConstraint(name="external_id_is_used_once", fields=["external_id", "brand"])
        ]

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.username_key = name_key(self.username)
        # Not the field's default, since Django's checks make a User without a database.
        self.created_at = self.created_at or timekeeping.now()
        super().save(*args, **kwargs)

    @property
    def is_staff(self) -> bool:
        return self.role != Role.PLAYER

    @staticmethod
    def erased_details(player: str) -> dict[str, Any]:
        """Return what a player's details become. Nobody can register a name with `#`, so this one is free."""
        names = {"username": f"erased#{player}", "display_name": ERASED_NAME}
        return {**names, "external_id": None, "date_of_birth": None}


class LaunchDetails(TypedDict):
    """What the operator's launch said. Its links replace the brand's."""

    session_id: str
    table: str | None
    locale: str | None
    lobby_url: str | None
    cashier_url: str | None


class Token(models.Model):
    """A player's bearer token, or the single-use code of a launch URL. Only its SHA-256 is kept."""

    class Kind(models.TextChoices):
        BEARER = "bearer"
        LAUNCH = "launch"
        RESET = "reset"

    digest = models.CharField(primary_key=True, max_length=64)
    player = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    kind = models.CharField(max_length=8, choices=Kind)
    created_at = models.DateTimeField()
    expires_at = models.DateTimeField(db_index=True)
    launch = models.JSONField(
        null=True, help_text="What the operator's launch said, such as its session and table."
    )


class ApiKey(models.Model):
    """An API key, stored as its SHA-256. A revoked key stays, since staff actions name it."""

    ROLES = (Role.OPERATOR, Role.COMPLIANCE)

    id = models.CharField(primary_key=True, max_length=32, default=new_id, editable=False)
    name = models.CharField(max_length=80)
    role = models.CharField(max_length=16, choices=[(role.value, role.label) for role in ROLES])
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timekeeping.now)
    revoked_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = "API key"

    def __str__(self) -> str:
        return self.name


class Authenticator(models.Model):
    """A member of staff's TOTP app. Its secret is encrypted like a server seed."""

    id = models.CharField(primary_key=True, max_length=32, default=new_id, editable=False)
    user = models.OneToOneField(User, models.CASCADE, related_name="+")
    sealed_secret = models.TextField()
    last_step = models.BigIntegerField(help_text="The time step of the last code, so that each works once.")
    created_at = models.DateTimeField(default=timekeeping.now)

    class Meta:
        app_label = "backoffice"
