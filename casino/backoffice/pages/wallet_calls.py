"""Calls to the brands' own wallets, and reconciling them."""

from dataclasses import replace
from typing import Any

from django import forms
from django.contrib.admin.helpers import AdminForm
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path

from casino.accounts.models import Brand
from casino.backoffice import display
from casino.backoffice.columns import CURRENCY, column, money_column, name_column, time_column
from casino.backoffice.display import Panel, excerpt, url
from casino.backoffice.filters import Filter, IdFilter, by
from casino.backoffice.forms import ActionForm, Outcome, actor_of, reason_field, render
from casino.backoffice.model_admin import HistoryAdmin, preview
from casino.backoffice.pages.periods import PeriodForm
from casino.core.errors import Invalid
from casino.core.files import decode
from casino.core.periods import find_zone, parse_period
from casino.integrations.wallets.reconciliation import COLUMNS
from casino.operations import wallets
from wallet.models import WalletCall, WalletCallChange

_ROWS_SHOWN = 500


def _badge(state: str) -> str:
    """A closed table is shown as trouble, but a bet's call is closed whenever its round ends."""
    return display.badge(state, plain=state == WalletCall.State.CLOSED)


class SendAgain(ActionForm):
    slug, label = "resend", "Send again"
    explanation = "Queues it with the same ids, so the wallet cannot pay it twice."

    @classmethod
    def why_unavailable(cls, instance: Any) -> str | None:
        return None if instance.state == WalletCall.State.PARKED else "This call is not parked."

    def save(self) -> Outcome:
        wallets.unpark(self.actor, self.instance.id, send_again=True, **self.cleaned_data)
        return Outcome("The call is queued.")


class SettleOtherwise(SendAgain):
    slug, label, is_drastic = "settle", "Settled by other means", True
    explanation = (
        "Records that the operator has put this right in its own books, and closed the round if this call would have."
        " The call is never sent again."
    )

    reason = reason_field(label="How it was settled")

    def save(self) -> Outcome:
        wallets.unpark(self.actor, self.instance.id, send_again=False, **self.cleaned_data)
        return Outcome("The call is recorded as settled.")


class ReconcileForm(PeriodForm):
    field_order = ("brand", "since", "until", "time_zone", "file")

    brand = forms.ModelChoiceField(  # type: ignore[assignment]
        Brand.objects.filter(wallet_url__isnull=False).order_by("name"), empty_label=None
    )
    table = player = None  # type: ignore[assignment]
    file = forms.FileField(
        label="The operator's CSV",
        required=False,
        help_text=f"With the columns {', '.join(COLUMNS)}. From 1 MB on, use the command casino reconcile.",
    )


class StateFilter(Filter):
    title = parameter_name = "state"
    values = WalletCall.State.values

    @classmethod
    def narrow(cls, queryset: Any, value: str) -> QuerySet[Any]:
        narrowed: QuerySet[Any] = queryset.in_state(value)
        return narrowed


class PlayerFilter(IdFilter):
    title = parameter_name = "player"

    @classmethod
    def narrow(cls, queryset: Any, value: str) -> QuerySet[Any]:
        narrowed: QuerySet[Any] = queryset.of_account(value)
        return narrowed


class WalletCallAdmin(HistoryAdmin):
    slug, title, noun = "wallet_calls", "Wallet calls", "Wallet call"
    note = "Each debit, win and rollback of a player whose money is in their brand's own wallet."
    list_display = (
        time_column("created_at"),
        name_column("account", "Player"),
        column("wallet", str, "Brand"),
        "call",
        CURRENCY,
        money_column("amount"),
        column("state", _badge),
        column("hand", display.hand_link),
        column("outcome", excerpt),
    )
    detail_display = (
        column("outcome", str),
        "attempts",
        time_column("due_at", "Next step"),
        column("table", display.table_link),
        column("round", display.code),
        column("finished", display.yes_or_no, "Finishes the round"),
    )
    list_filter = (StateFilter, PlayerFilter, by("hand"))
    name_fields = ("account",)
    object_forms = (SendAgain, SettleOtherwise)

    def call(self, row: WalletCall) -> str:
        return display.words(row.transactions[0]["type"] if row.transactions else row.route)

    def get_detail_context(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        sent = [
            [
                display.words(each["type"]),
                display.money(each["amount"], row.currency),
                *(
                    display.code(each[key]) if each.get(key) else display.NOTHING
                    for key in ("id", "remote_id", "original")
                ),
            ]
            for each in row.transactions
        ]
        changes = WalletCallChange.objects.filter(call=row.id).order_by("-id")[:_ROWS_SHOWN]
        steps = [[display.when(each.at), _badge(each.kind), each.outcome] for each in changes]
        its_round = preview(
            WalletCall, request, "Its round", 50, without=["Player", "Brand"], round=row.round
        )
        panels = [
            Panel("Transactions", sent, ["Type", "Amount", "Our id", "The wallet's id", "Rolls back"]),
            Panel("Changes and attempts", steps, ["Time", "Change", "Last outcome"]),
            replace(its_round, more=""),
        ]
        return {"panels": [*super().get_detail_context(request, row)["panels"], *panels]}

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.reconcile_view)
        return [path("-/reconcile/", view, name="wallet_calls_reconcile"), *super().get_urls()]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        response = super().changelist_view(request)
        if isinstance(response, TemplateResponse) and response.context_data:
            response.context_data["buttons"] = [("Reconcile", url("wallet_calls_reconcile"), False)]
        return response

    def reconcile_view(self, request: HttpRequest) -> HttpResponse:
        actor_of(request).require(self.right)
        form = ReconcileForm(request.POST or None, request.FILES or None, label_suffix="")
        context: dict[str, Any] = {
            "title": "Reconcile",
            "trail": [(self.title, url(self.slug))],
            "form": form,
        }
        if form.is_valid():
            try:
                context["panels"] = _reconcile(request, **form.cleaned_data)
            except Invalid as refusal:
                form.add_error("since" if refusal.field == "since" else "file", refusal.detail)
        context["layout"] = AdminForm(form, [(None, {"fields": list(form.fields)})], {})  # type: ignore[arg-type]
        return render(request, "backoffice/reconcile.html", context)


def _reconcile(
    request: HttpRequest, brand: Brand, since: str | None, until: str | None, time_zone: str, file: Any
) -> list[Panel]:
    text = decode(file.read(), file.name) if file else None
    found = wallets.reconcile(
        actor_of(request), brand.slug, parse_period(since, until, find_zone(time_zone)), text
    )
    undelivered = [
        [
            display.link(display.when(row["at"]), url("wallet_calls_detail", row["call"])),
            display.words(row["type"]),
            display.money(row["amount"], row["currency"]),
            _badge(row["state"]),
        ]
        for row in found.undelivered[:_ROWS_SHOWN]
    ]
    differences = [[display.code(key[:64]), detail] for key, detail in found.differences[:_ROWS_SHOWN]]
    counts = [
        ("Transactions in the period", display.count(found.transactions)),
        ("Undelivered, of any date", display.count(len(found.undelivered))),
        ("Differences", display.count(len(found.differences)) if file else "No file was given."),
    ]
    return [
        Panel("Result", counts),
        Panel("Undelivered", undelivered, ["Time", "Type", "Amount", "State"]),
        Panel("Differences", differences, ["Our id", "Difference"]),
    ]
