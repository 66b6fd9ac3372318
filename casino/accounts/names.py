"""Usernames by player id. They never change, so each process caches them."""

from collections.abc import Iterable

from casino.accounts.models import User

_MAX_KEPT = 20_000
_kept: dict[str, str] = {}


def usernames(ids: Iterable[str]) -> dict[str, str]:
    found = {player: _kept.get(player, "") for player in ids}
    if unknown := [player for player, name in found.items() if not name]:
        read = dict(User.objects.filter(id__in=unknown).values_list("id", "username"))
        if len(_kept) > _MAX_KEPT:
            _kept.clear()
        _kept.update(read)
        found.update(read)
    return found
