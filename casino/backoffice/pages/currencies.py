"""Currencies: adding one, and the threshold of its large wins."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpRequest

from casino.backoffice import display
from casino.backoffice.columns import column, money_column
from casino.backoffice.display import url
from casino.backoffice.forms import ActionForm, MoneyField, Outcome, reason_field
from casino.backoffice.model_admin import ReadOnlyAdmin, preview
from casino.core.currencies import is_play_money
from casino.core.money import format_money
from casino.operations import currencies
from games.models import TableSummary


class AddCurrency(ActionForm):
    slug, label = "add", "Add a currency"
    explanation = "It gets an open copy of each default table. A currency cannot be removed."

    code = forms.RegexField(
        r"^[A-Za-z]{3,8}\Z",
        strip=True,
        help_text="Such as EUR, JPY or BTC.",
        error_messages={"invalid": "A code is 3 to 8 letters, such as EUR."},
    )
    exponent = forms.IntegerField(
        min_value=0,
        max_value=currencies.MAX_EXPONENT,
        required=False,
        label="Decimals",
        help_text="Only for a code outside ISO 4217, such as 8 for BTC. It never changes.",
    )
    scale = forms.IntegerField(
        min_value=1,
        max_value=currencies.MAX_SCALE,
        initial=1,
        help_text="Multiplies the tables' amounts. At 1, the least Ante is 1.00 EUR or 100 JPY.",
    )
    reason = reason_field(required=False)

    def clean_code(self) -> str:
        return str(self.cleaned_data["code"]).upper()

    def get_warning(self) -> str | None:
        if not settings.CASINO_PLAY_MONEY:
            return None
        return (
            "This casino is set up for play money, so staff need no second factor and its keys may be generated ones."
            " Set CASINO_CURRENCY to a real currency before you take real money."
        )

    def save(self) -> Outcome:
        added = currencies.add(self.actor, **self.cleaned_data)
        return Outcome(f"{added.code} is added, with its tables.", url("currencies_detail", added.code))


class SetLargeWin(ActionForm):
    slug, label, submit_label = "large-win", "Set large win", "Save"
    explanation = "A net win of this much or more in one hand is listed in the report of large wins."

    def set_up_fields(self) -> None:
        self.fields["amount"] = MoneyField(
            self.currency, max_value=currencies.MAX_LARGE_WIN, label=f"Amount, {self.currency}"
        )
        self.initial["amount"] = self.instance.large_win

    def save(self) -> Outcome:
        changed = currencies.set_large_win(self.actor, self.currency, **self.cleaned_data)
        return Outcome(f"A large win is now {format_money(changed.large_win, changed.code)} {changed.code}.")


class CurrencyAdmin(ReadOnlyAdmin):
    slug, title, noun = "currencies", "Currencies", "Currency"
    note = "A player and a table each have one currency for good. Nothing converts, and no total adds two."
    list_display = (
        "code",
        column("code", lambda code: "Play money" if is_play_money(code) else "Real money", "Kind"),
        column("exponent", display.count, "Decimals"),
        money_column("smallest", "Smallest amount"),
        money_column("large_win"),
    )
    detail_display = (column("scale", display.count, "Scale of its default tables"),)
    ordering = ("code",)
    list_forms = (AddCurrency,)
    object_forms = (SetLargeWin,)

    def prefetch(self, rows: Sequence[Any]) -> None:
        for row in rows:
            row.currency, row.smallest = row.code, 1

    def get_title(self, row: Any) -> str:
        return str(row.code)

    def get_detail_context(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        return {
            "links": [
                ("Players", url("players", currency=row.code)),
                ("Reports", url("reports", currency=row.code)),
            ],
            "panels": [
                *super().get_detail_context(request, row)["panels"],
                preview(TableSummary, request, "Tables", 20, without=["Currency"], currency=row.code),
            ],
        }
