"""Reading a request's body and query. Whatever is wrong with them is refused here, by name."""

import re
from datetime import date
from typing import Annotated, TypeVar

from django.http import HttpRequest, UnreadablePostError
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from casino.core.errors import Invalid, InvalidFields, TooLarge
from games.engine.documents import MAX_DOCUMENT_BYTES, Document, problems_by_field, read_document
from wallet.cashier import MAX_TRANSFER

_ONE_LINE = r"^[^\x00-\x1f\x7f]*$"

Line = Annotated[str, Field(min_length=1, max_length=255, pattern=_ONE_LINE)]
Name = Annotated[str, Field(min_length=1, max_length=80, pattern=_ONE_LINE)]
Id = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
Reason = Annotated[str, Field(max_length=1000, pattern=r"^[^\x00-\x08\x0b\x0c\x0e-\x1f\x7f]*$")]
Amount = Annotated[int, Field(ge=1, le=MAX_TRANSFER, description="Cents.")]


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


class Nothing(Document):
    """No body, or an empty object."""


class Query(BaseModel):
    """Query parameters. An empty one counts as left out."""

    model_config = ConfigDict(frozen=True, defer_build=True)


D = TypeVar("D", bound=Document)
Q = TypeVar("Q", bound=Query)


def read_body(request: HttpRequest) -> bytes:
    """At most one byte past the limit is read. No body counts as `{}`."""
    too_large = TooLarge(f"The body is over {MAX_DOCUMENT_BYTES // 1024} KiB.")
    length = request.META.get("CONTENT_LENGTH") or ""
    if len(length) > 9 or (length.isdecimal() and int(length) > MAX_DOCUMENT_BYTES):
        raise too_large
    # Under WSGI, Django takes a chunked body for an empty one.
    chunked = not length and "HTTP_TRANSFER_ENCODING" in request.META
    source = request.META.get("wsgi.input", request) if chunked else request
    body = b""
    try:
        while len(body) <= MAX_DOCUMENT_BYTES and (part := source.read(MAX_DOCUMENT_BYTES + 1 - len(body))):
            body += part
    except UnreadablePostError:
        raise Invalid("body", "The body broke off.") from None
    if len(body) > MAX_DOCUMENT_BYTES:
        raise too_large
    if length.isdecimal() and len(body) < int(length):
        raise Invalid("body", "The body is shorter than its Content-Length.")
    return body.removeprefix(b"\xef\xbb\xbf") or b"{}"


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
    if request.META.get("QUERY_STRING", "").count("&") > 100:
        raise Invalid("query", "The query has more than 100 parameters.")
    try:
        return kind.model_validate({name: value for name, value in request.GET.dict().items() if value})
    except ValidationError as error:
        raise InvalidFields(problems_by_field(error)) from None
