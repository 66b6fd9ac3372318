"""A table as one reader may see it."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NotRequired, cast

from typing_extensions import TypedDict

from casino.accounts.names import usernames
from casino.serializers.hands import HandDetails, serialize_stored_hands
from fairness import seeds
from fairness.seeds import Seeds
from games import receipts, rulesets, timekeeping
from games.affordability import why_offer_is_skipped, without_holds
from games.engine.documents import rake_lines
from games.engine.hand_state import Spot
from games.engine.settlement import CapCover
from games.engine.stakes import Limit, Stake
from games.engine.table import terms_token
from games.engine.table_config import Clocks, Mode, TableStatus
from games.engine.table_state import Phase, Seat, Table
from games.engine.upkeep import MAX_ROUNDS_SAT_OUT
from games.projections import table_stream
from games.store import Stream
from wallet.purse import read_purse


class TableExtraSpot(TypedDict):
    seat: int
    bets: dict[str, int]


class SkippedOffer(TypedDict):
    """The `code` and values of the refusal that the offer would meet if it were made again."""

    code: str
    needed: NotRequired[int]
    available: NotRequired[int]
    kind: NotRequired[str]
    period: NotRequired[str]
    limit: NotRequired[int]
    resets_at: NotRequired[datetime | None]
    minimum: NotRequired[int]


class TableSeat(TypedDict):
    """`bets` is what the seat has on the felt, or null. `offer` is its standing offer to bank, in minor units.

    Only your own seat has the fields from `rounds_left` on. You keep it if you sit out that many more rounds, and
    lose it at `idle_until` if nobody bets. `offer_skipped` is null unless the button is passing your offer by.
    """

    seat: int
    player: str
    you: bool
    bets: dict[str, int] | None
    offer: NotRequired[int | None]
    extra_spots: NotRequired[list[TableExtraSpot]]
    rounds_left: NotRequired[int]
    idle_until: NotRequired[datetime | None]
    offer_skipped: NotRequired[SkippedOffer | None]


class TableFairness(TypedDict):
    server_seed_hash: str
    next_server_seed_hash: str
    nonce: int


class NamedRound(TypedDict):
    chain: str
    round: int


class TableDrawing(TypedDict):
    """The beacon's round that the table waits for. It exists from `due_at`."""

    round_id: str
    beacon: NamedRound
    due_at: datetime


class TableBank(TypedDict):
    seat: int
    amount: int


class TableDetails(TypedDict):
    """Fields from `seat_count` on are a live table's, and those from `rake` on the card room's.

    While a round has a bet, players see the terms that it was opened under. Send `terms` with a bet, and it is
    refused if anything that it depends on has changed. A table that is `out_of_order` shows as closed and empty.
    Only a table in the phase `drawing` has `drawing` and `receipt`.
    `may_show` is false if the table or its rule set forbids showing cards.
    """

    slug: str
    name: str
    ruleset: str
    mode: Mode
    currency: str
    status: TableStatus
    out_of_order: bool
    limits: dict[str, Limit]
    max_payout: int | None
    max_payout_covers: CapCover
    may_show: bool
    advice: bool
    min_cycle: float
    terms: str
    seat_count: NotRequired[int]
    clocks: NotRequired[Clocks]
    seed_rounds: NotRequired[int]
    beacon: NotRequired[bool]
    phase: NotRequired[Phase]
    deadline: NotRequired[datetime | None]
    server_time: NotRequired[datetime]
    version: NotRequired[int]
    seats: NotRequired[list[TableSeat]]
    hand: NotRequired[HandDetails | None]
    fairness: NotRequired[TableFairness]
    drawing: NotRequired[TableDrawing]
    receipt: NotRequired[str]
    rake: NotRequired[list[dict[str, int]]]
    min_bank: NotRequired[int]
    max_spots: NotRequired[int]
    bank: NotRequired[TableBank | None]


def serialize_table(stream: Stream, viewer: str | None, *, latest: bool = False) -> TableDetails:
    return serialize_tables([stream], viewer, latest=latest)[0]


