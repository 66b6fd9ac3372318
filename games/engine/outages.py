"""What the casino's own failures do to a clock. None of them may cost a player a decision."""

from datetime import datetime, timedelta

from games.engine import hand as hands
from games.engine import rounds
from games.engine.facts import Facts
from games.engine.hand_state import ClockRestarted, Hand
from games.engine.rules import RuleSet
from games.engine.table import Events
from games.engine.table_state import LastCallStarted, RoundEnded, Table

# What a solo player is owed after an outage, in place of another whole day.
SOLO_DECISION = timedelta(minutes=10)
_NEGLIGIBLE = timedelta(seconds=1)


def make_up_time(
    rules: RuleSet, hand: Hand, *, now: datetime, resumed_at: datetime, decision: timedelta
) -> list[ClockRestarted]:
    """Restart a clock that has run out, unless a whole `decision` has passed since service resumed."""
    deadline = resumed_at + decision
    if hands.waiting_on(rules, hand) and deadline - now > min(_NEGLIGIBLE, decision / 4):
        return [ClockRestarted(deadline)]
    return []


def follow_step_back(table: Table, facts: Facts) -> Events:
    """Shorten a clock that has more than its whole length to run, because the time of day has stepped back."""
    if table.drawing:
        # A drawing's round cannot be named again, and would not be fetched until the clock had caught up.
        return rounds.drop(table, facts) if table.drawing.beacon.named_at > facts.now + _NEGLIGIBLE else []
    clocks = table.terms.clocks
    seconds = {"betting": clocks.betting, "playing": max(clocks.decision, clocks.runout)}
    deadline = facts.now + timedelta(seconds=seconds.get(table.phase, clocks.results))
    if table.deadline is None or table.deadline <= deadline + _NEGLIGIBLE:
        return []
    if table.phase == "results":
        return [RoundEnded()]
    return [ClockRestarted(deadline) if table.phase == "playing" else LastCallStarted(deadline)]
