from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from casino.accounts import callers
from casino.core.errors import Forbidden, Unauthenticated, Unavailable
from casino.core.problems import problem, problem_for
from casino.monitoring import health
from casino.monitoring.scrape import WholeCasino


@require_safe
def probe(request: HttpRequest, *, with_clocks: bool) -> HttpResponse:
    if obstacle := health.obstacle(with_clocks=with_clocks):
        return problem(Unavailable(obstacle))
    return JsonResponse({"status": "ok"}, headers={"Cache-Control": "no-store"})


@require_safe
def scrape(request: HttpRequest) -> HttpResponse:
    try:
        caller = callers.identify(request)
        if caller.actor is None:
            refusal = Forbidden if caller.session else Unauthenticated
            return problem(refusal("Send an API key, as `Authorization: Bearer KEY`."))
        caller.actor.require("read")
        content = generate_latest(WholeCasino())
    except Exception as error:
        return problem_for(error)
    return HttpResponse(content, content_type=CONTENT_TYPE_PLAIN_0_0_4, headers={"Cache-Control": "no-store"})


urlpatterns = [
    path("metrics", scrape),
    path("healthz", probe, {"with_clocks": False}),
    path("readyz", probe, {"with_clocks": True}),
]
