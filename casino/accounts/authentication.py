"""DRF's authentication and permission classes for player tokens and API keys."""

from dataclasses import dataclass
from typing import Any, Literal, cast

from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from casino.accounts import tokens
from casino.accounts.actors import Actor, Right
from casino.accounts.tokens import Session

# `public` takes a player's token if there is one, and `anonymous` ignores it. A right asks for a key that has it.
Access = Literal["anonymous", "public", "player"] | Right


@dataclass(frozen=True)
class Caller:
    """An API request's `user`: a player's session, an API key's actor, or neither for an anonymous client."""

    session: Session | None = None
    actor: Actor | None = None


def caller_of(request: Request) -> Caller:
    return cast(Caller, request.user)


class BearerAuthentication(BaseAuthentication):
    """Reads `Authorization: Bearer TOKEN`, where the token is a player's or an API key."""

    def authenticate(self, request: Request) -> tuple[Caller, None] | None:
        header = request.META.get("HTTP_AUTHORIZATION")
        if not header:
            return None
        scheme, _, secret = header.strip().partition(" ")
        secret = secret.strip() if scheme.lower() == "bearer" else ""
        if secret.startswith(tokens.KEY_PREFIX):
            if key := tokens.find_key(secret):
                return Caller(actor=Actor.of(key)), None
        elif secret and (session := tokens.find_session(secret)):
            return Caller(session=session), None
        raise AuthenticationFailed("The bearer token is unknown, expired or revoked. Log in again.")


class HasAccess(BasePermission):
    """Requires the credential that the view's `access` names."""

    def has_permission(self, request: Request, view: Any) -> bool:
        access, caller = view.access, caller_of(request)
        if access in ("anonymous", "public"):
            return True
        if not request.successful_authenticator:
            raise NotAuthenticated("Send a token, as `Authorization: Bearer TOKEN`.")
        if access == "player":
            self.message = "This route takes a player's token, not an API key."
            return caller.session is not None
        if caller.actor is None:
            self.message = "This route takes an API key, not a player's token."
            return False
        self.message = f"The {caller.actor.role} role may not do this."
        return caller.actor.may(access)
