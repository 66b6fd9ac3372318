"""Rebuilding all that derives from events."""

from django.db import IntegrityError

from casino.accounts.actors import Actor
from casino.core.errors import Refusal
from casino.journal import sequencer, totals
from casino.journal.models import DailyReturn, DailyTotal, QueuedFact
from games import rebuild as views
from games.engine.hand_state import Hand


def rebuild(actor: Actor) -> int:
    """One transaction, so a failure changes nothing. Returns how many streams it replayed."""
    actor.require("manage")
    sequencer.drain()
    tally, queued = totals.Tally(), None

    def count(hand: Hand, ending: int) -> None:
        nonlocal queued
        # Read once play is locked out. The sequencer will add these hands itself.
        if queued is None:
            queued = set(QueuedFact.objects.filter(kind="event").values_list("key", flat=True))
        try:
            if str(ending) not in queued:
                tally.count(hand)
        except (Refusal, ValueError, LookupError, TypeError):
            raise views.DamagedEvent(f"Hand {hand.id} cannot be added to the daily totals") from None

    try:
        with sequencer.locked():
            streams = views.rebuild(count)
            DailyTotal.objects.all().delete()
            DailyReturn.objects.all().delete()
            tally.save()
            actor.record("views_rebuilt", "casino:views", after={"streams": streams})
    except IntegrityError:
        raise views.DamagedEvent("Two streams claim the same hand, nonce or seated player") from None
    return streams
