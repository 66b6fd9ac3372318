"""Every part of the admin, in the order of the sidebar."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse

from casino.accounts.actors import Right
from casino.accounts.models import ApiKey, PlayerActivity, StaffAction, User
from casino.backoffice.actions import actor_of
from casino.backoffice.listing import Listing
from casino.backoffice.models import StaffMember
from casino.backoffice.pages import (
    compliance,
    hands,
    ledger,
    players,
    records,
    reports,
    rulesets,
    seeds,
    staff,
    tables,
)
from casino.compliance.models import Export
from casino.core.models import Alert
from casino.journal.models import JournalRecord
from fairness.models import Commitment
from games.models import Event, HandSummary, PublishedRuleSet, Solution, TableSummary
from wallet.models import Entry, HoldChange, ProtectionChange, Transfer


@dataclass(frozen=True)
class Page:
    """A page that lists no model."""

    slug: str
    title: str
    view: Callable[[HttpRequest], HttpResponse]
    right: Right = "read"

    def serve(self, request: HttpRequest) -> HttpResponse:
        actor_of(request).require(self.right)
        return self.view(request)


MENU: dict[str, list[tuple[Any, type[Listing]] | Page]] = {
    "Players": [
        (User, players.Players),
        (PlayerActivity, records.Activity),
        (ProtectionChange, records.ProtectionChanges),
    ],
    "Games": [
        (HandSummary, hands.Hands),
        (TableSummary, tables.Tables),
        (PublishedRuleSet, rulesets.RuleSets),
        (Solution, rulesets.Drafts),
        (Event, records.Events),
        (Commitment, seeds.Seeds),
    ],
    "Money": [(Transfer, ledger.Transfers), (Entry, ledger.Entries), (HoldChange, ledger.Holds)],
    "Compliance": [
        Page("reports", "Reports", reports.report_page),
        (Alert, compliance.Alerts),
        (Export, compliance.Exports),
        (JournalRecord, compliance.Journal),
        (StaffAction, records.StaffActions),
    ],
    "Access": [(StaffMember, staff.Staff), (ApiKey, staff.Keys)],
}
