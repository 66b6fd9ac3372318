"""Lists by cursor. A cursor is the key of the last item that was served."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from typing_extensions import TypedDict

from casino.api.inputs import Id, PageSize, Query, QueryNumber
from casino.api.routes import Call

T = TypeVar("T")


class Page(TypedDict, Generic[T]):
    """`next` is the address of the following page, or null on the last."""

    results: list[T]
    next: str | None


class CursorQuery(Query):
    cursor: Id | None = None
    limit: PageSize = 50


class AfterQuery(Query):
    after: QueryNumber = 0
    limit: PageSize = 200


def next_url(call: Call, keys: Sequence[object], limit: int, parameter: str = "cursor") -> str | None:
    """`keys` are those of up to `limit` + 1 items; the extra one shows that there is more."""
    if len(keys) <= limit:
        return None
    query = call.request.GET.copy()
    query[parameter] = str(keys[limit - 1])
    return call.url(f"{call.request.path}?{query.urlencode()}")
