"""Every model in the admin and its `ModelAdmin`, in the order of the sidebar."""

from django.db.models import Model

from casino.accounts.models import ApiKey, Brand, PlayerActivity, StaffAction, User
from casino.backoffice.model_admin import ReadOnlyAdmin
from casino.backoffice.models import StaffMember
from casino.backoffice.pages import (
    access_log,
    alerts,
    brands,
    compliance,
    currencies,
    hands,
    journal,
    ledger,
    players,
    records,
    rulesets,
    seeds,
    staff,
    tables,
    wallet_calls,
    webhooks,
)
from casino.compliance.models import Export
from casino.core.models import Alert, Currency
from casino.integrations.webhooks.models import Endpoint, Message
from casino.journal.models import JournalRecord
from casino.operations.models import AccessRecord
from fairness.models import Commitment
from games.models import Event, HandSummary, PublishedRuleSet, Solution, TableSummary
from wallet.models import Entry, HoldChange, ProtectionChange, Transfer, WalletCall

MENU: dict[str, dict[type[Model], type[ReadOnlyAdmin]]] = {
    "Players": {
        User: players.PlayerAdmin,
        Brand: brands.BrandAdmin,
        PlayerActivity: records.ActivityAdmin,
        ProtectionChange: records.ProtectionChangeAdmin,
    },
    "Games": {
        HandSummary: hands.HandAdmin,
        TableSummary: tables.TableAdmin,
        PublishedRuleSet: rulesets.RuleSetAdmin,
        Solution: rulesets.DraftAdmin,
        Event: records.EventAdmin,
        Commitment: seeds.SeedAdmin,
    },
    "Money": {
        Currency: currencies.CurrencyAdmin,
        Transfer: ledger.TransferAdmin,
        Entry: ledger.EntryAdmin,
        HoldChange: ledger.HoldAdmin,
    },
    "Compliance": {
        Alert: alerts.AlertAdmin,
        Export: compliance.ExportAdmin,
        JournalRecord: journal.JournalAdmin,
        StaffAction: records.StaffActionAdmin,
        AccessRecord: access_log.AccessLogAdmin,
    },
    "Integrations": {
        WalletCall: wallet_calls.WalletCallAdmin,
        Endpoint: webhooks.EndpointAdmin,
        Message: webhooks.MessageAdmin,
    },
    "Access": {StaffMember: staff.StaffAdmin, ApiKey: staff.KeyAdmin},
}
