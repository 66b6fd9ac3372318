import re
from importlib import import_module

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import URLPattern, path, re_path
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from casino.api import openapi, softswiss
from casino.api.routes import ROUTES, Route
from casino.api.views import Endpoint, no_such_route

# Paths are tried in this order, so the busiest come first.
ROUTE_MODULES = (
    "player.hands",
    "player.live",
    "player.advice",
    "player.tables",
    "player.table_events",
    "player.wallet",
    "player.accounts",
    "player.passwords",
    "player.fairness",
    "player.protection",
    "operator.players",
    "operator.brands",
    "operator.personal_data",
    "operator.money",
    "operator.transfers",
    "operator.hands",
    "operator.tables",
    "operator.currencies",
    "operator.reports",
    "operator.journal",
    "operator.access_log",
    "operator.exports",
    "operator.webhooks",
    "operator.wallets",
)


@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return JsonResponse(openapi.document())


@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html")


def _method_names(routes: dict[str, Route]) -> list[str]:
    return [method.lower() for method in routes] + (["head"] if "GET" in routes else [])


def _endpoints() -> list[URLPattern]:
    for module in ROUTE_MODULES:
        import_module(f"casino.api.{module}")
    by_path: dict[str, dict[str, Route]] = {}
    for route in ROUTES:
        by_path.setdefault(route.path, {})[route.method] = route
    return [
        re_path(
            "^v1" + re.sub(r"{(\w+)}", rf"(?P<\1>{openapi.ID_PATTERN})", template) + r"\Z",
            Endpoint.as_view(routes=routes, http_method_names=_method_names(routes)),
        )
        for template, routes in by_path.items()
    ]


urlpatterns = [
    *_endpoints(),
    re_path(r"^v1/softswiss/launcher/(?P<mode>real|demo)\Z", softswiss.Launcher.as_view()),
    path("schema", schema),
    path("docs", docs),
    re_path("", csrf_exempt(no_such_route)),
]
