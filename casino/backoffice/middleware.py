"""Shows staff every time in the reporting time zone."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from casino.core.periods import find_zone

View = Callable[[HttpRequest], HttpResponse]


def local_times(get_response: View) -> View:
    """Only the admin gets the zone. Logs, players' limits and the API stay in UTC."""

    def respond(request: HttpRequest) -> HttpResponse:
        if not request.path_info.startswith("/admin/"):
            return get_response(request)
        with timezone.override(find_zone()):
            return get_response(request)

    return respond
