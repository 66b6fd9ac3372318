"""Middleware that refuses a request before any view sees it."""

from collections.abc import Callable

from django.core.exceptions import DisallowedHost, ImproperlyConfigured
from django.http import HttpRequest, HttpResponseBase

from casino.core.errors import Invalid, Unavailable
from casino.core.problems import problem, problem_for
from casino.server.fitness import Fitness

Handler = Callable[[HttpRequest], HttpResponseBase]

# Load balancers and Prometheus call these by a process's own address.
_FOR_ANY_HOST = ("/healthz", "/readyz", "/metrics")


def allowed_hosts_only(get_response: Handler) -> Handler:
    """Enforce CASINO_ALLOWED_HOSTS. Django checks the host only when something happens to ask for it."""

    def check(request: HttpRequest) -> HttpResponseBase:
        try:
            if request.path_info not in _FOR_ANY_HOST:
                request.get_host()
        except DisallowedHost:
            detail = "The Host header is not a host name, or is not in CASINO_ALLOWED_HOSTS."
            return problem(Invalid("Host", detail))
        return get_response(request)

    return check


def fitting_settings_only(get_response: Handler) -> Handler:
    """Answer 503 while this release or its settings do not fit the database."""
    fitness = Fitness()

    def check(request: HttpRequest) -> HttpResponseBase:
        try:
            fitness.require()
        except ImproperlyConfigured as error:
            return problem_for(Unavailable(str(error)))
        except Exception as error:
            return problem_for(error)
        return get_response(request)

    return check