def serialize_tables(
    streams: Sequence[Stream], viewer: str | None, *, latest: bool = False
) -> list[TableDetails]:
    """With `latest`, the operator's newest settings are shown even where they wait for the next round."""
    live = [stream for stream in streams if stream.table.config.mode == "live"]
    seeds_by_stream = seeds.read_many([stream.id for stream in live])
    names = usernames(seat.player for stream in live for seat in stream.table.seats)
    hands = serialize_stored_hands([stream.table.hand for stream in live if stream.table.hand], viewer)
    hand_by_table = {hand["table"]: hand for hand in hands}
    results = [_settings(stream, latest) for stream in streams]
    for data, stream in zip(results, streams, strict=True):
        if data["mode"] == "live":
            _add_play(data, stream, viewer, names, seeds_by_stream[stream.id])
            data["hand"] = hand_by_table.get(data["slug"])
    return results


def _settings(stream: Stream, latest: bool) -> TableDetails:
    table = stream.table
    config, terms = table.config, table.config if latest else table.terms
    data = TableDetails(
        slug=config.slug,
        name=config.name,
        ruleset=terms.ruleset,
        mode=config.mode,
        currency=config.currency,
        status=config.status,
        out_of_order=stream.out_of_order,
        limits=terms.limits,
        max_payout=terms.max_payout,
        max_payout_covers=terms.max_payout_covers,
        may_show=terms.may_show and rulesets.get(terms.ruleset).may_show,
        advice=config.advice,
        min_cycle=terms.min_cycle,
        terms=terms_token(table),
    )
    if config.mode == "live":
        data.update(
            {
                "seat_count": config.seat_count,
                "clocks": terms.clocks,
                "seed_rounds": config.seed_rounds,
                "beacon": terms.beacon,
            }
        )
    if terms.min_bank is not None:
        data.update(
            {"rake": rake_lines(terms.rake), "min_bank": terms.min_bank, "max_spots": terms.max_spots}
        )
        data["bank"] = TableBank(seat=table.bank.seat, amount=table.bank.amount) if table.bank else None
    return data


def _add_play(
    data: TableDetails, stream: Stream, viewer: str | None, names: Mapping[str, str], seed: Seeds
) -> None:
    table = stream.table
    data.update(
        {
            "phase": table.phase,
            "deadline": table.deadline,
            "server_time": timekeeping.roughly_now(),
            "version": stream.version,
            "seats": [_seat(table, seat, viewer, names, banked="min_bank" in data) for seat in table.seats],
            "fairness": TableFairness(
                server_seed_hash=seed.server_seed_hash,
                next_server_seed_hash=seed.next_server_seed_hash,
                nonce=seed.nonce,
            ),
        }
    )
    if drawing := table.drawing:
        named = NamedRound(chain=drawing.beacon.chain, round=drawing.beacon.round)
        data["drawing"] = TableDrawing(round_id=drawing.round_id, beacon=named, due_at=drawing.due_at)
        data["receipt"] = receipts.of_drawing(table.config.slug, drawing)


def _seat(
    table: Table, seat: Seat, viewer: str | None, names: Mapping[str, str], *, banked: bool
) -> TableSeat:
    spots: Sequence[Spot | Stake] = seat.stakes
    if table.phase == "playing" and table.hand:
        spots = [spot for spot in table.hand.spots if spot.player == seat.player]
    data = TableSeat(
        seat=seat.number,
        player=names[seat.player],
        you=seat.player == viewer,
        bets=next((spot.bets for spot in spots if not spot.blind), None),
    )
    if banked:
        data["offer"] = seat.offer.amount if seat.offer else None
        data["extra_spots"] = [TableExtraSpot(seat=spot.seat, bets=spot.bets) for spot in spots if spot.blind]
    if seat.player == viewer:
        data["rounds_left"] = MAX_ROUNDS_SAT_OUT - 1 - seat.rounds_sat_out
        data["idle_until"] = table.idle_until(seat) if table.phase == "waiting" else None
        if banked:
            data["offer_skipped"] = _skipped_offer(table, seat)
    return data


def _skipped_offer(table: Table, seat: Seat) -> SkippedOffer | None:
    if seat.offer is None or table.terms.min_bank is None or table.holds_button(seat):
        return None
    # The button moves between rounds, when nothing is held for a bet here.
    purse = without_holds(read_purse(seat.player, timekeeping.now()), [table_stream(table.config.slug)])
    refusal = why_offer_is_skipped(purse, table.terms.min_bank, seat.offer)
    if refusal is None:
        return None
    values = {name: value for name, value in refusal.values.items() if name in SkippedOffer.__annotations__}
    return cast(SkippedOffer, {"code": refusal.code, **values})
