"""CASINO_ALLOWED_HOSTS. Django itself checks the host only when something happens to ask for it."""

from collections.abc import Callable

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponseBase

from casino.core.errors import Invalid
from casino.core.problems import problem

Handler = Callable[[HttpRequest], HttpResponseBase]

# Load balancers and Prometheus call these by a process's own address.
_FOR_ANY_HOST = ("/healthz", "/readyz", "/metrics")


def allowed_hosts_only(get_response: Handler) -> Handler:
    def check(request: HttpRequest) -> HttpResponseBase:
        try:
            if request.path_info not in _FOR_ANY_HOST:
                request.get_host()
        except DisallowedHost:
            detail = "The Host header is not a host name, or is not in CASINO_ALLOWED_HOSTS."
            return problem(Invalid("Host", detail))
        return get_response(request)

    return check
