"""The names that players see of each other: a display name, or else the username."""

from collections.abc import Iterable

from django.core.cache import caches
from django.db import transaction

from casino.accounts.models import User

# How long another process may go on showing a name that has changed.
KEPT_SECONDS = 30


def usernames(ids: Iterable[str]) -> dict[str, str]:
    """Return each player's name at the tables, by id. Every hand's answer needs them, so they are cached."""
    cache = caches["local"]
    found = {player: cache.get(_key(player), "") for player in set(ids)}
    if unknown := [player for player, name in found.items() if not name]:
        rows = User.objects.filter(id__in=unknown).values_list("id", "display_name", "username")
        for player, display_name, username in rows:
            found[player] = display_name or username
            cache.set(_key(player), found[player], KEPT_SECONDS)
    return found


def forget(player: str) -> None:
    """Drop a changed name from this process's cache, once the transaction commits."""
    transaction.on_commit(lambda: caches["local"].delete(_key(player)))


def _key(player: str) -> str:
    return f"name:{player}"
