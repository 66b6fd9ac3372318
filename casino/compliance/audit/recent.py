"""The periodic audit: whatever has reached the journal since the last one, with an alert for each mismatch."""

from django.utils import timezone

from casino.compliance import audit
from casino.compliance.audit import rows, scope
from casino.compliance.audit.findings import Findings, Mismatch
from casino.compliance.models import AuditProgress
from casino.core.alerts import raise_alert
from casino.core.models import Alert
from casino.journal import sequencer
from wallet.models import Account

RECORDS_AT_ONCE = 20_000
# So that a backlog does not hold up the other slow jobs. The next run goes on from there.
MAX_PASSES = 10
MAX_ALERTS = 50
# A balance can be altered without any new fact, so each pass also takes the next few accounts in turn.
IDLE_ACCOUNTS_AT_ONCE = 500


def audit_what_is_new() -> None:
    # A damaged fact may stop the sequencer, and what is already journalled must still be checked.
    with Findings(lambda mismatch: raise_alert(Alert.Kind.AUDIT, *mismatch)).about("the journal's queue"):
        sequencer.drain()
    for _ in range(MAX_PASSES):
        if _audit_next_stretch():
            return


def _audit_next_stretch() -> bool:
    """Returns whether it reached the end of the journal."""
    progress, _ = AuditProgress.objects.get_or_create(id=1)
    after = progress.position
    # Each subject's details, in order and without repeats.
    found: dict[str, dict[str, None]] = {}

    def keep(mismatch: Mismatch) -> None:
        if len(found) < MAX_ALERTS or mismatch.subject in found:
            found.setdefault(mismatch.subject, {})[mismatch.detail] = None
        else:
            found.setdefault("further mismatches", {"Run `casino audit` to list them all.": None})

    head = sequencer.head()
    through = min(head, after + RECORDS_AT_ONCE)
    if head < after:
        keep(Mismatch(f"journal record {after}", f"was audited, but the journal now ends at {head}"))
    with rows.lenient_text():
        stretch = scope.between(min(after, head), through, current=through == head)
        accounts = Account.objects.filter(owner__gt=progress.last_account).order_by("owner")
        in_turn = list(accounts.values_list("owner", flat=True)[:IDLE_ACCOUNTS_AT_ONCE])
    stretch.players.update(in_turn)
    audit.check_scope(Findings(keep), stretch)
    for subject, details in found.items():
        raise_alert(Alert.Kind.AUDIT, subject, "; ".join(list(details)[:10]))
    # The alerts come first, so that a crash in between repeats them and never loses them.
    AuditProgress.objects.filter(id=1, position=after).update(
        position=through,
        last_account=in_turn[-1] if len(in_turn) == IDLE_ACCOUNTS_AT_ONCE else "",
        checked_at=timezone.now(),
    )
    return through == head
