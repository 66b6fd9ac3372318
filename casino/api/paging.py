"""Lists by cursor. A cursor is the key of the last item that was served."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from typing_extensions import TypedDict

from casino.api.inputs import Id, PageSize, Query, QueryNumber
from casino.api.routes import Call

T = TypeVar("T")


class Page(TypedDict, Generic[T]):
    """One page of a list. `next` is the address of the following page, or null on the last."""

    results: list[T]
    next: str | None


class CursorQuery(Query):
    cursor: Id | None = None
    limit: PageSize = 50


class AfterQuery(Query):
    after: QueryNumber = 0
    limit: PageSize = 200


def next_url(
    call: Call, keys: Sequence[object], limit: int, parameter: str = "cursor", **also: str
) -> str | None:
    """Return the address of the next page, with any parameters in `also`.

    `keys` are those of up to `limit` + 1 items; the extra one shows that there is more.
    """
    if len(keys) <= limit:
        return None
    query = call.request.GET.copy()
    for name, value in {parameter: str(keys[limit - 1]), **also}.items():
        query[name] = value
    return call.url(f"{call.request.path_info}?{query.urlencode()}")
