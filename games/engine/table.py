"""What players and operators can ask of a table.

Each function takes the state and the facts, and returns new events or raises `Refusal`. Once they are
applied, `upkeep.next_step` says what follows by itself.
"""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta

from games.engine import hand as hands
from games.engine.cards import Card
from games.engine.errors import (
    AlreadySeated,
    BettingClosed,
    HandOpen,
    HandOver,
    IllegalAction,
    Invalid,
    NoBank,
    NotSeated,
    SeatTaken,
    TableClosed,
    TableOccupied,
    TermsChanged,
    Unavailable,
)
from games.engine.facts import Facts
from games.engine.hand_state import Hand
from games.engine.rules import RuleSet
from games.engine.stakes import MAX_STAKE, Limit, Stake, check_wager, open_stake
from games.engine.table_config import TableConfig, check_config
from games.engine.table_state import (
    BankReleased,
    BetPlaced,
    BetWithdrawn,
    Event,
    Offer,
    OfferChanged,
    PlayerLeft,
    PlayerSat,
    Seat,
    Table,
    TableConfigured,
    WindowOpened,
)

Events = Sequence[Event]
Command = Callable[[Table, Facts], Events]
ExtraSpot = tuple[int, Mapping[str, int]]


def terms_token(table: Table) -> str:
    """An opaque value that changes with anything that a bet depends on."""
    terms = table.terms
    limits = sorted((name, limit.min, limit.max) for name, limit in terms.limits.items())
    rake = [(step.start, step.rake) for step in terms.rake]
    bank = table.bank and (table.bank.seat, table.bank.player, table.bank.amount)
    round_number = table.rounds_dealt if terms.mode == "live" else None
    parts: tuple[object, ...] = (
        terms.slug,
        terms.ruleset,
        limits,
        terms.max_payout,
        rake,
        terms.max_spots,
        round_number,
        bank,
    )
    if terms.beacon:
        parts += ("beacon",)
    if (terms.max_payout_covers, terms.may_show) != ("main", True):
        parts += (terms.max_payout_covers, terms.may_show)
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def require_terms(table: Table, token: str | None) -> None:
    if token is not None and token != terms_token(table):
        raise TermsChanged("The table's terms have changed. Read the table again, then bet.")


def require_open(config: TableConfig) -> None:
    if config.status != "open":
        raise TableClosed(f"The table {config.slug} is closed.")


def configure(table: Table | None, config: TableConfig, rules: RuleSet) -> Events:
    check_config(config, rules)
    if (
        table
        and table.seats
        and (config.mode, config.seat_count) != (table.config.mode, table.config.seat_count)
    ):
        raise TableOccupied("The mode and the seats cannot change while anyone is seated.")
    return [] if table and table.config == config else [TableConfigured(config)]


def sit(table: Table, facts: Facts, *, player: str, seat: int | None = None) -> Events:
    _require_live(table)
    require_open(table.config)
    if own := table.seat_of(player):
        raise AlreadySeated(table.config.slug, own.number)
    taken = table.occupants()
    if seat is None:
        seat = next((n for n in range(1, table.config.seat_count + 1) if n not in taken), None)
        if seat is None:
            raise SeatTaken(None)
    _require_seat_exists(table, seat, "seat")
    if seat in taken:
        raise SeatTaken(seat)
    return [PlayerSat(seat, player)]


def leave(table: Table, facts: Facts, *, player: str) -> Events:
    seat = _seat(table, player)
    dealt_in = table.phase == "playing" and table.hand and player in table.hand.players
    if dealt_in or (table.phase == "drawing" and (seat.stakes or table.holds_button(seat))):
        raise HandOpen("You have money in this round. You can leave once it is settled.")
    if table.phase == "betting" and table.holds_button(seat):
        raise HandOpen("Players have bet against your bank. You can leave once the round is over.")
    events: list[Event] = [BetWithdrawn(seat.number, player, "withdrawn")] if seat.stakes else []
    if table.holds_button(seat):
        events.append(BankReleased(seat.number, player))
    return [*events, PlayerLeft(seat.number, player, "left")]


def place_bet(
    table: Table,
    facts: Facts,
    *,
    player: str,
    bets: Mapping[str, int],
    client_seed: str,
    extra_spots: Sequence[ExtraSpot] = (),
    terms: str | None = None,
) -> Events:
    """Whether the player can pay is the wallet's to say, when the hold is placed."""
    _require_live(table)
    require_open(table.config)
    seat = _seat(table, player)
    _require_window(table)
    rules = facts.rules(table.terms.ruleset)
    if rules.player_banked and table.bank is None:
        raise NoBank("Nobody is banking, so no bets are taken.")
    if table.terms.beacon and facts.beacon_chain(table.terms.currency) is None:
        raise Unavailable("This table deals with a beacon, and the casino has none set up.")
    require_terms(table, terms)
    if table.holds_button(seat):
        raise IllegalAction("You hold the button, and the bank makes no bet.")
    own = open_stake(rules, seat=seat.number, player=player, bets=bets, limits=table.terms.limits)
    placed = BetPlaced(
        seat.number, player, (own, *_extra_stakes(table, rules, seat, extra_spots)), client_seed
    )
    if table.phase == "betting":
        repeated = (placed.stakes, client_seed) == (seat.stakes, seat.client_seed)
        return [] if repeated and facts.funds(player).allows(0) else [placed]
    deadline = facts.now + timedelta(seconds=table.config.clocks.betting)
    return [WindowOpened(facts.server_seed_hash, deadline), placed]


