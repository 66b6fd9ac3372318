from typing import Annotated, Any

from pydantic import Field

from casino.api.inputs import Id, Line
from casino.api.paging import ByCursor, Page, next_url
from casino.api.routes import Call, route
from casino.serializers.events import EventView, event_views
from casino.serializers.hands import HandView, hand_view, stored_hand_views
from games import play, queries
from games.engine.cards import parse_cards
from games.engine.documents import Cents, ClientSeed, Document
from games.engine.hand_state import HandStatus
from games.engine.proof import Proof
from games.engine.rules import MAX_BETS, Action, StreetName

Bets = Annotated[dict[str, Cents], Field(max_length=MAX_BETS, examples=[{"ante": 1000, "trips": 500}])]
# The engine builds a proof as plain JSON; `Proof` is its schema.
ProofView = Annotated[dict[str, Any], Proof]


class Deal(Document):
    """A `client_seed` stays in force for later hands."""

    table: Annotated[Id, Field(examples=["ultimate-solo"])]
    bets: Bets
    client_seed: ClientSeed | None = None
    terms: Line | None = None


class Move(Document):
    street: StreetName
    action: Action


class Showing(Document):
    cards: Annotated[list[Annotated[str, Field(max_length=8)]], Field(min_length=1, max_length=2)]


class HandsQuery(ByCursor):
    status: HandStatus | None = None
    table: Id | None = None


@route("POST", "/hands", "player", status=201, logs_refusal_as="bet_refused")
def deal(call: Call, body: Deal) -> HandView:
    """Bet and be dealt a hand at a solo table."""
    return hand_view(play.deal(player=call.player, **dict(body)))


@route("POST", "/hands/{hand_id}/actions", "player")
def act(call: Call, hand_id: str, body: Move) -> HandView:
    """Decide, at a solo or a live table. Naming the street makes a double click harmless."""
    return hand_view(play.act(player=call.player, hand_id=hand_id, street=body.street, action=body.action))


@route("POST", "/hands/{hand_id}/show", "player")
def show_cards(call: Call, hand_id: str, body: Showing) -> HandView:
    """Turn one or both of your hole cards up for the table."""
    return hand_view(play.show(player=call.player, hand_id=hand_id, cards=parse_cards(body.cards)))


@route("GET", "/hands", "player")
def list_hands(call: Call, query: HandsQuery) -> Page[HandView]:
    """The hands that you played or banked, newest first."""
    return hands_page(call, query, call.player)


@route("GET", "/hands/{hand_id}", "player")
def get_hand(call: Call, hand_id: str) -> HandView:
    """One of your solo hands, or any live hand."""
    return stored_hand_views([queries.hand_for(call.player, hand_id)], call.player)[0]


@route("GET", "/hands/{hand_id}/events", "player")
def list_hand_events(call: Call, hand_id: str) -> Page[EventView]:
    """The hand step by step. Hole cards appear once they are shown or the hand is settled."""
    return Page(
        results=event_views(queries.hand_events(queries.hand_for(call.player, hand_id).id)), next=None
    )


@route("GET", "/hands/{hand_id}/proof", "player")
def get_proof(call: Call, hand_id: str) -> ProofView:
    """All that is needed to check the hand. It is complete once the server seed is revealed."""
    return queries.proof(queries.hand_for(call.player, hand_id))


def hands_page(call: Call, query: HandsQuery, player: str | None) -> Page[HandView]:
    ids = queries.hand_ids(
        player=player, table=query.table, status=query.status, before=query.cursor, count=query.limit + 1
    )
    # Reading a hand applies its overdue clock, which may end it.
    hands = [hand for hand in queries.hands(ids[: query.limit]) if query.status in (None, hand.status)]
    return Page(results=stored_hand_views(hands, call.viewer), next=next_url(call, ids, query.limit))
