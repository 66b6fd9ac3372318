"""Events and rule sets as JSON. A stored format: add fields with a default, and never change one."""

import re
from functools import cache
from typing import Any, TypeVar, get_args

from pydantic import TypeAdapter

from games.engine.table_state import Event

EVENT_VERSION = 1

EVENT_CLASSES: dict[str, type[Event]] = {
    re.sub(r"(?<!^)(?=[A-Z])", "_", kind.__name__).lower(): kind for kind in get_args(Event)
}
# The types of a hand's first event, which has its terms and its stakes.
HAND_STARTS = ("hand_dealt", "round_dropped")
_TYPE_NAMES = {kind: name for name, kind in EVENT_CLASSES.items()}

T = TypeVar("T")


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def to_json(value: object) -> str:
    kind: type = type(value)
    return _adapter(kind).dump_json(value).decode()


def to_plain(value: object) -> Any:
    """The value as JSON's own dicts, lists, strings and numbers."""
    kind: type = type(value)
    return _adapter(kind).dump_python(value, mode="json")


def from_json(kind: type[T], text: str | bytes) -> T:
    value: T = _adapter(kind).validate_json(text)  # type: ignore[arg-type]
    return value


def from_plain(kind: type[T], plain: object) -> T:
    value: T = _adapter(kind).validate_python(plain)  # type: ignore[arg-type]
    return value


def event_type(event: Event) -> str:
    return _TYPE_NAMES[type(event)]


def decode_event(type_name: str, version: int, data: str) -> Event:
    return from_json(event_class(type_name, version), data)


def event_class(type_name: str, version: int) -> type[Event]:
    if version != EVENT_VERSION or type_name not in EVENT_CLASSES:
        raise ValueError(f"version {version} of the event {type_name!r} is unknown to this release")
    return EVENT_CLASSES[type_name]
