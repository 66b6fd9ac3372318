"""Work that waits for another host without holding a thread or a database connection.

Such work is a generator, which yields each future that it waits for, outside any transaction. Under `casino serve`
the request then gives its thread back, and is handed to Django again once the future is done.
"""

from collections.abc import Generator
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from django.http import HttpRequest, HttpResponse, HttpResponseBase

T = TypeVar("T")
Steps = Generator[Future[Any], None, T]

# A server that can resume requests puts a list under this WSGI key, and a view adds its future and steps.
SUSPENDED = "casino.suspended"
# The steps of a request that is being resumed.
RESUMED = "casino.resumed"


def finish(steps: Steps[T]) -> T:
    """Run the steps to their end on this thread."""
    try:
        while True:
            wait([next(steps)])
    except StopIteration as end:
        result: T = end.value
        return result


def answer(request: HttpRequest, steps: Steps[HttpResponseBase]) -> HttpResponseBase:
    """Return the steps' response, or one that the server discards if they must wait first."""
    if SUSPENDED not in request.META:
        return finish(steps)
    try:
        request.META[SUSPENDED].append((next(steps), steps))
    except StopIteration as end:
        response: HttpResponseBase = end.value
        return response
    return HttpResponse(status=202)
