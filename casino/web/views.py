import base64
import hashlib
from functools import cache

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from casino.core.money import exponent_of
from casino.web.inline import one_script, one_style
from fairness import draws, keys, receipts


@require_safe
def client(request: HttpRequest) -> HttpResponse:
    return _guarded(render(request, "web/client.html"), _policy(script="'self'", style="'self'"))


@require_safe
def provably_fair(request: HttpRequest) -> HttpResponse:
    parts = _fair_page_parts()
    chain = draws.chain()
    exponents = {settings.CASINO_CURRENCY: exponent_of(settings.CASINO_CURRENCY)}
    casino = {"keys": keys.public_keys(), "chain": chain and chain.info(), "exponents": exponents}
    return _guarded(render(request, "web/fair.html", parts | {"casino": casino}), parts["policy"])


@require_safe
def signing_keys(request: HttpRequest) -> HttpResponse:
    """Answer with the current and the retired public keys, as a JWK Set that any site may read."""
    headers = {"Access-Control-Allow-Origin": "*", "Cache-Control": "no-cache"}
    return JsonResponse({"keys": [receipts.as_jwk(key) for key in keys.public_keys()]}, headers=headers)


@cache
def _fair_page_parts() -> dict[str, str]:
    """The policy is also written into the page, so that a saved copy keeps it."""
    script, style = one_script("fair/main.js"), one_style("css/base.css", "css/cards.css", "css/fair.css")
    return {"script": script, "style": style, "policy": _policy(script=_hash(script), style=_hash(style))}


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _policy(*, script: str, style: str) -> str:
    """With Trusted Types required and none allowed, the browser itself refuses to parse a string as HTML."""
    return (
        f"default-src 'none'; script-src {script}; style-src {style}; connect-src 'self'; img-src data:; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
    )


def _guarded(response: HttpResponse, policy: str) -> HttpResponse:
    response["Content-Security-Policy"] = f"{policy}; frame-ancestors 'none'"
    # The address may carry a launch code.
    response["Referrer-Policy"] = "no-referrer"
    response["Cache-Control"] = "no-cache"
    return response
