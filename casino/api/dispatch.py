"""The one way from a request to its route: identify, check, run in a transaction, answer."""

from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from pydantic_core import to_json
from rest_framework.request import Request
from rest_framework.views import APIView

from casino.accounts import callers
from casino.accounts.callers import Caller
from casino.accounts.models import PlayerActivity
from casino.api import inputs
from casino.api.routes import Call, Route
from casino.core import idempotency
from casino.core.errors import Forbidden, MethodNotAllowed, NotFound, Unauthenticated
from casino.core.problems import problem, problem_for
from games import clock
from wallet.errors import Restricted


class Endpoint(APIView):
    """The routes of one path, by method."""

    routes: dict[str, Route] = {}
    authentication_classes = (callers.BearerAuthentication,)

    def dispatch(self, request: HttpRequest, *args: Any, **path_parameters: str) -> HttpResponseBase:
        # DRF's negotiation, parsers and error pages are left out: they accept what this API must refuse.
        route = self.routes.get("GET" if request.method == "HEAD" else request.method or "")
        if route is None:
            allowed = ", ".join(self.routes)
            refusal = problem(MethodNotAllowed(f"This route takes {allowed}."))
            refusal["Allow"] = allowed
            return refusal
        try:
            return _serve(route, request, self._admit(route, request), path_parameters)
        except Exception as error:
            return problem_for(error)

    def _admit(self, route: Route, request: HttpRequest) -> Caller:
        if route.access == "anonymous":
            callers.limit_rate(callers.address_of(request))
            return Caller()
        caller: Any = Request(request, authenticators=self.get_authenticators()).user
        assert isinstance(caller, Caller)
        if route.access == "public":
            return caller
        if caller == Caller():
            raise Unauthenticated("Send a token, as `Authorization: Bearer TOKEN`.")
        if route.access == "player":
            if caller.session is None:
                raise Forbidden("This route takes a player's token, not an API key.")
        elif caller.actor is None:
            raise Forbidden("This route takes an API key, not a player's token.")
        else:
            caller.actor.require(route.access)
        return caller


def no_such_route(request: HttpRequest) -> HttpResponse:
    return problem(
        NotFound("There is no such route or resource. Routes have no trailing slash; see /api/docs.")
    )


def _serve(
    route: Route, request: HttpRequest, caller: Caller, path_parameters: dict[str, str]
) -> HttpResponseBase:
    arguments: dict[str, Any] = dict(path_parameters)
    body = b"{}"
    if route.method != "GET":
        body = inputs.read_body(request)
        document = inputs.parse_body(route.hints.get("body", inputs.Nothing), body)
        if "body" in route.hints:
            arguments["body"] = document
    if "query" in route.hints:
        arguments["query"] = inputs.parse_query(route.hints["query"], request)
    if route.is_command:
        key = idempotency.key_of(request, required=route.key_required)
        return _command(route, Call(request, caller, key), arguments, body)
    answer = route.handler(Call(request, caller), **arguments)
    return answer if isinstance(answer, HttpResponseBase) else _json(to_json(answer), route.status)


def _command(route: Route, call: Call, arguments: dict[str, Any], body: bytes) -> HttpResponse:
    def run() -> bytes:
        return to_json(route.handler(call, **arguments))

    try:
        if call.idempotency_key is None:
            answer, replayed = clock.transact(run), False
        else:
            scope, fingerprint = call.viewer or "operator", idempotency.fingerprint_of(call.request, body)
            answer, replayed = idempotency.once(scope, call.idempotency_key, fingerprint, run)
    except Restricted as refusal:
        if route.logs_refusal_as:
            _log_refusal(route.logs_refusal_as, call, arguments, refusal.code)
        raise
    response = _json(answer, route.status)
    if replayed:
        response["Idempotent-Replayed"] = "true"
    return response


def _log_refusal(kind: str, call: Call, arguments: dict[str, Any], code: str) -> None:
    """After the rollback, so that the record stands."""
    asked = arguments["body"].model_dump(mode="json", include={"table", "bets", "amount"})
    if "slug" in arguments:
        asked["table"] = arguments["slug"]
    PlayerActivity.record(
        call.viewer or arguments["player_id"], PlayerActivity.Kind(kind), code=code, **asked
    )


def _json(content: bytes, status: int) -> HttpResponse:
    headers = {"Cache-Control": "no-store", "Content-Length": str(len(content))}
    return HttpResponse(content, status=status, content_type="application/json", headers=headers)
