"""The types of a request's body and query, and their validation."""

import re
from collections.abc import Iterable
from datetime import date
from typing import Annotated, TypeVar

from django.http import HttpRequest
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from casino.core.errors import Invalid, InvalidFields
from games.engine.documents import Document, problems_by_field, read_document
from wallet.cashier import MAX_TRANSFER

_ONE_LINE = r"^[^\x00-\x1f\x7f]*$"

Line = Annotated[str, Field(min_length=1, max_length=255, pattern=_ONE_LINE)]
Name = Annotated[str, Field(min_length=1, max_length=80, pattern=_ONE_LINE)]
Id = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
Reason = Annotated[str, Field(max_length=1000, pattern=r"^[^\x00-\x08\x0b\x0c\x0e-\x1f\x7f]*$")]
PlayerFilter = Annotated[str, Field(description="A player's id, username or external id.")]
Moment = Annotated[str, Field(max_length=64, description="A day, or an RFC 3339 time.")]
Amount = Annotated[int, Field(ge=1, le=MAX_TRANSFER, description="In the minor unit of the currency.")]


def _day(value: object) -> date:
    # Left to itself, pydantic would also read "0" as a timestamp.
    if not isinstance(value, str) or not re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", value):
        raise ValueError("Write a date as YYYY-MM-DD")
    return date.fromisoformat(value)


def _digits(value: object) -> object:
    if isinstance(value, str) and not re.fullmatch(r"[0-9]{1,18}", value):
        raise ValueError("Expected a whole number, from 0 up")
    return value


Day = Annotated[date, BeforeValidator(_day)]
QueryNumber = Annotated[int, Field(ge=0, lt=10**18), BeforeValidator(_digits)]
PageSize = Annotated[int, Field(ge=1, le=1000), BeforeValidator(_digits)]


class EmptyBody(Document):
    """No body, or an empty object."""


class ReasonRequired(Document):
    """A staff action that needs a `reason`, which is recorded."""

    reason: Reason


class ReasonOptional(Document):
    """A staff action whose `reason`, if any, is recorded."""

    reason: Reason = ""


class Query(BaseModel):
    """Query parameters. An empty one counts as left out."""

    model_config = ConfigDict(frozen=True, defer_build=True)


D = TypeVar("D", bound=Document)
Q = TypeVar("Q", bound=Query)


def parse_body(kind: type[D], body: bytes) -> D:
    try:
        return read_document(kind, body)
    except Invalid as refusal:
        if refusal.field == "body":
            raise
        # The refusal names the first bad field, and a client wants them all.
        try:
            kind.model_validate_json(body)
        except ValidationError as error:
            raise InvalidFields(problems_by_field(error)) from None
        raise


def parse_query(kind: type[Q], request: HttpRequest) -> Q:
    try:
        return kind.model_validate({name: values[-1] for name, values in _parameters(request) if values[-1]})
    except ValidationError as error:
        raise InvalidFields(problems_by_field(error)) from None


def refuse_unknown_parameters(kind: type[Query], request: HttpRequest) -> None:
    """Refuse a query parameter that would be ignored, unless it starts with `_`, as a cache buster does."""
    known, errors = ", ".join(kind.model_fields) or "none", {}
    for name, values in _parameters(request):
        if name not in kind.model_fields and not name.startswith("_"):
            errors[name[:64]] = [f"Unknown query parameter. This route takes {known}."]
        elif name in kind.model_fields and len(set(values)) > 1:
            errors[name] = ["This query parameter takes one value."]
    if errors:
        raise InvalidFields(errors)


def _parameters(request: HttpRequest) -> Iterable[tuple[str, list[str]]]:
    if request.META.get("QUERY_STRING", "").count("&") > 100:
        raise Invalid("query", "The query has more than 100 parameters.")
    return request.GET.lists()
