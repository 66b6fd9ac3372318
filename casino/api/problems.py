"""Errors as RFC 9457 problem documents."""

import logging
from http import HTTPStatus
from typing import NotRequired

from django.db import InterfaceError, InternalError, OperationalError
from django.http import HttpResponse
from pydantic_core import to_json
from typing_extensions import TypedDict

from casino.errors import REFUSALS, InvalidFields, TryLater
from casino.monitoring import logs
from fairness.errors import WrongKey
from games.engine.errors import Refusal

logger = logging.getLogger(__name__)

CONTENT_TYPE = "application/problem+json"

CODES_BY_STATUS = {
    400: ("invalid",),
    401: ("unauthenticated",),
    403: ("forbidden", "suspended", "excluded", "limit_reached"),
    404: ("not_found",),
    405: ("method_not_allowed",),
    409: (
        "insufficient_funds",
        "hand_open",
        "hand_over",
        "wrong_street",
        "illegal_action",
        "table_closed",
        "seat_taken",
        "already_seated",
        "not_seated",
        "betting_closed",
        "no_bank",
        "too_soon",
        "terms_changed",
        "ruleset_unapproved",
        "table_occupied",
        "currency_mismatch",
        "nothing_pending",
        "not_ready",
    ),
    413: ("too_large",),
    422: ("idempotency_key_reused",),
    429: ("rate_limited",),
    500: ("server_error",),
    503: ("unavailable",),
}
_STATUS_OF = {code: status for status, codes in CODES_BY_STATUS.items() for code in codes}


class Problem(TypedDict):
    """`code` is stable, and `detail` is for a person. A 400 lists its mistakes by field in `errors`."""

    type: str
    title: str
    status: int
    code: str
    detail: str
    errors: NotRequired[dict[str, list[str]]]


def problem(
    code: str, detail: str, *, errors: dict[str, list[str]] | None = None, retry_after: int = 1
) -> HttpResponse:
    status = HTTPStatus(_STATUS_OF[code])
    document = Problem(type="about:blank", title=status.phrase, status=status.value, code=code, detail=detail)
    if status == 400:
        document["errors"] = errors or {"body": [detail]}
    response = HttpResponse(to_json(document), status=status, content_type=CONTENT_TYPE)
    response["Cache-Control"] = "no-store"
    if status in (429, 503):
        response["Retry-After"] = str(retry_after)
    if status == 401:
        response["WWW-Authenticate"] = "Bearer"
    return response


def problem_for(error: Exception) -> HttpResponse:
    if isinstance(error, InvalidFields):
        return problem(error.code, error.detail, errors=error.problems)
    if isinstance(error, TryLater):
        return problem(error.code, error.detail, retry_after=error.seconds)
    if isinstance(error, Refusal) and error.field:
        return problem(error.code, error.detail, errors={error.field: [error.detail]})
    if isinstance(error, REFUSALS):
        if error.code == "unavailable":
            logger.warning("%s", error.detail)
        return problem(error.code, error.detail)
    if isinstance(error, WrongKey):
        logger.error("%s", error)
        return problem("unavailable", str(error), retry_after=30)
    if isinstance(error, OperationalError | InterfaceError | InternalError):
        logs.report_database_down(error)
        return problem("unavailable", "The database is unavailable. Try again with the same Idempotency-Key.")
    logger.error("A request failed", exc_info=error)
    return problem("server_error", "The server failed. Try again with the same Idempotency-Key.")
