"""Moving a player's money. Each form carries a reference of its own, so sending it twice pays once."""

from typing import Any, ClassVar, Literal

from django import forms
from django.contrib import messages

from casino.backoffice.display import Panel, money
from casino.backoffice.forms import ActionForm, MoneyField, Outcome, reason_field
from casino.core.money import format_money
from casino.operations import players
from wallet.cashier import MAX_TRANSFER
from wallet.errors import Restricted
from wallet.sql import new_id


class _Payment(ActionForm):
    kind: ClassVar[Literal["deposit", "withdrawal", "adjustment"]]

    reason = reason_field("The player sees this on their statement.")
    reference = forms.RegexField(r"^admin:[0-9a-f]{32}\Z", widget=forms.HiddenInput)

    def set_up_fields(self) -> None:
        self.initial["reference"] = f"admin:{new_id()}"
        self.fields["amount"] = MoneyField(self.currency, label=f"Amount, {self.currency}")

    def get_page_context(self) -> dict[str, Any]:
        account = self.instance.account
        amounts = {"Balance": account.balance, "Held in play": account.held, "Available": account.available}
        facts = [(label, money(amount, self.currency)) for label, amount in amounts.items()]
        return {"panels": [Panel("Now", facts, half=True)]}

    def save(self) -> Outcome:
        try:
            entry, is_new = players.move_money(self.actor, self.instance.id, self.kind, **self.cleaned_data)
        except Restricted as refusal:
            if self.kind == "deposit":
                players.note_refused_deposit(self.instance.id, self.cleaned_data["amount"], refusal.code)
            raise
        what = f"{self.kind} of {format_money(self.cleaned_data['amount'], self.currency)} {self.currency}"
        if not is_new:
            return Outcome(f"This {what} was already made, and was not made again.", level=messages.WARNING)
        return Outcome(
            f"The {what} is made. The balance is {format_money(entry.balance or 0, self.currency)}."
        )


class Deposit(_Payment):
    slug, label, kind = "deposit", "Deposit", "deposit"
    explanation = "Credits money that the player has paid in. Deposit limits and blocks apply."


class Withdraw(_Payment):
    slug, label, kind = "withdraw", "Withdraw", "withdrawal"
    explanation = "Debits money that you pay out. Money that is held in play cannot be withdrawn."


class Adjust(_Payment):
    slug, label, kind = "adjust", "Adjust", "adjustment"
    explanation = (
        "Corrects a balance with a new transfer from or to the house. Earlier entries stay as they are."
    )

    hand = forms.CharField(
        max_length=32,
        required=False,
        empty_value=None,
        help_text="The id of the hand that this corrects, if any.",
    )

    def set_up_fields(self) -> None:
        super().set_up_fields()
        amount: Any = self.fields["amount"]
        amount.min_value, amount.help_text = (
            -MAX_TRANSFER,
            "A minus sign debits the player. Otherwise they are credited.",
        )
        self.order_fields(["amount"])

    def clean_amount(self) -> Any:
        if not self.cleaned_data["amount"]:
            raise forms.ValidationError("An adjustment cannot be 0.")
        return self.cleaned_data["amount"]
