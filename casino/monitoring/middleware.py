"""Gives each request an id, and counts, times and logs it."""

import logging
import re
import secrets
import time
from collections.abc import Callable

from django.conf import settings
from django.db import InterfaceError, InternalError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from casino.core import logs, metrics, waiting
from casino.core.problems import problem_for

logger = logging.getLogger(logs.REQUESTS)

SLOW_SECONDS = 2
_USABLE_ID = re.compile(r"[A-Za-z0-9._-]{1,40}")
_MAX_PATH_LENGTH = 200


def request_id_for(given: str) -> str:
    """Return the id that a proxy or the caller gave if it is usable, and otherwise a new one."""
    return given if _USABLE_ID.fullmatch(given) else secrets.token_hex(8)


class Observer:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        # The gateway's time, where there is one, so that the wait for a thread counts.
        started = request.META.get(metrics.ARRIVED_AT) or time.perf_counter()
        request_id = request_id_for(request.META.get("HTTP_X_REQUEST_ID", ""))
        token = logs.request_id.set(request_id)
        try:
            response = self._get_response(request)
            response["X-Request-ID"] = request_id
            if not request.META.get(waiting.SUSPENDED):
                _record(request, response.status_code, time.perf_counter() - started)
            return response
        finally:
            logs.request_id.reset(token)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        """Pages answer a database outage as the API does."""
        if isinstance(error, OperationalError | InterfaceError | InternalError):
            return problem_for(error)
        return None


def _record(request: HttpRequest, status: int, seconds: float) -> None:
    metrics.RESPONSES.labels(status).inc()
    view = request.resolver_match.func if request.resolver_match else None
    route = getattr(view, "initkwargs", {}).get("routes", {}).get(request.method)
    if route and route.method != "GET":
        metrics.COMMAND_SECONDS.labels(route.handler.__name__).observe(seconds)
    level = logging.ERROR if status == 500 else logging.WARNING if seconds > SLOW_SECONDS else logging.INFO
    if level > logging.INFO or settings.CASINO_LOG_REQUESTS:
        # No query, header or body: any of them may hold a secret.
        fields = {
            "method": request.method,
            "path": request.path[:_MAX_PATH_LENGTH],
            "status": status,
            "milliseconds": round(seconds * 1000, 1),
        }
        logger.log(level, "request", extra={"fields": fields})
