"""What staff do about a table or a hand that is out of order."""

from django.db import transaction

from casino.accounts import redaction
from casino.accounts.actors import Actor, check_reason
from casino.core.errors import Invalid
from games import queries, recovery, store
from games.engine.hand_state import Hand
from games.models import HandSummary, Seating
from games.projections import table_stream


@transaction.atomic
def clear_table(actor: Actor, slug: str, *, reason: str) -> recovery.Returned:
    """Return the stakes of a table that is out of order, free its players, and close it. It can be opened again."""
    actor.require("manage")
    check_reason(reason)
    # Under the lock, or a twin request would clear it again.
    if not recovery.lock_stream(table_stream(slug)):
        raise store.no_such_table(slug)
    if not queries.is_out_of_order(slug):
        raise Invalid("slug", f"The table {slug} is in order. Void its hand, or close it.")
    reason = redaction.redact(
        reason, others=Seating.objects.filter(table=slug).values_list("player", flat=True)
    )
    returned = recovery.clear_table(slug, reason)
    actor.record("table_cleared", f"table:{slug}", reason=reason, after=returned)
    _record_void(actor, returned, reason)
    return returned


@transaction.atomic
def void_hand(actor: Actor, hand_id: str, *, reason: str) -> Hand:
    """Void an open hand that is out of order. A live one's table is cleared."""
    hand = HandSummary.objects.get(id=hand_id)
    if hand.stream == hand.id:
        _record_void(actor, recovery.void_solo_hand(hand_id, reason), reason)
    else:
        clear_table(actor, hand.table, reason=reason)
    return recovery.what_is_known(hand_id, reason)


def _record_void(actor: Actor, returned: recovery.Returned, reason: str) -> None:
    if returned.hand:
        before, after = {"status": "open"}, {"status": "void"}
        actor.record("hand_voided", f"hand:{returned.hand}", reason=reason, before=before, after=after)
