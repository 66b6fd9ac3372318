"""What a table does by itself: its clocks, the button, and tidying up after a command."""

from dataclasses import replace
from datetime import timedelta

from games.engine import hand as hands
from games.engine import rounds
from games.engine.facts import Facts
from games.engine.hand_state import ClockRestarted, Hand
from games.engine.settlement import Bank
from games.engine.table import Events, dealing, pace
from games.engine.table_state import (
    BankPosted,
    BankReleased,
    BetWithdrawn,
    CancelReason,
    Event,
    LastCallStarted,
    OfferChanged,
    PlayerLeft,
    ResultsStarted,
    RoundEnded,
    Seat,
    Table,
    WindowCancelled,
    WindowClosed,
    evolve,
)

# A clock that is later than this was missed by the service, not by the players.
OUTAGE = timedelta(seconds=5)
MAX_ROUNDS_SAT_OUT = 3


def run_clock(table: Table, facts: Facts) -> Events:
    """Apply the clock if it is due. Early or repeated, this does nothing."""
    if table.due is None or facts.now < table.due:
        return []
    service_was_down = facts.now - table.due > OUTAGE
    if table.phase == "betting":
        return _cancel(table, "service_down") if service_was_down else _close_window(table, facts)
    if table.phase == "drawing":
        return rounds.deal_if_drawn(table, facts) or rounds.drop(table, facts)
    if table.phase == "playing" and table.hand:
        return _end_street(table, facts, table.hand, service_was_down)
    if table.phase == "results":
        return [RoundEnded()]
    idle = [seat for seat in table.seats if table.idle_until(seat) <= facts.now]
    events: list[Event] = [BankReleased(s.number, s.player) for s in idle if table.holds_button(s)]
    return events + [PlayerLeft(seat.number, seat.player, "idle") for seat in idle]


def release_restricted(table: Table, facts: Facts) -> Events:
    """Give back undealt money of players who were suspended, excluded or limited since they put it up."""
    if table.phase not in ("waiting", "betting"):
        return []
    if table.bank and not facts.funds(table.bank.player).allows(0):
        cancelled = _cancel(table, "bank_lost") if table.phase == "betting" else []
        return [*cancelled, BankReleased(table.bank.seat, table.bank.player)]
    return [
        BetWithdrawn(seat.number, seat.player, "restricted")
        for seat in table.seats
        if seat.stakes and not facts.funds(seat.player).allows(0)
    ]


def next_step(table: Table, facts: Facts) -> Events:
    """What follows from the state as it is. Apply it, with its money, and ask again until there is none."""
    if table.phase == "betting":
        return _tend_window(table, facts)
    if table.phase == "drawing":
        return rounds.deal_if_drawn(table, facts)
    if table.phase == "playing" and table.hand and table.hand.status != "open":
        return [ResultsStarted(facts.now + timedelta(seconds=table.terms.clocks.results))]
    if table.phase != "waiting":
        return []
    if table.config.status == "closed":
        return [BankReleased(table.bank.seat, table.bank.player)] if table.bank else []
    return _tend_button(table, facts)


def _tend_window(table: Table, facts: Facts) -> Events:
    if table.config.status == "closed":
        return _cancel(table, "table_closed")
    if not any(seat.stakes for seat in table.seats):
        return _cancel(table, "no_bets")
    last_call = facts.now + timedelta(seconds=table.terms.clocks.last_call)
    all_have_bet = all(seat.stakes or table.holds_button(seat) for seat in table.seats)
    return [LastCallStarted(last_call)] if all_have_bet and table.due and last_call < table.due else []


def _cancel(table: Table, reason: CancelReason) -> Events:
    withdrawn = [BetWithdrawn(s.number, s.player, "window_cancelled") for s in table.seats if s.stakes]
    return [*withdrawn, WindowCancelled(reason)]


def _close_window(table: Table, facts: Facts) -> Events:
    if restricted := release_restricted(table, facts):
        # The window is still due, so it closes in a later step, once this money is back.
        return restricted
    chain = facts.beacon_chain(table.terms.currency) if table.terms.beacon else None
    if table.terms.beacon and chain is None:
        return _cancel(table, "service_down")
    sat_out = [
        seat
        for seat in table.seats
        if not (seat.stakes or table.holds_button(seat) or _eligible(table, facts, seat))
    ]
    events: list[Event] = [WindowClosed(tuple(seat.number for seat in sat_out))]
    events += [
        PlayerLeft(seat.number, seat.player, "sat_out")
        for seat in sat_out
        if seat.rounds_sat_out + 1 >= MAX_ROUNDS_SAT_OUT
    ]
    for event in events:
        table = evolve(table, event, facts.now)
    if chain:
        return [*events, rounds.start_drawing(table, chain, facts.server_seed_hash, facts.nonce, facts.now)]
    return [*events, *rounds.deal(table, facts)]


def _end_street(table: Table, facts: Facts, hand: Hand, service_was_down: bool) -> Events:
    anyone_to_act = hands.waiting_on(facts.rules(hand.deal.ruleset), hand)
    if service_was_down and anyone_to_act and not hand.clock_restarted:
        return [ClockRestarted(facts.now + pace(table).decision)]
    return hands.time_out(dealing(table, facts, hand), hand)


def _tend_button(table: Table, facts: Facts) -> Events:
    holder = next((seat for seat in table.seats if table.holds_button(seat)), None)
    if holder and table.bank:
        return _follow_offer(table, facts, holder, table.bank)
    if table.config.min_bank is None:
        return [OfferChanged(seat.number, seat.player, None) for seat in table.seats if seat.offer]
    for seat in sorted(table.seats, key=lambda seat: (seat.number <= table.button, seat.number)):
        if seat.offer and _eligible(table, facts, seat):
            return [BankPosted(Bank(seat.number, seat.player, seat.offer.amount), seat.offer.client_seed)]
    return []


def _follow_offer(table: Table, facts: Facts, holder: Seat, bank: Bank) -> Events:
    """With no bet on the felt, the holder's bank follows their offer and the table's minimum."""
    offer = holder.offer
    if offer and _meets_minimum(table, offer.amount):
        if (offer.amount, offer.client_seed) == (bank.amount, table.bank_client_seed):
            return []
        if facts.funds(holder.player).allows(offer.amount - bank.amount):
            return [BankPosted(replace(bank, amount=offer.amount), offer.client_seed)]
    return [BankReleased(holder.number, holder.player)]


def _eligible(table: Table, facts: Facts, seat: Seat) -> bool:
    offer = seat.offer
    return bool(
        offer and _meets_minimum(table, offer.amount) and facts.funds(seat.player).allows(offer.amount)
    )


def _meets_minimum(table: Table, amount: int) -> bool:
    return table.terms.min_bank is not None and amount >= table.terms.min_bank
