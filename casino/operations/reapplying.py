"""After a backup is restored: putting back the blocks and limits that were lost, and finding the money that moved."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db import transaction

from casino.accounts.actors import Actor, check_reason
from casino.accounts.models import StaffAction, User
from casino.accounts.protection import review_table
from casino.compliance.audit.findings import batches
from casino.core.errors import Invalid
from casino.journal import chain, sequencer
from casino.journal.forks import RESTORE_SUBJECT
from casino.journal.models import JournalRecord
from casino.journal.records import RESTORED, ProtectionRecord, Record, StaffActionRecord, TransferRecord
from games import timekeeping
from wallet import protection
from wallet.limits import Limits
from wallet.models import HOUSE_ACCOUNTS, Account, ProtectionChange, Transfer
from wallet.purse import lock_purses, read_purse

# Staff actions that took access away. The backup gives it back, and only staff can judge whether to repeat them.
_REVOCATIONS = ("key_revoked", "player_closed", "staff_deactivated", "staff_role_changed", "tokens_revoked")


class Movement(NamedTuple):
    """One player's net part in a transfer. `source` is the cashier's reference, or the hand."""

    position: int
    at: str
    type: str
    player: str
    currency: str
    amount: int
    source: str


@dataclass
class Lost:
    """What later records have and this database lacks. `protections` has each player's last change."""

    records_read: int = 0
    first_position: int | None = None
    protections: dict[str, ProtectionRecord] = field(default_factory=dict)
    revocations: dict[int, StaffActionRecord] = field(default_factory=dict)
    erased: set[str] = field(default_factory=set)
    movements: dict[tuple[str, str], Movement] = field(default_factory=dict)


def find_lost(records: Iterable[Record]) -> Lost:
    """Compare later records, in any order, with this database."""
    sequencer.drain()
    lost = Lost()
    for batch in batches(records):
        lost.records_read += len(batch)
        ours = JournalRecord.objects.filter(position__in=[record.position for record in batch]).lines()
        for record in batch:
            if chain.stated_hash(ours.get(record.position, b"")) != record.hash:
                _note(lost, record)
    if not lost.records_read:
        raise Invalid("path", "There is no journal record in it.")
    if lost.first_position == 1:
        raise Invalid("path", "These records are another casino's: even the first one differs.")
    return lost


@transaction.atomic
def reapply(actor: Actor, lost: Lost, *, reason: str) -> dict[str, list[str] | None]:
    """Tighten each account to its lost record, and never loosen one.

    Returns what changed for each player, or None for a player whom the backup does not have.
    """
    actor.require("manage")
    check_reason(reason)
    outcomes = {
        player: _tighten(actor, lost.protections[player], reason) for player in sorted(lost.protections)
    }
    if lost.first_position:
        actor.record(
            RESTORED, RESTORE_SUBJECT, reason=reason, after={"first_lost_position": lost.first_position}
        )
    return outcomes


def _note(lost: Lost, record: Record) -> None:
    """A fact that was still queued in the backup may have another position here, and is not lost."""
    lost.first_position = min(record.position, lost.first_position or record.position)
    if isinstance(record, ProtectionRecord):
        known = ProtectionChange.objects.filter(account=record.player, at=record.at).exists()
        if not known and record.position >= lost.protections.get(record.player, record).position:
            lost.protections[record.player] = record
    elif isinstance(record, StaffActionRecord) and record.type in _REVOCATIONS:
        if not StaffAction.objects.filter(
            subject=record.subject, action=record.type, at__gte=record.at
        ).exists():
            lost.revocations[record.position] = record
    elif isinstance(record, StaffActionRecord) and record.type == "player_erased":
        again = User.objects.filter(id=record.subject.removeprefix("player:"), erased_at=None)
        lost.erased.update(again.values_list("id", flat=True))
    elif isinstance(record, TransferRecord) and not Transfer.objects.filter(id=record.id).exists():
        at, source = record.at.isoformat(timespec="seconds"), record.reference or record.hand or ""
        for player in {entry.account for entry in record.entries} - set(HOUSE_ACCOUNTS):
            net = sum(entry.amount for entry in record.entries if entry.account == player)
            moved = Movement(record.position, at, record.type, player, record.currency, net, source)
            lost.movements[record.id, player] = moved


def _tighten(actor: Actor, record: ProtectionRecord, reason: str) -> list[str] | None:
    player = record.player
    if not Account.objects.filter(owner=player).exists():
        return None
    try:
        limits = Limits.from_plain(record.limits)
    except ValueError:
        raise Invalid("path", f"The limits in record {record.position} cannot be read.") from None
    now = timekeeping.now()
    before = protection.protection_of(lock_purses([player], now)[player])
    protection.tighten(
        player, limits, suspended=record.suspended, excluded_until=record.excluded_until, now=now
    )
    after = protection.protection_of(read_purse(player, now))
    if before != after:
        actor.record("protection_reapplied", f"player:{player}", reason=reason, before=before, after=after)
        review_table(player)
    return [name for name in after if before[name] != after[name]]
