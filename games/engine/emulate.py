"""Settling hands that are written down as JSON, one a line."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Discriminator, Field, Tag

from fairness.shuffle import shuffle
from games.engine import codec
from games.engine.builtin import BUILT_IN
from games.engine.cards import (
    MAX_SEATS,
    Card,
    Deck,
    board_cards,
    dealer_cards,
    parse_cards,
    seat_cards,
    stacked_deck,
)
from games.engine.documents import (
    Cents,
    ClientSeed,
    Document,
    Nonce,
    RakeLine,
    ServerSeed,
    read_document,
)
from games.engine.errors import Invalid, Refusal
from games.engine.forced import ForcedSeat, play_forced
from games.engine.hand_state import Hand
from games.engine.house_rules import RuleSetChanges
from games.engine.rules import RuleSet
from games.engine.settlement import DEFAULT_RAKE, Bank, CapCover
from games.engine.table_config import MAX_PAYOUT

_SeatNumber = Annotated[int, Field(ge=1, le=MAX_SEATS)]
_TwoCards = Annotated[list[str], Field(min_length=2, max_length=2)]
# Without the discriminator, one mistake would be reported once for each form.
_SlugOrChanges = Annotated[
    Annotated[str, Tag("slug")] | Annotated[RuleSetChanges, Tag("inline")],
    Discriminator(lambda value: "inline" if isinstance(value, dict) else "slug"),
]


class _SeatLine(Document):
    seat: _SeatNumber | None = None
    cards: _TwoCards | None = None
    bets: dict[str, Cents]
    actions: list[str] = []


class _BankLine(Document):
    seat: _SeatNumber
    amount: Cents


class _HandLine(Document):
    ruleset: _SlugOrChanges
    board: Annotated[list[str], Field(min_length=5, max_length=5)] | None = None
    dealer: _TwoCards | None = None
    server_seed: ServerSeed | None = None
    client_seed: ClientSeed | None = None
    nonce: Nonce | None = None
    seats: Annotated[list[_SeatLine], Field(min_length=1, max_length=MAX_SEATS)]
    max_payout: Annotated[int, Field(ge=0, le=MAX_PAYOUT)] | None = None
    max_payout_covers: CapCover = "main"
    bank: _BankLine | None = None
    rake: list[RakeLine] | None = None


def emulate(text: str | bytes) -> dict[str, Any]:
    """The answer to one line: the settled hand, or `error` with a `code` and a `detail`."""
    try:
        return _settle(read_document(_HandLine, text))
    except Refusal as refusal:
        hint = (
            " Write each hand as one JSON object on one line."
            if refusal.values.get("field") == "body"
            else ""
        )
        return {"error": {"code": refusal.code, "detail": refusal.detail + hint}}


def _settle(line: _HandLine) -> dict[str, Any]:
    rules = _rules(line.ruleset)
    seats: dict[int, _SeatLine] = {}
    for position, seat in enumerate(line.seats, 1):
        number = seat.seat or position
        if number in seats:
            raise Invalid("seats", f"Seat {number} is used twice.")
        seats[number] = seat
    default_rake = DEFAULT_RAKE if rules.player_banked else ()
    hand = play_forced(
        rules,
        _deck(line, seats),
        [ForcedSeat(number, seat.bets, seat.actions) for number, seat in seats.items()],
        max_payout=line.max_payout,
        max_payout_covers=line.max_payout_covers,
        bank=Bank(line.bank.seat, "bank", line.bank.amount) if line.bank else None,
        rake=default_rake if line.rake is None else [step.step() for step in line.rake],
    )
    return _answer(hand, list(seats))


def _rules(wanted: str | RuleSetChanges) -> RuleSet:
    if isinstance(wanted, RuleSetChanges):
        return wanted.apply_to(_rules(wanted.based_on))
    if rules := BUILT_IN.get(wanted):
        return rules
    raise Invalid("ruleset", f"There is no rule set {wanted[:64]!r}. Built in: {', '.join(BUILT_IN)}.")


def _deck(line: _HandLine, seats: Mapping[int, _SeatLine]) -> Deck:
    if line.server_seed is None and line.client_seed is None and line.nonce is None:
        return stacked_deck(
            _given("board", line.board),
            _given("dealer", line.dealer),
            {number: _given(f"cards of seat {number}", seat.cards) for number, seat in seats.items()},
        )
    if line.server_seed is None or line.client_seed is None or line.nonce is None:
        raise Invalid("server_seed", "To deal from seeds, give all of server_seed, client_seed and nonce.")
    deck = shuffle(line.server_seed, line.client_seed, line.nonce)
    _agree("the board", line.board, board_cards(deck))
    _agree("the dealer", line.dealer, dealer_cards(deck))
    for number, seat in seats.items():
        _agree(f"seat {number}", seat.cards, seat_cards(deck, number))
    return deck


def _given(what: str, texts: list[str] | None) -> tuple[Card, ...]:
    if texts is None:
        raise Invalid("cards", f"Missing: {what}. Give every card, or server_seed, client_seed and nonce.")
    return parse_cards(texts)


def _agree(whom: str, texts: list[str] | None, dealt: tuple[Card, ...]) -> None:
    if texts is not None and parse_cards(texts) != dealt:
        raise Invalid("cards", f"The seeds deal {' '.join(dealt)} to {whom}, not the cards that are given.")


def _answer(hand: Hand, seat_order: list[int]) -> dict[str, Any]:
    spots = {spot.seat: spot for spot in hand.spots}
    answer: dict[str, Any] = {
        "board": list(hand.board),
        "dealer": list(hand.dealer),
        "seats": [
            {"seat": seat, "cards": list(spots[seat].cards), "result": codec.to_plain(spots[seat].result)}
            for seat in seat_order
        ],
    }
    if bank := hand.deal.bank:
        answer["bank"] = {"seat": bank.seat, "amount": bank.amount, **codec.to_plain(hand.bank_result)}
    return answer
