from django.db import models


class KeyInUse(models.Model):
    """An encryption key under which secrets may be stored. `casino reseal` leaves only the first."""

    fingerprint = models.CharField(primary_key=True, max_length=64)


class AccessRecord(models.Model):
    """A login by staff, a look at players' data, a download or a change of key. It is append-only."""

    class Action(models.TextChoices):
        VIEWED = "viewed"
        DOWNLOADED = "downloaded"
        LOGGED_IN = "logged_in", "Logged in"
        LOGIN_FAILED = "login_failed", "Login failed"
        LOGGED_OUT = "logged_out", "Logged out"
        KEY_ROTATED = "key_rotated", "Key rotated"
        RESEALED = "resealed"

    at = models.DateTimeField(db_index=True)
    actor = models.CharField(max_length=48, help_text="staff:ID, key:ID, console or unknown")
    role = models.CharField(max_length=16)
    action = models.CharField(max_length=16, choices=Action)
    player = models.CharField(max_length=32, help_text="Empty unless it was about particular players.")
    detail = models.CharField(max_length=500, help_text="The page or route, or why a login failed.")
    origin = models.CharField(max_length=100, help_text="An IP address, or the user and host of a command.")
    minute = models.DateTimeField(null=True, help_text="Set on a view, which is recorded once a minute.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="view_is_recorded_once_a_minute",
                fields=["minute", "actor", "player", "detail", "origin"],
            )
        ]
        indexes = [
            models.Index(name="access_by_player", fields=["player", "id"]),
            models.Index(name="access_by_actor", fields=["actor", "id"]),
            models.Index(name="access_by_action", fields=["action", "id"]),
        ]


class HarmWatch(models.Model):
    """One row: up to when play has been searched for signs of harm."""

    id = models.SmallIntegerField(primary_key=True, default=1)
    checked_until = models.DateTimeField()
