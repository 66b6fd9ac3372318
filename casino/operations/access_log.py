"""Who looked: the record of staff's logins, views and downloads, and of changes of key. It holds no player's name."""

import os
import pwd
import socket
from collections.abc import Iterable
from urllib.parse import urlencode

from django.db.models import Q
from django.http import HttpRequest, HttpResponseBase
from rest_framework.throttling import BaseThrottle

from casino.accounts.actors import CONSOLE, Actor
from casino.accounts.models import ApiKey, Role, User, name_key
from casino.operations.models import AccessRecord
from games import timekeeping

Action = AccessRecord.Action

# Whoever typed a name that is no member of staff's. What they typed is not kept, since it may be a password.
UNKNOWN = Actor("unknown", "")

# Any other parameter of a query may hold a name.
_KEPT_PARAMETERS = ("report", "format", "since", "until")


def record_login(request: HttpRequest, username: str, *, failure: str = "") -> None:
    user = User.objects.exclude(role=Role.PLAYER).filter(username_key=_searchable(username)).first()
    action = Action.LOGIN_FAILED if failure else Action.LOGGED_IN
    _record(Actor.of(user) if user else UNKNOWN, action, failure, _address_of(request))


def record_logout(request: HttpRequest, actor: Actor) -> None:
    _record(actor, Action.LOGGED_OUT, "", _address_of(request))


def record_look(
    request: HttpRequest, actor: Actor, players: Iterable[str] = (), *, is_download: bool = False
) -> None:
    """Record a view or a download, once for each of these ids that is a player's, or else once with no player."""
    query = urlencode({name: request.GET[name] for name in _KEPT_PARAMETERS if request.GET.get(name)})
    known = User.objects.filter(id__in=set(players), role=Role.PLAYER).values_list("id", flat=True)
    action = Action.DOWNLOADED if is_download else Action.VIEWED
    _record(actor, action, f"{request.path}?{query}".removesuffix("?"), _address_of(request), known)


def record_key_change(action: Action, detail: str) -> None:
    """Record what a process did to the casino's keys, with the system's user and host that ran it."""
    try:
        user = pwd.getpwuid(os.getuid()).pw_name
    except KeyError:
        # A container may run under an id that has no name.
        user = str(os.getuid())
    _record(CONSOLE, action, detail, f"{user}@{socket.gethostname()}")
    CONSOLE.record(action.value, "casino:keys", reason=detail)


def is_file(response: object) -> bool:
    return isinstance(response, HttpResponseBase) and "attachment" in response.get("Content-Disposition", "")


def actors_named(name: str) -> list[str]:
    """Return the `actor` of each member of staff or API key with this name or id."""
    name = name.strip()
    if name in (CONSOLE.id, UNKNOWN.id):
        return [name]
    has_id = Q(id=name.rpartition(":")[2])
    staff = User.objects.exclude(role=Role.PLAYER).filter(has_id | Q(username_key=name_key(name)))
    keys = ApiKey.objects.filter(has_id | Q(name__iexact=name))
    return [Actor.of(each).id for each in staff] + [Actor.of(each).id for each in keys]


def _searchable(username: str) -> str:
    """PostgreSQL refuses a NUL, and no name has one."""
    return "" if "\x00" in username else name_key(username)


def _address_of(request: HttpRequest) -> str:
    """The address that rate limits go by, which allows for CASINO_TRUSTED_PROXIES."""
    return BaseThrottle().get_ident(request) or ""  # type: ignore[arg-type]


def _record(actor: Actor, action: Action, detail: str, origin: str, players: Iterable[str] = ()) -> None:
    now = timekeeping.now()
    shared = {
        "at": now,
        "actor": actor.id,
        "role": actor.role,
        "action": action,
        "detail": detail[:500],
        "origin": origin[:100],
        "minute": now.replace(second=0, microsecond=0) if action == Action.VIEWED else None,
    }
    rows = [AccessRecord(player=player, **shared) for player in sorted(players) or [""]]
    AccessRecord.objects.bulk_create(rows, ignore_conflicts=True)
