"""What must happen even when nobody sends a request."""

from fairness import seeds
from games import TICK_SECONDS, batches, clock, timekeeping


def advance_tables() -> None:
    """A deadline that falls before the next tick is waited for, so that it is applied on time."""
    clock.advance_due("table", within_seconds=TICK_SECONDS)


def abandon_solo_hands() -> None:
    clock.advance_due("solo", at_most=100)


def rotate_aged_seeds() -> None:
    now = timekeeping.now()
    batches.for_each(
        seeds.aged_owners(now), "rotate the seed of", lambda owner: seeds.rotate_if_aged(owner, now)
    )
