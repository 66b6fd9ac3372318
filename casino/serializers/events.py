"""Events as clients get them. A stored event holds no hidden card."""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from typing_extensions import TypedDict

from casino.accounts.names import usernames
from games.models import Event

# A checkpoint repeats the table's whole state for replay. Clients get its number, so that they see no gap.
WITHOUT_DATA = "checkpoint"


class PublicEvent(TypedDict):
    """An event. `number` counts a table's, or a solo hand's, from 1 without gaps; `type` decides the `data`."""

    number: int
    type: str
    hand: str | None
    at: datetime
    data: dict[str, Any]


def serialize_events(
    events: Sequence[Event], viewer: str | None = None, *, for_staff: bool = False
) -> list[PublicEvent]:
    """Serialize events, with usernames for ids. Only the player and staff learn that a bet was `restricted`."""
    results = [
        PublicEvent(
            number=event.number,
            type=event.type,
            hand=event.hand,
            at=event.at,
            data={} if event.type == WITHOUT_DATA else _data_of(event),
        )
        for event in events
    ]
    for event in results:
        # A bank is lost only to a block or a limit, and everyone knows whose it was.
        if (
            event["type"] == "window_cancelled"
            and event["data"].get("reason") == "bank_lost"
            and not for_staff
        ):
            event["data"]["reason"] = "service_down"
    mentions = [mention for event in results for mention in _mentions_of_players(event["data"])]
    names = usernames(mention["player"] for mention in mentions)
    for mention in mentions:
        if mention.get("reason") == "restricted" and mention["player"] != viewer and not for_staff:
            mention["reason"] = "withdrawn"
        mention["player"] = names[mention["player"]]
    return results


def _data_of(event: Event) -> dict[str, Any]:
    """A damaged event has no data, so that it stops no reader of its own table or of another."""
    try:
        data = json.loads(event.data)
    except ValueError:
        return {}
    return data if isinstance(data, dict) else {}


def _mentions_of_players(value: object) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        if isinstance(value.get("player"), str):
            yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _mentions_of_players(item)
