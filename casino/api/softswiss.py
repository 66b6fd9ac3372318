"""The launcher of SoftSwiss's provider API: the product's own launch, under that protocol's names and errors."""

import hmac
import json
from contextlib import suppress
from datetime import date, datetime
from typing import Annotated, Any, Literal

from django.http import HttpResponse, JsonResponse
from pydantic import BeforeValidator, ConfigDict
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request
from rest_framework.views import APIView

from casino.accounts import brands
from casino.accounts.actors import Actor
from casino.accounts.authentication import Caller, caller_of
from casino.accounts.models import Role, name_key
from casino.api.formats import exception_handler, read_content
from casino.api.inputs import Line, parse_body
from casino.api.routes import Call
from casino.core import currencies
from casino.core.errors import REFUSALS, AccountClosed, Forbidden, Invalid
from casino.integrations.wallets import protocol
from casino.operations import launches
from games import defaults
from games.engine.documents import Document

# The protocol's `api_code` for a mistake in each field. Any other mistake is "400".
API_CODES = {"casino_id": "404", "wallet": "420", "table": "405", "currency": "154", "date_of_birth": "101"}

OptionalText = Annotated[str | None, BeforeValidator(lambda text: None if text == "" else text)]


class Open(Document):
    model_config = ConfigDict(extra="ignore")


class Addressed(Open):
    casino_id: str


class Links(Open):
    return_url: OptionalText = None
    deposit_url: OptionalText = None


class DemoRequest(Addressed):
    game: Line
    locale: OptionalText = None
    urls: Links | None = None


class Account(Open):
    id: Line
    currency: Line
    nickname: OptionalText = None
    date_of_birth: OptionalText = None


class RealRequest(DemoRequest):
    account: Account
    session_id: Line | None = None


class SignatureAuthentication(BaseAuthentication):
    """Admits a body that is signed with the wallet secret of the brand that it names.

    A refusal is kept on the view and raised after throttling, so that guesses count against their address.
    """

    def authenticate(self, request: Request) -> tuple[Caller, None] | None:
        view = request.parser_context["view"] if request.parser_context else None
        assert isinstance(view, Launcher)
        try:
            view.content = read_content(request)
            slug = _signer(view.content, request.headers.get(protocol.SIGNATURE_HEADER, ""))
        except REFUSALS as refusal:
            view.refusal = refusal
            return None
        return Caller(actor=Actor(f"brand:{slug}", Role.OPERATOR)), None


def _signer(content: bytes, signature: str) -> str:
    brand = brands.find_brand(parse_body(Addressed, content).casino_id, "casino_id")
    wallet = brands.wallet_of(brand)
    if wallet is None:
        raise Invalid("wallet", "This brand has no wallet of its own, and so no secret to sign with.")
    expected = protocol.sign(content, wallet.secret)
    if not hmac.compare_digest(signature.strip().lower().encode(), expected.encode()):
        raise Forbidden("X-REQUEST-SIGN is not the hex HMAC-SHA256 of the body under the wallet's secret.")
    return brand.slug


class Launcher(APIView):
    """Answers a signed request with a `launch_url`."""

    authentication_classes = [SignatureAuthentication]
    permission_classes = []
    http_method_names = ["post"]

    content: bytes
    refusal: Exception | None = None

    def post(self, request: Request, mode: Literal["real", "demo"]) -> HttpResponse:
        if self.refusal:
            raise self.refusal
        call = Call(request, caller_of(request))
        made = launches.launch(call.actor, **(_real if mode == "real" else _demo)(self.content))
        return JsonResponse({"launch_url": call.url(made.path)}, headers={"Cache-Control": "no-store"})

    def handle_exception(self, exc: Exception) -> Any:
        """Reword the product's own problem document in the protocol's form."""
        own = exception_handler(exc, self.get_exception_handler_context())
        problem = json.loads(own.content)
        if own.status_code >= 500 or own.status_code == 429:
            status, api_code = 500, "500" if own.status_code == 500 else "503"
        elif isinstance(exc, AccountClosed):
            status, api_code = 400, "110"
        elif own.status_code == 403:
            status, api_code = 403, "403"
        else:
            field = "currency" if problem["code"] == "currency_mismatch" else getattr(exc, "field", "")
            status, api_code = 400, API_CODES.get(field, "400")
        error = {
            "code": "internal" if status == 500 else "invalid_argument",
            "msg": problem["detail"],
            "meta": {"api_code": api_code, "api_message": problem["detail"]},
        }
        return JsonResponse(error, status=status, headers={"Cache-Control": "no-store"})


def _demo(content: bytes) -> dict[str, Any]:
    return _shared(parse_body(DemoRequest, content)) | {"demo": True}


def _real(content: bytes) -> dict[str, Any]:
    body = parse_body(RealRequest, content)
    account, currency = body.account, currencies.known_or_default(body.account.currency)
    return _shared(body) | {
        "external_id": account.id,
        "currency": currency,
        "table": defaults.slug_in(body.game, currency) or body.game,
        "display_name": _display_name(account),
        "date_of_birth": account.date_of_birth and _day_of(account.date_of_birth),
        "session_id": body.session_id,
    }


def _shared(body: DemoRequest) -> dict[str, Any]:
    links = body.urls or Links()
    return {
        "brand": body.casino_id,
        "table": body.game,
        "locale": body.locale,
        "lobby_url": links.return_url,
        "cashier_url": links.deposit_url,
    }


def _display_name(account: Account) -> str | None:
    """The protocol allows any nickname, so one that cannot be shown is dropped. So is one that is the account's id."""
    if account.nickname and name_key(account.nickname) != name_key(account.id):
        with suppress(Invalid):
            return launches.clean_display_name(account.nickname[: launches.MAX_DISPLAY_NAME_LENGTH])
    return None


def _day_of(time: str) -> date:
    try:
        return datetime.fromisoformat(time).date()
    except ValueError:
        raise Invalid("account.date_of_birth", "Write date_of_birth as 1999-12-31T00:00:00Z.") from None
