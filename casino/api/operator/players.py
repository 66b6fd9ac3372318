from datetime import datetime
from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from casino.accounts import credentials, redaction
from casino.accounts.brands import find_brand
from casino.accounts.models import Role, User, name_key
from casino.accounts.users import find_player
from casino.api.inputs import Day, Line, ReasonOptional, ReasonRequired
from casino.api.paging import CursorQuery, Page, next_url
from casino.api.player.protection import Exclusion, ExclusionRequest, LimitChanges, exclusion_of
from casino.api.routes import Call, route
from casino.core.currencies import CurrencyCode
from casino.core.errors import Invalid
from casino.operations import personal_data, players
from casino.serializers.accounts import (
    PlayerDetails,
    PlayerLimits,
    PlayerStatus,
    SeedRotation,
    serialize_limits,
    serialize_player_details,
    serialize_rotation,
)
from wallet.models import Account


class NewPlayer(ReasonOptional):
    """A new player. `username` is shown at tables; `external_id`, your own id within the `brand`, never is.

    The `currency` is theirs for good, and is by default the casino's.
    """

    username: Line
    date_of_birth: Day
    external_id: Line | None = None
    brand: Line | None = None
    currency: CurrencyCode | None = None


class StatusChange(ReasonRequired):
    """What is left out stays as it is. Null removes a `display_name` or an `external_id`."""

    # It counts only if it is sent. A factory keeps the default out of the schema, or clients would always send it.
    status: Annotated[PlayerStatus, Field(default_factory=lambda: "active")]
    username: Line | None = None
    display_name: Line | None = None
    external_id: Line | None = None
    date_of_birth: Day | None = None


class OperatorLimitChanges(LimitChanges, ReasonOptional):
    pass


class OperatorExclusion(ExclusionRequest, ReasonOptional):
    pass


class PlayersQuery(CursorQuery):
    brand: Line | None = None
    external_id: Line | None = None
    username: Line | None = None


class IssuedToken(TypedDict):
    """A new token. `launch_url` opens the web client, logged in. Its `code` works once, within ten minutes."""

    token: str
    expires_at: datetime
    launch_url: str


class ResetLink(TypedDict):
    """`reset_url` opens the web client. Another client sends its `code` to `POST /password/reset`."""

    reset_url: str
    code: str
    expires_at: datetime


class RevokedTokens(TypedDict):
    revoked: int


@route("POST", "/operator/players", "manage", status=201)
def create_player(call: Call, body: NewPlayer) -> PlayerDetails:
    """Open an account for a player whom you have identified. It starts empty."""
    return serialize_player_details(players.create(call.actor, **dict(body)))


@route("GET", "/operator/players", "read")
def list_players(call: Call, query: PlayersQuery) -> Page[PlayerDetails]:
    """Players, newest first."""
    rows = User.objects.filter(role=Role.PLAYER).order_by("-id")
    filters = {
        "id__lt": query.cursor,
        "brand": query.brand and find_brand(query.brand),
        "external_id": query.external_id,
        "username_key": query.username and name_key(query.username),
    }
    if call.request.GET.get("external_id") == "":
        # An id that the caller failed to fill in must not match everyone.
        rows = rows.none()
    users = list(
        rows.filter(**{field: value for field, value in filters.items() if value})[: query.limit + 1]
    )
    accounts = Account.objects.in_bulk([user.id for user in users])
    return Page(
        results=[serialize_player_details(user, accounts[user.id]) for user in users[: query.limit]],
        next=next_url(call, [user.id for user in users], query.limit),
    )


@route("GET", "/operator/players/{player_id}", "read")
def get_player(call: Call, player_id: str) -> PlayerDetails:
    """A player, with their wallet."""
    return serialize_player_details(find_player(player_id))


@route("PATCH", "/operator/players/{player_id}", "protect")
def set_player_status(call: Call, player_id: str, body: StatusChange) -> PlayerDetails:
    """Correct a player's details, or suspend or reinstate. A suspension stops bets and deposits; open hands finish."""
    corrections = body.model_dump(include=set(personal_data.CORRECTABLE), exclude_unset=True)
    has_status = "status" in body.model_fields_set
    if not (corrections or has_status):
        raise Invalid("status", "Give a status, or a detail to correct.")
    reason = redaction.redact(body.reason, player_id)
    if corrections:
        personal_data.correct(call.actor, player_id, corrections, reason=reason)
    if has_status:
        players.set_suspended(call.actor, player_id, body.status == "suspended", reason=reason)
    return serialize_player_details(find_player(player_id))


@route("POST", "/operator/players/{player_id}/tokens", "manage", status=201)
def issue_token(call: Call, player_id: str, body: ReasonOptional) -> IssuedToken:
    """A token for your own client, and a link into the built-in one."""
    token, expires_at, code = players.issue_token(call.actor, player_id, reason=body.reason)
    return IssuedToken(token=token, expires_at=expires_at, launch_url=call.url(f"/?code={code}"))


@route("DELETE", "/operator/players/{player_id}/tokens", "protect")
def revoke_tokens(call: Call, player_id: str, body: ReasonRequired) -> RevokedTokens:
    """Revoke all of a player's tokens, launch codes and reset links."""
    return RevokedTokens(revoked=players.revoke_tokens(call.actor, player_id, reason=body.reason))


@route("POST", "/operator/players/{player_id}/password-reset", "manage", status=201)
def issue_reset_link(call: Call, player_id: str, body: ReasonRequired) -> ResetLink:
    """A link with which the player chooses a new password. It works once, within 30 minutes."""
    code, expires_at = credentials.issue_reset_code(call.actor, player_id, reason=body.reason)
    return ResetLink(reset_url=call.url(credentials.reset_path(code)), code=code, expires_at=expires_at)


@route("GET", "/operator/players/{player_id}/limits", "read")
def get_player_limits(call: Call, player_id: str) -> PlayerLimits:
    """The limits in force, and who set them."""
    return serialize_limits(find_player(player_id).id)


@route("PUT", "/operator/players/{player_id}/limits", "protect")
def set_player_limits(call: Call, player_id: str, body: OperatorLimitChanges) -> PlayerLimits:
    """Change the operator's limits on a player. The player's own stay, and the stricter one wins."""
    players.set_limits(call.actor, player_id, body.by_slot(), reason=body.reason)
    return serialize_limits(player_id)


@route("POST", "/operator/players/{player_id}/limits/confirm", "manage")
def confirm_player_limits(call: Call, player_id: str, body: ReasonOptional) -> PlayerLimits:
    """Apply the operator's loosenings that have waited 24 hours."""
    players.confirm_limits(call.actor, player_id, reason=body.reason)
    return serialize_limits(player_id)


@route("GET", "/operator/players/{player_id}/exclusion", "read")
def get_player_exclusion(call: Call, player_id: str) -> Exclusion:
    """When a player's exclusion ends."""
    return exclusion_of(find_player(player_id).id)


@route("POST", "/operator/players/{player_id}/exclusion", "protect")
def exclude_player(call: Call, player_id: str, body: OperatorExclusion) -> Exclusion:
    """Exclude a player. A longer exclusion that is running stays."""
    return Exclusion(until=players.exclude(call.actor, player_id, body.days, reason=body.reason))


@route("POST", "/operator/players/{player_id}/seeds/rotate", "investigate")
def rotate_player_seed(call: Call, player_id: str, body: ReasonRequired) -> SeedRotation:
    """Reveal a player's server seed, now or as soon as their open hand ends."""
    return serialize_rotation(player_id, players.rotate_seed(call.actor, player_id, reason=body.reason))
