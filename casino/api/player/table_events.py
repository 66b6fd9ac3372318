import re
from typing import Annotated

from django.http import HttpRequest, HttpResponse
from pydantic import Field

from casino.api.paging import AfterQuery, Page, next_url
from casino.api.routes import Call, route
from casino.core.errors import Invalid
from casino.core.periods import parse_moment, rfc3339
from casino.journal import forks
from casino.serializers import sse
from casino.serializers.events import PublicEvent, serialize_events
from games import queries


class EventsQuery(AfterQuery):
    at: Annotated[str, Field(max_length=40, description="The time of event `after`.")] | None = None


@route("GET", "/tables/{slug}/events", "public", other_media=(sse.MEDIA_TYPE,))
def list_table_events(call: Call, slug: str, query: EventsQuery) -> Page[PublicEvent]:
    """The table's events after a number, in order and without gaps.

    With `Accept: text/event-stream` they come as Server-Sent Events: `id` is the number and `data` the event.
    `Last-Event-ID` wins over `after`. A stream is the same for every reader, and needs no token.
    A `restricted` bet reads as `withdrawn`, except in JSON for that player's token or an API key.
    It answers 409 `history_forked` if the number is past the end, or if event `after` has another `at`.
    """
    version = queries.table(slug).version
    streaming = _wants_stream(call.request)
    after = _last_event_id(call.request, default=query.after) if streaming else query.after
    if query.at or after > version:
        forks.check_table(slug, query.after, parse_moment("at", query.at) if query.at else None, after)
    if streaming:
        # The annotation describes the JSON answer, for the schema.
        return _stream(call.request, sse.Subscription(slug, after, version), query.limit)  # type: ignore[return-value]
    events = queries.table_events(slug, after=query.after, count=query.limit + 1)
    last_at = rfc3339(events[: query.limit][-1].at) if events else ""
    following = next_url(call, [event.number for event in events], query.limit, "after", at=last_at)
    results = serialize_events(events[: query.limit], call.viewer, for_staff=call.caller.actor is not None)
    return Page(results=results, next=following)


def _wants_stream(request: HttpRequest) -> bool:
    if sse.MEDIA_TYPE not in request.headers.get("Accept", "").lower():
        return False
    return request.get_preferred_type([sse.MEDIA_TYPE, "application/json"]) == sse.MEDIA_TYPE


def _stream(request: HttpRequest, subscription: sse.Subscription, limit: int) -> HttpResponse:
    content = [sse.OPENING]
    if sse.SUBSCRIPTIONS in request.META:
        request.META[sse.SUBSCRIPTIONS].append(subscription)
    else:
        # Under plain WSGI an open stream would hold a thread. The answer ends, and the client reconnects.
        content += sse.frames(queries.table_events(subscription.slug, after=subscription.after, count=limit))
    headers = {"X-Accel-Buffering": "no"}
    return HttpResponse(b"".join(content), content_type=sse.MEDIA_TYPE, headers=headers)


def _last_event_id(request: HttpRequest, *, default: int) -> int:
    value = request.headers.get("Last-Event-ID", "").strip()
    if value and not re.fullmatch(r"[0-9]{1,18}", value):
        raise Invalid("Last-Event-ID", "Last-Event-ID must be the number of an event.")
    return int(value) if value else default
