"""The records about one hand or one player. Most records of a hand name no player, and an adjustment's no hand."""

from django.db.models import Q, QuerySet

from casino.accounts.models import StaffAction
from casino.journal.models import JournalRecord
from games.models import Participation
from wallet.models import Entry, Transfer


def adjustments_of(hand: str) -> tuple[list[str], list[int]]:
    """Return the ids of the adjustments that name a hand, and of the staff actions that made them."""
    corrections = Transfer.objects.filter(hand=hand).exclude(kind=Transfer.Kind.SETTLEMENT)
    entries = Entry.objects.filter(transfer__in=corrections, number__isnull=False)
    players = dict(entries.values_list("transfer", "account"))
    actions = StaffAction.objects.filter(subject__in=[f"player:{player}" for player in players.values()])
    return list(players), [
        key
        for key, after in actions.filter(action="adjustment").values_list("id", "after")
        if after and after["transfer"] in players
    ]


def positions_of_hand(hand: str) -> list[int]:
    """Return the positions of a hand's records and of its adjustments, in order."""
    transfers, actions = adjustments_of(hand)
    conditions = (
        Q(hand=hand) | Q(kind="transfer", key__in=transfers) | Q(kind="staff_action", key__in=actions)
    )
    return sorted(JournalRecord.objects.filter(conditions).values_list("pk", flat=True))


def positions_of_player(player: str, records: QuerySet[JournalRecord], count: int | None = None) -> list[int]:
    """Return the first positions among `records` that name the player, or that one of their hands' seats share."""
    positions = records.order_by("pk").values_list("pk", flat=True)
    hands = Participation.objects.filter(player=player).values("hand")
    own, shared = positions.filter(player=player), positions.filter(player=None, hand__in=hands)
    return sorted([*own[:count], *shared[:count]])[:count]
