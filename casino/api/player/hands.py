from typing import Annotated, Any

from pydantic import Field

from casino.accounts.brands import find_brand, players_of
from casino.api.hand_answers import HandAnswer
from casino.api.inputs import Id, Line, Moment, Query, QueryNumber
from casino.api.paging import CursorQuery, Page, next_url
from casino.api.routes import Call, route
from casino.core.periods import parse_period
from casino.serializers.events import PublicEvent, serialize_events
from casino.serializers.hands import HandDetails, serialize_stored_hands
from games import play, queries, receipts, rulesets
from games.engine.cards import parse_cards
from games.engine.documents import Cents, ClientSeed, Document
from games.engine.hand_state import HandStatus
from games.engine.proof import Proof
from games.engine.rules import MAX_BETS, Action, StreetName
from games.history import HistoryFilter
from games.projections import PlayerResult

Bets = Annotated[dict[str, Cents], Field(max_length=MAX_BETS, examples=[{"ante": 1000, "trips": 500}])]
# The engine builds a proof as plain JSON; `Proof` is its schema.
ProofJson = Annotated[dict[str, Any], Proof]


class Deal(Document):
    """A `client_seed` stays in force for later hands."""

    table: Annotated[Id, Field(examples=["ultimate-solo"])]
    bets: Bets
    client_seed: ClientSeed | None = None
    terms: Line | None = None


class Move(Document):
    street: StreetName
    action: Action


class CardsToShow(Document):
    cards: Annotated[list[Annotated[str, Field(max_length=8)]], Field(min_length=1, max_length=2)]


class HandsQuery(CursorQuery):
    status: HandStatus | None = None
    table: Id | None = None


class HistoryQuery(HandsQuery):
    """`result` is your own. The period runs from `since` up to but not including `until`, by the time of the deal."""

    ruleset: Id | None = None
    result: PlayerResult | None = None
    since: Moment | None = None
    until: Moment | None = None


class ProofQuery(Query):
    """Version 2 is signed. Without `version`, a hand is sent in the first version that can describe it."""

    version: Annotated[QueryNumber, Field(ge=1, le=2)] | None = None


@route("POST", "/hands", "player", status=201, logs_refusal_as="bet_refused")
def deal(call: Call, body: Deal) -> HandAnswer:
    """Bet and be dealt a hand at a solo table."""
    return play.deal(player=call.player, **dict(body))


@route("POST", "/hands/{hand_id}/actions", "player")
def act(call: Call, hand_id: str, body: Move) -> HandAnswer:
    """Decide, at a solo or a live table. Naming the street makes a double click harmless."""
    return play.act(player=call.player, hand_id=hand_id, street=body.street, action=body.action)


@route("POST", "/hands/{hand_id}/show", "player")
def show_cards(call: Call, hand_id: str, body: CardsToShow) -> HandAnswer:
    """Turn one or both of your hole cards up for the table."""
    return play.show(player=call.player, hand_id=hand_id, cards=parse_cards(body.cards))


@route("GET", "/hands", "player")
def list_hands(call: Call, query: HistoryQuery) -> Page[HandDetails]:
    """The hands that you played or banked, newest first."""
    if query.ruleset:
        rulesets.named_in("ruleset", query.ruleset)
    period = parse_period(query.since, query.until)
    matching = HistoryFilter(query.ruleset, query.result, period.since, period.until)
    return hands_page(call, query, call.player, matching)


@route("GET", "/hands/{hand_id}", "player")
def get_hand(call: Call, hand_id: str) -> HandDetails:
    """One of your solo hands, or any live hand."""
    return serialize_stored_hands([queries.hand_for(call.player, hand_id)], call.player)[0]


@route("GET", "/hands/{hand_id}/events", "player")
def list_hand_events(call: Call, hand_id: str) -> Page[PublicEvent]:
    """The hand step by step. Hole cards appear once they are shown or the hand is settled."""
    return Page(
        results=serialize_events(queries.hand_events(queries.hand_for(call.player, hand_id).id)), next=None
    )


@route("GET", "/hands/{hand_id}/proof", "player")
def get_proof(call: Call, hand_id: str, query: ProofQuery) -> ProofJson:
    """All that is needed to check the hand. It is complete once the server seed is revealed."""
    return receipts.proof_of(queries.hand_for(call.player, hand_id), query.version)


def hands_page(
    call: Call,
    query: HandsQuery,
    player: str | None,
    matching: HistoryFilter | None = None,
    brand: str | None = None,
) -> Page[HandDetails]:
    ids = queries.hand_ids(
        player=player,
        table=query.table,
        status=query.status,
        matching=matching,
        among=players_of(find_brand(brand).slug) if brand else None,
        before=query.cursor,
        count=query.limit + 1,
    )
    # Reading a hand applies its overdue clock, which may end it.
    hands = [hand for hand in queries.hands(ids[: query.limit]) if query.status in (None, hand.status)]
    return Page(results=serialize_stored_hands(hands, call.viewer), next=next_url(call, ids, query.limit))
