"""Errors as RFC 9457 problem documents."""

import logging
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from http import HTTPStatus
from typing import Any, NotRequired, get_type_hints

from django.db import InterfaceError, InternalError, OperationalError
from django.http import HttpResponse
from pydantic_core import to_json
from typing_extensions import TypedDict

from casino.core import logs
from casino.core.errors import REFUSALS, Refusal, ServerError, Unavailable
from fairness.errors import WrongKey
from wallet.errors import WalletRefusal

logger = logging.getLogger(__name__)

CONTENT_TYPE = "application/problem+json"


class Problem(TypedDict):
    """A refusal. `code` is stable, and its named values are further members. A 400 lists `errors` by field."""

    type: str
    title: str
    status: int
    code: str
    detail: str
    errors: NotRequired[dict[str, list[str]]]


def codes_by_status() -> dict[int, list[str]]:
    """Return every error code, under its HTTP status."""
    found: dict[int, set[str]] = {}
    for kind in _subclasses(*REFUSALS):
        found.setdefault(kind.status, set()).add(kind.code)
    return {status: sorted(codes) for status, codes in found.items()}


def types_of_values() -> dict[str, dict[str, Any]]:
    """Return each named value that a problem can have, with its type under each code that sends it."""
    found: dict[str, dict[str, Any]] = {}
    for kind in _subclasses(*REFUSALS):
        for value in fields(kind) if is_dataclass(kind) else ():
            if value.name not in ("field", "message"):
                found.setdefault(value.name, {})[kind.code] = get_type_hints(kind)[value.name]
    return found


def _subclasses(*bases: Any) -> Iterator[Any]:
    for base in bases:
        if hasattr(base, "code"):
            yield base
        yield from _subclasses(*base.__subclasses__())


def problem(refusal: Refusal | WalletRefusal) -> HttpResponse:
    status, values = HTTPStatus(refusal.status), refusal.values
    if status == 400:
        values.setdefault("errors", {values.pop("field", "") or "body": [refusal.detail]})
    document = Problem(
        type="about:blank", title=status.phrase, status=status.value, code=refusal.code, detail=refusal.detail
    )
    response = HttpResponse(to_json({**values, **document}), status=status, content_type=CONTENT_TYPE)
    response["Cache-Control"] = "no-store"
    if status in (429, 503):
        response["Retry-After"] = str(values.get("retry_after", 1))
    if status == 401:
        response["WWW-Authenticate"] = "Bearer"
    return response


def problem_for(error: Exception) -> HttpResponse:
    """Answer any exception, and log it unless it is the caller's mistake."""
    if isinstance(error, Unavailable):
        logger.warning("%s", error.detail)
    if isinstance(error, REFUSALS):
        return problem(error)
    if isinstance(error, WrongKey):
        logger.error("%s", error)
        response = problem(Unavailable(str(error)))
        response["Retry-After"] = "30"
        return response
    if isinstance(error, OperationalError | InterfaceError | InternalError):
        logs.report_database_down(error)
        return problem(Unavailable("The database is unavailable. Try again with the same Idempotency-Key."))
    logger.error("A request failed", exc_info=error)
    return problem(ServerError("The server failed. Try again with the same Idempotency-Key."))
