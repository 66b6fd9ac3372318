"""Rules for clocks: each one ran for its whole length, and nobody was timed out before it had."""

from datetime import datetime, timedelta

from casino.compliance.checker.faults import Fault
from casino.core.periods import rfc3339
from games.engine import hand as hands
from games.engine.hand_state import ClockRestarted, DecisionMade, Hand, HandDealt, RoundDropped, StreetDealt
from games.engine.rules import RuleSet
from games.engine.table import pace
from games.engine.table_state import Event, LastCallStarted, PlayerLeft, Table, WindowClosed, WindowOpened


def check_timeout(hand: Hand, decision: DecisionMade, at: datetime) -> None:
    """`hand` is as it was before the decision."""
    # A solo hand whose clock has run out is played to its end at once.
    abandoned = not hand.live and any(each.timed_out for each in hand.spots[0].decisions)
    if hand.deadline and not abandoned:
        _require_due(f"Seat {decision.seat} was timed out", at, hand.deadline)


def check_solo_clock(
    before: Hand | None, event: HandDealt | StreetDealt | ClockRestarted, at: datetime
) -> None:
    _check_decision_clock(before, event, at, hands.SOLO_PACE.decision)


def check_table_clock(rules: RuleSet, before: Table, after: Table, event: Event, at: datetime) -> None:
    clocks = after.terms.clocks
    match event:
        case HandDealt() | StreetDealt() | ClockRestarted() if not isinstance(event, RoundDropped):
            if after.hand and hands.waiting_on(rules, after.hand):
                _check_decision_clock(before.hand, event, at, pace(after).decision)
        case WindowOpened():
            _require_length("to bet", event.deadline, at, timedelta(seconds=clocks.betting))
        case LastCallStarted():
            seconds = min(clocks.last_call, clocks.betting)
            _require_length("for the last call", event.deadline, at, timedelta(seconds=seconds))
        case WindowClosed() if before.deadline:
            _require_due("Betting was closed", at, before.deadline)
        case PlayerLeft(reason="idle") if seat := before.seat_of(event.player):
            _require_due(f"Seat {event.seat} was stood up as idle", at, before.idle_until(seat))


def _check_decision_clock(
    before: Hand | None, event: HandDealt | StreetDealt | ClockRestarted, at: datetime, length: timedelta
) -> None:
    # After an outage a clock is extended, by no more than is owed.
    restarted = before.deadline if before and isinstance(event, ClockRestarted) else None
    if restarted is None or event.deadline < restarted:
        _require_length("to decide", event.deadline, at, length)


def _require_length(purpose: str, deadline: datetime, at: datetime, length: timedelta) -> None:
    if deadline - at < length:
        given, due = (deadline - at).total_seconds(), length.total_seconds()
        raise Fault(f"Its deadline leaves {given:g} s {purpose}, but the table gives {due:g} s.")


def _require_due(what: str, at: datetime, deadline: datetime) -> None:
    if at < deadline:
        raise Fault(f"{what} early: the clock ran until {rfc3339(deadline)}.")
