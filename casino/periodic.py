"""The work that runs by itself. Celery beat schedules it, or `serve` does when there is no broker.

A job takes no arguments, finds its work in the database, and is harmless if it is late, lost or run twice at once.
"""

from dataclasses import dataclass
from typing import Literal

from games import TICK_SECONDS


@dataclass(frozen=True)
class Job:
    """A job on the `slow` queue may take minutes, and never holds up one on the `prompt` queue."""

    name: str
    function: str
    every_seconds: float
    queue: Literal["prompt", "slow"]

    @property
    def period(self) -> float:
        """Seconds between its tasks. Beat sends at most one a second, and a more frequent job repeats within it."""
        return max(self.every_seconds, 1)


JOBS = (
    Job("tick", "games.housekeeping.advance_tables", TICK_SECONDS, "prompt"),
    Job("beacon", "games.drawings.deal_drawn", TICK_SECONDS, "prompt"),
    Job("journal", "casino.journal.sequencer.drain", 0.5, "prompt"),
    Job("wallet_calls", "casino.integrations.wallets.delivery.deliver_due", 0.2, "prompt"),
    Job("watch_wallets", "casino.integrations.wallets.delivery.watch", 1, "prompt"),
    Job("review_banks", "games.live.review_banks", 1, "prompt"),
    Job("follow_step_back", "games.live.follow_step_back", 1, "prompt"),
    Job("abandon_solo_hands", "games.housekeeping.abandon_solo_hands", 5, "prompt"),
    Job("totals", "casino.compliance.daily.update", 10, "slow"),
    Job("webhooks", "casino.integrations.webhooks.delivery.deliver", 0.25, "slow"),
    Job("prune_webhooks", "casino.integrations.webhooks.upkeep.prune", 600, "slow"),
    Job("solve_rulesets", "games.solving.solve_pending", 2, "slow"),
    Job("close_unapproved_tables", "casino.operations.closing.close_unapproved_tables", 2, "prompt"),
    Job("exports", "casino.compliance.export.job.run_pending", 1, "slow"),
    Job("scheduled_exports", "casino.compliance.export.schedule.run_due", 30, "slow"),
    Job("expire_exports", "casino.compliance.export.job.expire", 600, "slow"),
    Job("rotate_aged_seeds", "games.housekeeping.rotate_aged_seeds", 60, "slow"),
    Job("forget_beacon_rounds", "games.drawings.forget_old_rounds", 3600, "slow"),
    Job("audit", "casino.compliance.audit.recent.audit_what_is_new", 30, "slow"),
    Job("check_totals", "casino.compliance.daily.check_quarters", 3600, "slow"),
    Job("watch_returns", "casino.compliance.reports.returns.raise_alerts", 300, "slow"),
    Job("watch_for_harm", "casino.operations.alerts.watch_for_harm", 60, "slow"),
    Job("expire_tokens", "casino.accounts.tokens.delete_expired", 600, "slow"),
    Job("sweep_erased_answers", "casino.accounts.erased_answers.sweep", 60, "slow"),
    Job("expire_kept_restrictions", "casino.accounts.returning.delete_expired", 3600, "slow"),
    Job("expire_staff_sessions", "casino.operations.access.delete_expired_sessions", 600, "slow"),
    Job("expire_idempotency_keys", "casino.core.idempotency.delete_expired", 600, "slow"),
)