def withdraw_bet(table: Table, facts: Facts, *, player: str) -> Events:
    seat = _seat(table, player)
    _require_window(table)
    return [BetWithdrawn(seat.number, player, "withdrawn")] if seat.stakes else []


def offer_bank(table: Table, facts: Facts, *, player: str, amount: int, client_seed: str) -> Events:
    _require_live(table)
    require_open(table.config)
    if table.config.min_bank is None:
        raise IllegalAction("The house banks this table.")
    seat = _seat(table, player)
    rules = facts.rules(table.config.ruleset)
    check_wager(rules, amount, Limit(table.config.min_bank, MAX_STAKE), "bank", "amount")
    offer = Offer(amount, client_seed)
    posted = table.bank.amount if table.bank and table.holds_button(seat) else 0
    # A repeat that the account no longer allows goes on to the wallet, which refuses it by name.
    if offer == seat.offer and facts.funds(player).allows(amount - posted):
        return []
    return [OfferChanged(seat.number, player, offer)]


def withdraw_offer(table: Table, facts: Facts, *, player: str) -> Events:
    seat = _seat(table, player)
    return [OfferChanged(seat.number, player, None)] if seat.offer else []


def act(table: Table, facts: Facts, *, hand_id: str, player: str, street: str, action: str) -> Events:
    hand = _current_hand(table, hand_id)
    available = facts.funds(player).available
    return hands.act(
        dealing(table, facts, hand), hand, player=player, street=street, action=action, available=available
    )


def show(table: Table, facts: Facts, *, hand_id: str, player: str, cards: Sequence[Card]) -> Events:
    hand = _current_hand(table, hand_id)
    return hands.show(dealing(table, facts, hand), hand, player=player, cards=cards)


def void(table: Table, facts: Facts, *, hand_id: str, reason: str) -> Events:
    return hands.void(_current_hand(table, hand_id), reason)


def dealing(table: Table, facts: Facts, hand: Hand) -> hands.Dealing:
    source = hand.deal.fairness
    deck = facts.deck(source.client_seed, source.nonce)
    return hands.Dealing(facts.rules(hand.deal.ruleset), deck, facts.now, pace(table))


def pace(table: Table) -> hands.Pace:
    clocks = table.terms.clocks
    return hands.Pace(timedelta(seconds=clocks.decision), timedelta(seconds=clocks.runout))


def _current_hand(table: Table, hand_id: str) -> Hand:
    if table.hand is None or table.hand.id != hand_id:
        raise HandOver("The hand is over.")
    hands.require_open(table.hand)
    return table.hand


def _require_live(table: Table) -> None:
    if table.config.mode != "live":
        raise Invalid(
            "table", f"{table.config.slug} is a solo table: it has no seats, and you deal your own hands."
        )


def _seat(table: Table, player: str) -> Seat:
    _require_live(table)
    if seat := table.seat_of(player):
        return seat
    raise NotSeated("You have no seat at this table.")


def _require_window(table: Table) -> None:
    if table.phase not in ("waiting", "betting"):
        raise BettingClosed("Betting is closed until the next round.")


def _require_seat_exists(table: Table, seat: int, field: str) -> None:
    if not 1 <= seat <= table.config.seat_count:
        raise Invalid(field, f"This table has seats 1 to {table.config.seat_count}.")


def _extra_stakes(table: Table, rules: RuleSet, own: Seat, extra_spots: Sequence[ExtraSpot]) -> list[Stake]:
    if len(extra_spots) >= table.terms.max_spots:
        raise Invalid("extra_spots", f"This table allows {table.terms.max_spots - 1} extra spots a player.")
    run = sorted([own.number, *(number for number, _ in extra_spots)])
    if run != list(range(run[0], run[0] + len(run))):
        raise Invalid("extra_spots", "Extra spots must form an unbroken run of seats with your own.")
    taken = table.occupants()
    stakes = []
    for index, (number, bets) in enumerate(extra_spots):
        where = f"extra_spots.{index}"
        _require_seat_exists(table, number, f"{where}.seat")
        if taken.get(number, own.player) != own.player:
            raise SeatTaken(number)
        stakes.append(
            open_stake(
                rules,
                seat=number,
                player=own.player,
                bets=bets,
                limits=table.terms.limits,
                blind=True,
                field=f"{where}.bets",
            )
        )
    return stakes
