from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from casino.accounts.users import match_player
from casino.api.inputs import Line, PageSize, PlayerFilter, Query, QueryNumber
from casino.api.paging import Page, next_url
from casino.api.routes import Call, route
from casino.core.periods import parse_period
from casino.operations.access_log import actors_named
from casino.operations.models import AccessRecord

AccessAction = Literal[
    "viewed", "downloaded", "logged_in", "login_failed", "logged_out", "key_rotated", "resealed"
]


class AccessQuery(Query):
    actor: Annotated[Line, Field(description="The name or id of a member of staff or a key.")] | None = None
    player: PlayerFilter | None = None
    action: AccessAction | None = None
    since: Line | None = None
    until: Line | None = None
    cursor: QueryNumber | None = None
    limit: PageSize = 50


class AccessEntry(TypedDict):
    """A login, a look or a change of key. `origin` is an IP address, or the user and host of a command."""

    id: str
    at: datetime
    actor: str
    role: str
    action: str
    player: str | None
    detail: str
    origin: str


@route("GET", "/operator/access-log", "export")
def list_access_log(call: Call, query: AccessQuery) -> Page[AccessEntry]:
    """Who logged in, looked at players' data, downloaded a file or changed a key, newest first."""
    period = parse_period(query.since, query.until)
    filters = {
        "actor__in": query.actor and actors_named(query.actor),
        "player__in": query.player and list(filter(None, [match_player(query.player)])),
        "action": query.action,
        "at__gte": period.since,
        "at__lt": period.until,
        "id__lt": query.cursor,
    }
    rows = AccessRecord.objects.filter(
        **{name: value for name, value in filters.items() if value is not None}
    )
    found = list(rows.order_by("-id")[: query.limit + 1])
    following = next_url(call, [row.id for row in found], query.limit)
    return Page(results=[_serialize(row) for row in found[: query.limit]], next=following)


def _serialize(row: AccessRecord) -> AccessEntry:
    return AccessEntry(
        id=str(row.id),
        at=row.at,
        actor=row.actor,
        role=row.role,
        action=row.action,
        player=row.player or None,
        detail=row.detail,
        origin=row.origin,
    )
