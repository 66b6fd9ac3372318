"""Finds rows that nothing accounts for. The other checks start from records, and so would never reach these."""

from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.db.models import Exists, F, OuterRef, Q, Subquery, TextField, Value
from django.db.models.functions import Cast, Concat

from casino.accounts.models import Role, StaffAction, User
from casino.compliance.audit.findings import Findings, name_of
from casino.core.currencies import exponents
from casino.core.db.triggers import JOURNALLED
from casino.core.models import Currency
from casino.core.money import USUAL_EXPONENT
from casino.journal.models import JournalRecord, QueuedFact
from fairness.models import Commitment, SeedPair
from games.engine.codec import HAND_STARTS
from games.models import Event, HandSummary, Participation, Seating, StreamHead, TableSummary
from wallet.models import Account, Entry, HoldChange, ProtectionChange, Transfer, WalletCall, WalletCallChange


def check(findings: Findings) -> None:
    for model, condition, detail in _strays():
        for key in model.objects.filter(condition).values_list("pk", flat=True).iterator():
            findings.add(name_of(model, key), detail)
    _check_journalled(findings)
    _check_exponents(findings)


def _check_journalled(findings: Findings) -> None:
    """Most facts are in no index by their key, so this subtracts sets. SQLite would scan again for each row."""
    models = {model._meta.db_table: model for model in apps.get_models() if not model._meta.proxy}
    for source in JOURNALLED:
        model: Any = models[source.table]
        stored = model.objects.order_by().values_list(Cast("pk", TextField()), flat=True)
        journalled = JournalRecord.objects.filter(kind=source.kind).values("key")
        queued = QueuedFact.objects.filter(kind=source.kind).values("key")
        for key in stored.difference(journalled, queued).iterator():
            findings.add(name_of(model, key), "is neither in the journal nor in its queue")


def _check_exponents(findings: Findings) -> None:
    """A changed exponent would change the meaning of every amount, without touching one."""
    additions = StaffAction.objects.filter(action="currency_added").values_list("subject", "after")
    recorded = {subject.partition(":")[2]: (after or {}).get("exponent") for subject, after in additions}
    stored = exponents()
    for code in sorted(recorded.keys() | stored.keys()):
        if code not in stored:
            findings.add(name_of(Currency, code), "was added, and is missing")
        elif stored[code] != (due := recorded.get(code, USUAL_EXPONENT)):
            findings.add(name_of(Currency, code), f"has {stored[code]} decimals, and was added with {due}")


def _strays() -> Iterator[tuple[Any, Any, str]]:
    key = OuterRef("pk")
    dealt_in = _text(Value('"player":"'), OuterRef("player"), Value('"'))
    yield StreamHead, _no(Event, stream=key), "has no events"
    yield HandSummary, _no(Event, hand=key), "has no events"
    no_deal = _no(Event, hand=OuterRef("hand"), type__in=HAND_STARTS, data__contains=dealt_in)
    yield Participation, no_deal, "is of a player who was not dealt in"
    yield TableSummary, _no(Event, stream=_text(Value("table:"), key)), "has no events"
    yield Seating, _no(Event, stream=_text(Value("table:"), OuterRef("table"))), "is at no table"
    yield Entry, _no(Transfer, id=OuterRef("transfer")), "belongs to no transfer"
    yield Entry, ~Q(at=F("transfer__at")), "has another time than its transfer"
    for model in (Entry, HoldChange, ProtectionChange):
        of_player = Q(number__isnull=False) if model is Entry else Q()
        yield model, of_player & _no(Account, owner=OuterRef("account")), "belongs to no account"
    yield SeedPair, _no(Commitment, owner=key), "was never committed to"
    yield Account, _no(SeedPair, owner=key), "has no seeds"
    yield Account, _no(User, id=key), "belongs to no player"
    yield User, Q(role=Role.PLAYER) & _no(Account, owner=key), "has no account"
    yield from _of_wallet_calls()


def _of_wallet_calls() -> Iterator[tuple[Any, Any, str]]:
    same = {
        name: OuterRef(name) for name in ("account", "currency", "round", "route", "finished", "transactions")
    }
    changes = WalletCallChange.objects.filter(call=OuterRef("pk")).exclude(kind="failed")
    last_state = Subquery(changes.order_by("-id").values("kind")[:1])
    yield WalletCall, _no(WalletCallChange, call=OuterRef("pk"), **same), "differs from its recorded changes"
    yield WalletCall, ~Q(state=last_state), "is not in the state that its last change left"
    never_sent = Q(state=WalletCall.State.QUEUED) & (Q(is_open=False) | Q(due_at=None))
    yield WalletCall, never_sent, "is queued, but would never be sent"
    yield WalletCallChange, _no(WalletCall, id=OuterRef("call")), "belongs to no call"


def _no(model: Any, **lookups: object) -> Q:
    return Q(~Exists(model.objects.filter(**lookups)))


def _text(*parts: Any) -> Concat:
    return Concat(*parts, output_field=TextField())
