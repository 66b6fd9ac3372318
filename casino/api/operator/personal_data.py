from datetime import datetime
from typing import Literal

from django.http import FileResponse

from casino.accounts.users import find_player
from casino.api.inputs import Query, ReasonRequired
from casino.api.routes import Call, route
from casino.operations import personal_data
from casino.serializers import personal_data as files
from casino.serializers.accounts import PlayerDetails, serialize_player_details


class PersonalDataQuery(Query):
    format: Literal["json", "html"] | None = None


class ErasedPlayer(PlayerDetails):
    """The account after its erasure.

    Until `restricted_until`, the same person gets its blocks and limits if they come back. `mentions` counts the
    `staff_actions`, `payments` and `hands` whose text still holds one of the erased details.
    """

    restricted_until: datetime | None
    mentions: dict[str, int]


@route("GET", "/operator/players/{player_id}/personal-data", "export", other_media=("text/html",))
def get_personal_data(
    call: Call, player_id: str, query: PersonalDataQuery
) -> files.PersonalData | FileResponse:
    """All that is held on a player: as JSON, or with `format=html` as one page that they can read."""
    prefers_html = call.request.get_preferred_type(["application/json", "text/html"]) == "text/html"
    return files.response(call.actor, player_id, query.format or ("html" if prefers_html else "json"))


@route("POST", "/operator/players/{player_id}/closure", "protect")
def close_account(call: Call, player_id: str, body: ReasonRequired) -> PlayerDetails:
    """Close an account: no login, bet or deposit. Its balance can still be withdrawn."""
    personal_data.close(call.actor, player_id, reason=body.reason)
    return serialize_player_details(find_player(player_id))


@route("DELETE", "/operator/players/{player_id}/closure", "manage")
def reopen_account(call: Call, player_id: str, body: ReasonRequired) -> PlayerDetails:
    """Reopen a closed account. An exclusion, or a suspension from before it was closed, stays."""
    personal_data.reopen(call.actor, player_id, reason=body.reason)
    return serialize_player_details(find_player(player_id))


@route("POST", "/operator/players/{player_id}/erasure", "manage")
def erase_player(call: Call, player_id: str, body: ReasonRequired) -> ErasedPlayer:
    """Close an account and remove its names, external id, date of birth and credentials, for good.

    It answers 409 `hand_open` or `money_open` until every hand is over and the balance is paid out.
    """
    erased = personal_data.erase(call.actor, player_id, reason=body.reason)
    details = serialize_player_details(erased.user)
    return ErasedPlayer(**details, restricted_until=erased.restricted_until, mentions=erased.mentions)
