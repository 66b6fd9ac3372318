"""The WSGI application. It serves everything, but ends each event stream after one batch."""

import os
from collections.abc import Callable
from typing import Any, cast

from django.conf import settings
from django.core.cache import close_caches
from django.core.handlers.base import reset_urlconf
from django.core.handlers.exception import convert_exception_to_response
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, reset_queries
from django.http import HttpRequest, HttpResponseBase
from django.urls import get_resolver
from django.utils.module_loading import import_string


class _ApiHandler(WSGIHandler):
    """The API has no use for sessions, CSRF tokens or static files, so it does not pay for them."""

    def load_middleware(self, is_async: bool = False) -> None:
        chain = convert_exception_to_response(_call_view)
        for name in reversed(settings.API_MIDDLEWARE):
            chain = convert_exception_to_response(import_string(name)(chain))
        self._middleware_chain = chain

    def get_response(self, request: HttpRequest) -> HttpResponseBase:
        return cast(HttpResponseBase, self._middleware_chain(request))


def _call_view(request: HttpRequest) -> Any:
    match = request.resolver_match = get_resolver().resolve(request.path_info)
    return match.func(request, **match.kwargs)


def _drop_idle_receivers() -> None:
    """Nothing here uses a cache or a second URLconf, and the next request checks the connection anyway."""
    for receiver in (close_caches, reset_urlconf, close_old_connections):
        request_finished.disconnect(receiver)
    if not settings.DEBUG:
        request_started.disconnect(reset_queries)


os.environ.setdefault("DJANGO_SETTINGS_MODULE", "casino.settings")
_pages, _api = get_wsgi_application(), _ApiHandler()
_drop_idle_receivers()


def application(environ: dict[str, Any], start_response: Callable[..., Any]) -> HttpResponseBase:
    is_api = environ.get("PATH_INFO", "").startswith("/api/v1/")
    return (_api if is_api else _pages)(environ, start_response)
