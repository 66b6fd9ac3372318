import base64
import hashlib
from contextlib import suppress
from functools import cache

from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import render
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from casino.accounts import tokens
from casino.accounts.brands import brand_named
from casino.accounts.models import DEFAULT_BRAND, Brand, Token
from casino.core.currencies import exponents
from casino.serializers.brands import serialize_public_brand
from casino.web.inline import one_script, one_style
from fairness import draws, keys, receipts


@require_safe
@xframe_options_exempt
def client(request: HttpRequest) -> HttpResponse:
    if moved := _as_launch_of_its_brand(request):
        return moved
    brand = _brand_of(request)
    response = render(request, "web/client.html", {"brand": serialize_public_brand(brand)})
    return _guarded(response, _policy(script="'self'", style="'self'"), brand)


@require_safe
@xframe_options_exempt
def provably_fair(request: HttpRequest) -> HttpResponse:
    parts = _fair_page_parts()
    chain = draws.chain()
    casino = {"keys": keys.public_keys(), "chain": chain and chain.info(), "exponents": exponents()}
    response = render(request, "web/fair.html", parts | {"casino": casino})
    return _guarded(response, parts["policy"], _brand_of(request))


@require_safe
def signing_keys(request: HttpRequest) -> HttpResponse:
    """Answer with the current and the retired public keys, as a JWK Set that any site may read."""
    headers = {"Access-Control-Allow-Origin": "*", "Cache-Control": "no-cache"}
    return JsonResponse({"keys": [receipts.as_jwk(key) for key in keys.public_keys()]}, headers=headers)


def _brand_of(request: HttpRequest) -> Brand:
    try:
        brand = brand_named(request.GET.get("brand", DEFAULT_BRAND))
    except (OperationalError, InterfaceError):
        # The page still opens, outside a frame, and says that it is reconnecting.
        return Brand(slug=request.GET.get("brand", DEFAULT_BRAND), name="Casino")
    if brand is None:
        raise Http404("There is no such brand.")
    return brand


def _as_launch_of_its_brand(request: HttpRequest) -> HttpResponse | None:
    """Send a `?code=` link to the page of its player's brand. The default brand's page is this one."""
    if "code" not in request.GET or "brand" in request.GET:
        return None
    query = request.GET.copy()
    code = query.pop("code")[-1]
    with suppress(OperationalError, InterfaceError):
        slug = tokens.unexpired(code, Token.Kind.LAUNCH).values_list("player__brand", flat=True).first()
        if slug and slug != DEFAULT_BRAND:
            query["brand"] = slug
            return HttpResponseRedirect(f"{request.path}?{query.urlencode()}#code={code}")
    return None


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


def _guarded(response: HttpResponse, policy: str, brand: Brand) -> HttpResponse:
    ancestors = " ".join(brand.frame_origins) or "'none'"
    response["Content-Security-Policy"] = f"{policy}; frame-ancestors {ancestors}"
    if not brand.frame_origins:
        response["X-Frame-Options"] = "DENY"
    # The address may carry a launch code.
    response["Referrer-Policy"] = "no-referrer"
    response["Cache-Control"] = "no-cache"
    return response
