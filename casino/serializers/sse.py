"""The Server-Sent Events format, and how a view hands an open stream to the server."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic_core import to_json

from casino.serializers.events import serialize_events
from games.models import Event

MEDIA_TYPE = "text/event-stream"
OPENING = b"retry: 1000\n\n"
KEEP_ALIVE = b": keep-alive\n\n"

# A server that can hold streams open puts a list under this WSGI key, and a view adds its `Subscription`.
SUBSCRIPTIONS = "casino.subscriptions"


@dataclass(frozen=True)
class Subscription:
    """A request to follow a table's events after number `after`. The table was then at `version`."""

    slug: str
    after: int
    version: int


def frames(events: Sequence[Event]) -> list[bytes]:
    """Encode events for a stream. They have no `event:` field, which would hide them from `onmessage`."""
    return [b"id: %d\ndata: %s\n\n" % (event["number"], to_json(event)) for event in serialize_events(events)]
