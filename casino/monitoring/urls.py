from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, REGISTRY, generate_latest
from rest_framework.request import Request
from rest_framework.views import APIView

from casino.core.errors import Unavailable
from casino.core.problems import problem
from casino.monitoring import health
from casino.monitoring.scrape import DatabaseCollector

_NO_STORE = {"Cache-Control": "no-store"}


@require_safe
def probe(request: HttpRequest, *, with_clocks: bool) -> HttpResponse:
    if obstacle := health.obstacle(with_clocks=with_clocks):
        return problem(Unavailable(obstacle))
    return JsonResponse({"status": "ok"}, headers=_NO_STORE)


class Scrape(APIView):
    access = "read"

    def get(self, request: Request) -> HttpResponse:
        content = generate_latest(REGISTRY) + generate_latest(DatabaseCollector())
        return HttpResponse(content, content_type=CONTENT_TYPE_PLAIN_0_0_4, headers=_NO_STORE)


urlpatterns = [
    path("metrics", Scrape.as_view()),
    path("healthz", probe, {"with_clocks": False}),
    path("readyz", probe, {"with_clocks": True}),
]
