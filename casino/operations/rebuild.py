"""Rebuilding all that derives from events."""

from functools import cache

from django.db import IntegrityError, transaction

from casino.accounts.actors import Actor
from casino.compliance import daily
from casino.compliance.audit import recent
from casino.compliance.models import TotalsProgress
from casino.compliance.totals import Tally
from casino.core.errors import Refusal
from casino.journal import sequencer
from games import rebuild as views
from games.engine.hand_state import Hand

_QUARTERS_IN_MEMORY = 20_000


def rebuild(actor: Actor, *, skip_damaged: bool = False) -> views.Rebuilt:
    """Write the derived rows again in one transaction. Damage that staff have not voided stops it, unless skipped."""
    actor.require("manage")
    head, tally = sequencer.drain(), Tally()

    @cache
    def left_for_later() -> set[str]:
        """The hands that ended after `head`. It is first called once play is locked out."""
        journalled, queued = daily.uncounted()
        return {hand for (hand,) in journalled.union(queued)}

    def count(hand: Hand) -> None:
        try:
            if hand.id not in left_for_later():
                tally.count(hand)
        except (Refusal, ValueError, LookupError, TypeError):
            raise views.DamagedEvent(f"Hand {hand.id} cannot be added to the daily totals") from None
        if len(tally.quarter_play) >= _QUARTERS_IN_MEMORY:
            daily.add(tally)
            tally.clear()

    try:
        with transaction.atomic():
            TotalsProgress.objects.update_or_create(id=1, defaults={"position": head, "quarters_after": 0})
            for model in daily.FIGURES:
                model.objects.all().delete()
            rebuilt = views.rebuild(count, skip_damaged=skip_damaged)
            daily.add(tally)
            recent.start_again()
            actor.record("views_rebuilt", "casino:views", after={"streams": rebuilt.streams})
    except IntegrityError:
        raise views.DamagedEvent("Two streams claim the same hand, nonce or seated player") from None
    return rebuilt
