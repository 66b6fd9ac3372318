from typing import Annotated

from pydantic import Field

from casino.api.inputs import Amount, Line
from casino.api.player.hands import Bets
from casino.api.routes import Call, route
from casino.serializers.tables import TableDetails, serialize_table
from games import live
from games.engine.cards import MAX_SEATS
from games.engine.documents import ClientSeed, Document

SeatNumber = Annotated[int, Field(ge=1, le=MAX_SEATS)]


class SeatRequest(Document):
    """A request for a seat. Without a `seat`, you get the lowest free one."""

    seat: SeatNumber | None = None


class ExtraSpotBet(Document):
    """A bet on an extra spot. It is played blind, so `bets` includes the raise."""

    seat: SeatNumber
    bets: Bets


class LiveBet(Document):
    bets: Bets
    client_seed: ClientSeed | None = None
    terms: Line | None = None
    extra_spots: Annotated[list[ExtraSpotBet], Field(max_length=MAX_SEATS)] = []


class BankOffer(Document):
    amount: Amount
    client_seed: ClientSeed | None = None


@route("POST", "/tables/{slug}/seat", "player")
def sit_down(call: Call, slug: str, body: SeatRequest) -> TableDetails:
    """Take a seat. You can hold one seat at one table."""
    return serialize_table(live.sit(player=call.player, table=slug, seat=body.seat), call.player)


@route("DELETE", "/tables/{slug}/seat", "player")
def leave(call: Call, slug: str) -> TableDetails:
    """Leave, withdrawing any undealt bet. Refused while you have money in a round that is being played."""
    return serialize_table(live.leave(player=call.player, table=slug), call.player)


@route("PUT", "/tables/{slug}/bet", "player", logs_refusal_as="bet_refused")
def place_bet(call: Call, slug: str, body: LiveBet) -> TableDetails:
    """Place or replace your bet for the next round."""
    stream = live.place_bet(
        player=call.player,
        table=slug,
        bets=body.bets,
        extra_spots=[(spot.seat, spot.bets) for spot in body.extra_spots],
        client_seed=body.client_seed,
        terms=body.terms,
    )
    return serialize_table(stream, call.player)


@route("DELETE", "/tables/{slug}/bet", "player")
def withdraw_bet(call: Call, slug: str) -> TableDetails:
    """Take your bet back before the window closes."""
    return serialize_table(live.withdraw_bet(player=call.player, table=slug), call.player)


@route("PUT", "/tables/{slug}/bank", "player", logs_refusal_as="bet_refused")
def offer_bank(call: Call, slug: str, body: BankOffer) -> TableDetails:
    """Make or change a standing offer to bank. The amount is held while you have the button."""
    return serialize_table(live.offer_bank(player=call.player, table=slug, **dict(body)), call.player)


@route("DELETE", "/tables/{slug}/bank", "player")
def withdraw_offer(call: Call, slug: str) -> TableDetails:
    """Withdraw your offer. With bets on the felt, this takes effect when the round ends."""
    return serialize_table(live.withdraw_offer(player=call.player, table=slug), call.player)
