"""The work that runs by itself. Celery beat schedules it, or `serve` does when there is no broker.

A job takes no arguments, finds its work in the database, and is harmless if it is late, lost or run twice at once.
"""

from dataclasses import dataclass
from typing import Literal

from games import TICK_SECONDS


@dataclass(frozen=True)
class Job:
    """A `slow` job may take minutes, and must never hold up a `clock` or a `quick` one."""

    name: str
    function: str
    every_seconds: float
    lane: Literal["clock", "quick", "slow"]


JOBS = (
    Job("tick", "games.housekeeping.advance_tables", TICK_SECONDS, "clock"),
    Job("journal", "casino.journal.sequencer.drain", 0.5, "quick"),
    Job("review_banks", "games.live.review_banks", 1, "quick"),
    Job("abandon_solo_hands", "games.housekeeping.abandon_solo_hands", 5, "quick"),
    Job("solve_rulesets", "games.solving.solve_pending", 2, "slow"),
    Job("exports", "casino.compliance.export.job.run_pending", 1, "slow"),
    Job("expire_exports", "casino.compliance.export.job.expire", 600, "slow"),
    Job("rotate_aged_seeds", "games.housekeeping.rotate_aged_seeds", 60, "slow"),
    Job("forget_dead_processes", "casino.monitoring.publisher.forget_dead_processes", 600, "slow"),
    Job("audit", "casino.compliance.audit.recent.audit_what_is_new", 30, "slow"),
    Job("watch_returns", "casino.compliance.reports.returns.raise_alerts", 300, "slow"),
    Job("expire_tokens", "casino.accounts.tokens.delete_expired", 600, "slow"),
    Job("expire_staff_sessions", "casino.operations.access.delete_expired_sessions", 600, "slow"),
    Job("expire_idempotency_keys", "casino.core.idempotency.delete_expired", 600, "slow"),
)
