"""A route is a typed function. Its annotations drive both the checks on a request and the OpenAPI schema.

It takes a `Call`, its path's parameters by name, and optionally `body` (a `Document`) and `query` (a `Query`).
It returns a TypedDict, or an `HttpResponse` for what is not JSON.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeVar, get_type_hints

from django.conf import settings
from django.http import HttpRequest

from casino.accounts.actors import Actor, Right
from casino.accounts.callers import Caller
from casino.accounts.tokens import Session

PREFIX = "/api/v1"

Method = Literal["GET", "POST", "PUT", "PATCH", "DELETE"]
# `public` takes a player's token if there is one, and `anonymous` ignores it. A right asks for a key that has it.
Access = Literal["anonymous", "public", "player"] | Right
Handler = TypeVar("Handler", bound=Callable[..., Any])


@dataclass(frozen=True)
class Call:
    request: HttpRequest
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


@dataclass(frozen=True)
class Route:
    method: Method
    path: str
    handler: Callable[..., Any]
    access: Access
    status: int
    key_required: bool
    other_media: tuple[str, ...]
    may_be_pending: bool
    logs_refusal_as: str | None

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self.handler, include_extras=True)

    @property
    def is_command(self) -> bool:
        """A command runs as one transaction, and honours `Idempotency-Key`."""
        return self.method != "GET" and self.access not in ("anonymous", "public")


ROUTES: list[Route] = []


def route(
    method: Method,
    path: str,
    access: Access,
    *,
    status: int = 200,
    key_required: bool = False,
    other_media: tuple[str, ...] = (),
    may_be_pending: bool = False,
    logs_refusal_as: str | None = None,
) -> Callable[[Handler], Handler]:
    """`other_media` names what it can answer besides JSON. The handler's name is the operation's id.

    With `may_be_pending`, it answers 202 until its work is done.
    With `logs_refusal_as`, a refusal by a limit or a block is recorded as that kind of player activity.
    """

    def register(handler: Handler) -> Handler:
        ROUTES.append(
            Route(
                method,
                path,
                handler,
                access,
                status,
                key_required,
                other_media,
                may_be_pending,
                logs_refusal_as,
            )
        )
        return handler

    return register
