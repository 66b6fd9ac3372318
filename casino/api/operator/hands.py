from django.http import HttpResponse
from typing_extensions import TypedDict

from casino.accounts.users import match_player
from casino.api.inputs import Line, PlayerFilter, ReasonRequired
from casino.api.paging import Page
from casino.api.player.hands import HandsQuery, ProofJson, ProofQuery, hands_page
from casino.api.routes import Call, route
from casino.operations import games
from casino.serializers import dispute_file
from casino.serializers.accounts import RevealedSeed, serialize_reveal
from casino.serializers.events import PublicEvent, serialize_events
from casino.serializers.hands import HandDetails, serialize_hand, serialize_stored_hands
from games import queries, receipts

# Some client generators know a file only as a stream of bytes.
_FILE = ("application/zip", "application/octet-stream")


class HandReveal(TypedDict):
    """`revealed` is null while the seed has a hand in play. It is then revealed when that hand ends."""

    revealed: RevealedSeed | None


class AllHandsQuery(HandsQuery):
    player: PlayerFilter | None = None
    brand: Line | None = None


@route("GET", "/operator/hands", "read")
def list_all_hands(call: Call, query: AllHandsQuery) -> Page[HandDetails]:
    """Hands, newest first."""
    player = match_player(query.player, query.brand) if query.player else None
    if query.player and not player:
        return Page(results=[], next=None)
    return hands_page(call, query, player, brand=query.brand)


@route("GET", "/operator/hands/{hand_id}", "read")
def get_any_hand(call: Call, hand_id: str) -> HandDetails:
    """A hand. While it is open, staff see no more than a spectator."""
    return serialize_stored_hands([queries.hand(hand_id)], None)[0]


@route("GET", "/operator/hands/{hand_id}/events", "read")
def list_any_hand_events(call: Call, hand_id: str) -> Page[PublicEvent]:
    """A hand step by step."""
    return Page(results=serialize_events(queries.hand_events(queries.hand(hand_id).id)), next=None)


@route("GET", "/operator/hands/{hand_id}/proof", "read")
def get_any_proof(call: Call, hand_id: str, query: ProofQuery) -> ProofJson:
    """A hand's proof."""
    return receipts.proof_of(queries.hand(hand_id), query.version)


@route("POST", "/operator/hands/{hand_id}/reveal", "investigate")
def reveal_seed_of_hand(call: Call, hand_id: str, body: ReasonRequired) -> HandReveal:
    """Reveal the server seed that dealt a hand, now or as soon as it has no hand in play."""
    reveal = games.reveal_seed_of_hand(call.actor, hand_id, reason=body.reason)
    return HandReveal(revealed=serialize_reveal(reveal) if reveal else None)


@route("GET", "/operator/hands/{hand_id}/dispute-file", "read", other_media=_FILE)
def download_dispute_file(call: Call, hand_id: str) -> HttpResponse:
    """A zip file with the hand's proof, steps and money, and a summary to read."""
    response = dispute_file.response(hand_id)
    response["Content-Type"] = call.request.get_preferred_type(_FILE) or _FILE[0]
    return response


@route("POST", "/operator/hands/{hand_id}/void", "manage")
def void_hand(call: Call, hand_id: str, body: ReasonRequired) -> HandDetails:
    """Cancel an open hand and return every stake. Its players see the reason."""
    return serialize_hand(games.void_hand(call.actor, hand_id, reason=body.reason))
