"""DRF's parser, renderer, content negotiation and exception handler for this API."""

import codecs
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from django.http import HttpResponse, UnreadablePostError
from pydantic_core import to_json
from rest_framework import exceptions
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from casino.api.inputs import parse_body
from casino.core.errors import Forbidden, Invalid, MethodNotAllowed, RateLimited, TooLarge, Unauthenticated
from casino.core.problems import problem_for
from games.engine.documents import MAX_DOCUMENT_BYTES, Document


class Body(NamedTuple):
    document: Document
    content: bytes


class StrictJSONParser(BaseParser):
    """Reads a body as the route's `Document`. No body is `{}`."""

    media_type = "application/json"

    def parse(self, stream: Any, media_type: str | None = None, parser_context: Any = None) -> Any:
        content = read_content(parser_context["request"]).removeprefix(codecs.BOM_UTF8) or b"{}"
        return Body(parse_body(parser_context["view"].route.body_type, content), content)


def body_of(request: Request) -> Any:
    """The request's `Body`. DRF calls no parser without a Content-Length, so that case is parsed here."""
    if request.stream is not None:
        return request.data
    return StrictJSONParser().parse(None, parser_context=request.parser_context)


def read_content(request: Request) -> bytes:
    """Return the body's bytes as they were sent. It reads at most one byte past the limit."""
    stream = request.stream
    if stream is None:
        # Under WSGI, Django takes a chunked body for an empty one.
        is_chunked = "HTTP_TRANSFER_ENCODING" in request.META
        stream = request.META.get("wsgi.input", request) if is_chunked else request
    declared = request.META.get("CONTENT_LENGTH") or ""
    length, content = int(declared[:10]) if declared.isdecimal() else 0, b""
    try:
        while max(length, len(content)) <= MAX_DOCUMENT_BYTES:
            if not (part := stream.read(MAX_DOCUMENT_BYTES + 1 - len(content))):
                break
            content += part
        else:
            raise TooLarge(f"The body is over {MAX_DOCUMENT_BYTES // 1024} KiB.")
    except UnreadablePostError:
        raise Invalid("body", "The body broke off.") from None
    if len(content) < length:
        raise Invalid("body", "The body is shorter than its Content-Length.")
    return content


class JSONRenderer(BaseRenderer):
    """Renders with pydantic. Bytes are JSON already, such as a remembered answer."""

    media_type = "application/json"
    charset = None

    def render(
        self, data: Any, accepted_media_type: str | None = None, renderer_context: Any = None
    ) -> bytes:
        return data if isinstance(data, bytes) else to_json(data)


class AlwaysJSON(BaseContentNegotiation):
    """Ignores `Content-Type`, so that a bare `curl -d` works. A route with other formats reads `Accept` itself."""

    def select_parser(self, request: Request, parsers: Iterable[BaseParser]) -> BaseParser:
        return next(iter(parsers))

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        return next(iter(renderers)), JSONRenderer.media_type


def exception_handler(error: Exception, context: Mapping[str, Any]) -> HttpResponse:
    """Answer any exception with a problem document."""
    match error:
        case exceptions.NotAuthenticated() | exceptions.AuthenticationFailed():
            error = Unauthenticated(str(error))
        case exceptions.PermissionDenied():
            error = Forbidden(str(error))
        case exceptions.MethodNotAllowed():
            error = MethodNotAllowed(f"This route takes {', '.join(context['view'].allowed_methods)}.")
        case exceptions.Throttled():
            error = RateLimited("Too many requests. Slow down.", getattr(error, "wait", 1))
    return problem_for(error)
