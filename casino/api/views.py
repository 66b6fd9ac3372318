"""The DRF view that serves every route. The REST_FRAMEWORK setting names its policies."""

from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from pydantic_core import to_json
from rest_framework import exceptions
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from casino.accounts import erased_answers, references
from casino.accounts.authentication import Access, caller_of
from casino.accounts.models import PlayerActivity
from casino.api import hand_answers, inputs, looks, released_answers
from casino.api.formats import body_of
from casino.api.routes import Call, Route
from casino.core import idempotency, waiting
from casino.core.errors import NotFound
from casino.core.idempotency import Answer
from casino.core.problems import problem
from casino.integrations.wallets.commands import run_with_debit
from games.transactions import run_command
from games.visibility import SeenHand
from wallet.errors import Restricted


class Endpoint(APIView):
    """Serves the routes of one path, by method."""

    routes: dict[str, Route] = {}
    access: Access = "anonymous"

    def setup(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        super().setup(request, *args, **kwargs)
        if route := self.routes.get("GET" if request.method == "HEAD" else request.method or ""):
            self.route, self.access = route, route.access

    @property
    def allowed_methods(self) -> list[str]:
        return list(self.routes)

    def get_authenticators(self) -> list[BaseAuthentication]:
        return [] if self.access == "anonymous" else super().get_authenticators()

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        if waiting.RESUMED in request.META:
            # It was let in and counted when it arrived.
            return
        try:
            super().initial(request, *args, **kwargs)
        except (exceptions.AuthenticationFailed, exceptions.NotAuthenticated, exceptions.PermissionDenied):
            # DRF throttles only the callers that it lets in, and guesses at a token must count too.
            self.check_throttles(request)
            raise

    def serve(self, request: Request, **arguments: Any) -> HttpResponseBase:
        return waiting.answer(request, request.META.get(waiting.RESUMED) or self._steps(request, arguments))

    get = head = post = put = patch = delete = serve

    def _steps(self, request: Request, arguments: dict[str, Any]) -> waiting.Steps[HttpResponseBase]:
        """Validate the input, and call the route's handler with it."""
        route, content = self.route, b""
        if route.is_for_operators:
            inputs.refuse_unknown_parameters(route.hints.get("query", inputs.Query), request)
        if route.method != "GET":
            document, content = body_of(request)
            if "body" in route.hints:
                arguments["body"] = document
        if "query" in route.hints:
            arguments["query"] = inputs.parse_query(route.hints["query"], request)
        if route.is_command:
            key = idempotency.key_of(request, required=route.key_required)
            return (
                yield from _serve_command(route, Call(request, caller_of(request), key), arguments, content)
            )
        call = Call(request, caller_of(request))
        if route.waits_for:
            yield from route.waits_for(call)
        answer = route.handler(call, **arguments)
        looks.record(route, call, arguments, answer)
        return answer if isinstance(answer, HttpResponseBase) else Response(answer, route.status)

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        response = super().finalize_response(request, response, *args, **kwargs)
        response["Cache-Control"] = "no-store"
        if isinstance(response, Response):
            response["Content-Length"] = len(response.render().content)
        return response


def no_such_route(request: HttpRequest) -> HttpResponse:
    return problem(
        NotFound("There is no such route or resource. Routes have no trailing slash; see /api/docs.")
    )


def _serve_command(
    route: Route, call: Call, arguments: dict[str, Any], content: bytes
) -> waiting.Steps[Response]:
    """Run the handler in a transaction, once for each `Idempotency-Key`."""

    def run() -> Answer:
        result = route.handler(call, **arguments)
        return hand_answers.answer_with(result) if isinstance(result, SeenHand) else Answer(to_json(result))

    def run_once() -> tuple[Answer, bool]:
        if call.idempotency_key is None:
            return run_command(run), False
        request = idempotency.canonical_request(call.request, content)
        is_its_answer = partial(released_answers.is_answer_to, route.handler.__name__, arguments)
        return idempotency.once(
            _owner_of_key(route, call, arguments), call.idempotency_key, request, run, is_its_answer
        )

    try:
        answer, replayed = yield from run_with_debit(run_once, call.caller.session, call.idempotency_key)
    except Restricted as refusal:
        if route.logs_refusal_as:
            _record_refusal(route.logs_refusal_as, call, arguments, refusal)
        raise
    if not replayed:
        return Response(answer.content, route.status)
    first = hand_answers.from_recipe(answer.recipe, call.player) if answer.recipe else answer.content
    return Response(erased_answers.for_replay(first), route.status, headers={"Idempotent-Replayed": "true"})


def _owner_of_key(route: Route, call: Call, arguments: dict[str, Any]) -> str:
    brand = references.brand_of(arguments["player_id"]) if route.key_is_reference else ""
    return f"brand:{brand}" if brand else call.viewer or "operator"


def _record_refusal(kind: str, call: Call, arguments: dict[str, Any], refusal: Restricted) -> None:
    """Record a refused bet or deposit. Call it after the rollback, or the record is rolled back too."""
    asked = arguments["body"].model_dump(mode="json", include={"table", "bets", "amount"})
    if "slug" in arguments:
        asked["table"] = arguments["slug"]
    player = call.viewer or arguments["player_id"]
    PlayerActivity.record_refusal(player, PlayerActivity.Kind(kind), refusal, **asked)
