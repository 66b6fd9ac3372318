"""A route is a typed function. Its annotations drive both the checks on a request and the OpenAPI schema.

It takes a `Call`, its path's parameters by name, and optionally `body` (a `Document`) and `query` (a `Query`).
It returns a TypedDict, or an `HttpResponse` for what is not JSON.
"""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, Literal, TypeVar, get_type_hints

from django.conf import settings
from rest_framework.request import Request

from casino.accounts.actors import Actor
from casino.accounts.authentication import Access, Caller
from casino.accounts.tokens import Session
from casino.api.inputs import EmptyBody
from casino.core.waiting import Steps

PREFIX = "/api/v1"

Method = Literal["GET", "POST", "PUT", "PATCH", "DELETE"]
Handler = TypeVar("Handler", bound=Callable[..., Any])


@dataclass(frozen=True)
class Call:
    """A request, with who sent it."""

    request: Request
    caller: Caller
    idempotency_key: str | None = None

    @property
    def session(self) -> Session:
        assert self.caller.session is not None
        return self.caller.session

    @property
    def player(self) -> str:
        return self.session.player

    @property
    def viewer(self) -> str | None:
        return self.caller.session.player if self.caller.session else None

    @property
    def actor(self) -> Actor:
        assert self.caller.actor is not None
        return self.caller.actor

    def url(self, path: str) -> str:
        """The absolute address of a path on this server."""
        public: str = settings.CASINO_PUBLIC_URL
        return public + path if public else self.request.build_absolute_uri(path)


@dataclass(eq=False)
class Route:
    """A decorator that registers its function as a route. The function's name is the operation's id."""

    method: Method
    path: str
    access: Access
    _: KW_ONLY
    status: int = 200
    key_required: bool = False
    # Whether its key is a payment's reference, and so belongs to the brand of the player in its path.
    key_is_reference: bool = False
    # The media types that it can answer in, besides JSON.
    other_media: tuple[str, ...] = ()
    # Whether it answers 202 until its work is done.
    may_be_pending: bool = False
    # The kind of player activity that records a refusal by a limit, an exclusion or a suspension.
    logs_refusal_as: str | None = None
    # Such a route runs outside a transaction, so that a wrong password is counted though it is refused.
    checks_password: bool = False
    # For a read: a call to another host that comes first.
    waits_for: Callable[[Call], Steps[None]] | None = None

    def __call__(self, handler: Handler) -> Handler:
        self.handler: Callable[..., Any] = handler
        ROUTES.append(self)
        return handler

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self.handler, include_extras=True)

    @property
    def body_type(self) -> Any:
        return self.hints.get("body", EmptyBody)

    @property
    def is_for_operators(self) -> bool:
        return self.access not in ("anonymous", "public", "player")

    @property
    def is_command(self) -> bool:
        """A command runs as one transaction, and honours `Idempotency-Key`."""
        return (
            self.method != "GET" and self.access not in ("anonymous", "public") and not self.checks_password
        )


route = Route
ROUTES: list[Route] = []
