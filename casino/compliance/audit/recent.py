"""The periodic audit. It keeps the checker's state in the database, and goes on from where it stopped."""

from collections import defaultdict
from collections.abc import Iterable

from django.db import connection, transaction
from django.db.models.functions import Now

from casino.compliance import audit, daily
from casino.compliance.audit.feed import Feed
from casino.compliance.audit.findings import Findings, Mismatch, batches
from casino.compliance.audit.rows import RowChecks
from casino.compliance.checker.play import FollowedHand
from casino.compliance.checker.state import Change, State
from casino.compliance.models import AuditProgress, AuditState
from casino.core.alerts import raise_alert
from casino.core.db.snapshot import snapshot
from casino.core.models import Alert
from casino.core.rests import Rests
from casino.journal import chain, sequencer
from casino.journal.models import JournalRecord
from wallet.models import Account

RECORDS_AT_ONCE = 20_000
# So that a backlog does not hold up the other slow jobs. The next run goes on from there.
MAX_PASSES = 10
MAX_ALERTS = 50
# A balance can be altered without any new fact, so each pass also takes the next few accounts in turn.
IDLE_ACCOUNTS_AT_ONCE = 500


def audit_what_is_new() -> None:
    head = sequencer.drain()
    daily.check_days()
    for _ in range(MAX_PASSES):
        if _audit_next_stretch(head):
            return


@transaction.atomic
def start_again() -> None:
    """Make the periodic audit forget what it knows, and read the journal from its start."""
    AuditProgress.objects.update(position=0)
    AuditState.objects.all().delete()


def _audit_next_stretch(head: int) -> bool:
    """Check the next records up to `head`, and return whether that was reached."""
    progress, _ = AuditProgress.objects.get_or_create(id=1)
    after, alerts = progress.position, _Alerts()
    if after > (end := sequencer.head()):
        raise_alert(
            Alert.Kind.AUDIT, f"journal record {after}", f"was audited, but the journal now ends at {end}"
        )
        start_again()
        return True
    through = max(after, min(head, after + RECORDS_AT_ONCE))
    findings, store = Findings(alerts.keep), _DatabaseStore()
    state, rests = State(store), Rests()
    # With a backlog it takes no rests, or it might never catch up.
    feed = Feed(state, findings, after_each=lambda _: rests.take_if_due() if through >= head else None)
    feed.checker.position, feed.checker.hash = after, JournalRecord.objects.hash_at(after) or chain.GENESIS
    rows, ended = RowChecks(feed.checker, findings), []
    feed.checker.play.on_ending.append(lambda hand, ending: ended.append(FollowedHand(hand, ending.number)))

    audit.check_triggers(findings)
    feed.read_journal(through)
    rows.hands(ended)
    if caught_up := through >= head:
        feed.report_unmet(may_be_cut=True)
    changes = list(state.changes())
    last_account = (
        _check_working_rows(feed, rows, progress.last_account) if caught_up else progress.last_account
    )
    with transaction.atomic():
        # If another worker got further meanwhile, this pass read a mixed state, and its findings do not count.
        unchanged = AuditProgress.objects.filter(position=after)
        if unchanged.update(position=through, last_account=last_account, checked_at=Now()):
            store.save(changes)
            alerts.raise_all()
    return caught_up


def _check_working_rows(feed: Feed, rows: RowChecks, last_account: str) -> str:
    """Check the rows that this pass touched and some idle accounts. Return the last of those."""
    checker = feed.checker
    idle = Account.objects.filter(owner__gt=last_account).order_by("owner").values_list("owner", flat=True)
    in_turn = list(idle[:IDLE_ACCOUNTS_AT_ONCE])
    owners = {*in_turn, *checker.ledger.accounts.in_memory}
    # The snapshot is short: while one is open, PostgreSQL keeps each old version of the rows that play updates.
    with snapshot():
        # These rows also reflect the newest facts. The next pass reads those again, and reports their faults.
        feed.findings, feed.after_each = Findings(lambda mismatch: None), lambda _: None
        feed.read_journal(sequencer.head())
        feed.read_queue()
        rows.open_hands([hand for hand in checker.play.open_hands.in_memory.values() if hand])
        rows.tables([(stream, table) for stream, table in checker.tables.streams.in_memory.items() if table])
        for some in batches(sorted(owners)):
            rows.accounts(some)
    return in_turn[-1] if len(in_turn) == IDLE_ACCOUNTS_AT_ONCE else ""


class _Alerts:
    """The mismatches of one pass, as one alert for each of a bounded number of subjects."""

    def __init__(self) -> None:
        self._details: defaultdict[str, dict[str, None]] = defaultdict(dict)

    def keep(self, mismatch: Mismatch) -> None:
        if len(self._details) >= MAX_ALERTS and mismatch.subject not in self._details:
            mismatch = Mismatch("further mismatches", "Run `casino audit` to list them all.")
        self._details[mismatch.subject][mismatch.detail] = None

    def raise_all(self) -> None:
        for subject, details in self._details.items():
            raise_alert(Alert.Kind.AUDIT, subject, "; ".join(list(details)[:10]))


class _DatabaseStore:
    def get(self, name: str, key: str) -> str | None:
        # Each new hand costs one of these look-ups, so it is plain SQL.
        with connection.cursor() as cursor:
            cursor.execute(
                'SELECT value FROM compliance_auditstate WHERE name = %s AND "key" = %s', [name, key]
            )
            row = cursor.fetchone()
        return row[0] if row else None

    def items(self, name: str) -> Iterable[tuple[str, str]]:
        return AuditState.objects.filter(name=name).values_list("key", "value")

    def save(self, changes: Iterable[Change]) -> None:
        for batch in batches(changes):
            for name in {name for name, _, _ in batch}:
                AuditState.objects.filter(name=name, key__in=[k for n, k, _ in batch if n == name]).delete()
            AuditState.objects.bulk_create(
                AuditState(name=n, key=k, value=text) for n, k, text in batch if text
            )
