from casino.api.inputs import Id
from casino.api.operator.players import Justified
from casino.api.paging import Page
from casino.api.player.hands import HandsQuery, ProofView, hands_page
from casino.api.routes import Call, route
from casino.operations import games
from casino.serializers.events import EventView, event_views
from casino.serializers.hands import HandView, hand_view, stored_hand_views
from games import queries


class AllHandsQuery(HandsQuery):
    player: Id | None = None


@route("GET", "/operator/hands", "read")
def list_all_hands(call: Call, query: AllHandsQuery) -> Page[HandView]:
    """Hands, newest first."""
    return hands_page(call, query, query.player)


@route("GET", "/operator/hands/{hand_id}", "read")
def get_any_hand(call: Call, hand_id: str) -> HandView:
    """A hand. While it is open, staff see no more than a spectator."""
    return stored_hand_views([queries.hand(hand_id)], None)[0]


@route("GET", "/operator/hands/{hand_id}/events", "read")
def list_any_hand_events(call: Call, hand_id: str) -> Page[EventView]:
    """A hand step by step."""
    return Page(results=event_views(queries.hand_events(queries.hand(hand_id).id)), next=None)


@route("GET", "/operator/hands/{hand_id}/proof", "read")
def get_any_proof(call: Call, hand_id: str) -> ProofView:
    """A hand's proof."""
    return queries.proof(queries.hand(hand_id))


@route("POST", "/operator/hands/{hand_id}/void", "manage")
def void_hand(call: Call, hand_id: str, body: Justified) -> HandView:
    """Cancel an open hand and return every stake. Its players see the reason."""
    return hand_view(games.void_hand(call.actor, hand_id, reason=body.reason))
