"""Moving a player's money. Each form carries a reference of its own, so sending it twice pays once."""

from typing import Any, ClassVar, Literal

from django import forms
from django.contrib import messages

from casino.backoffice.actions import Action, Done, reason_field
from casino.backoffice.display import Panel, money
from casino.backoffice.money import MoneyField, in_units
from casino.core.errors import Invalid
from casino.operations import players
from wallet.cashier import MAX_TRANSFER
from wallet.errors import ReferenceReused, Restricted
from wallet.sql import new_id

_REOPEN = "Open it again from the player's page."


class _Payment(Action):
    kind: ClassVar[Literal["deposit", "withdrawal", "adjustment"]]

    amount = MoneyField()
    reason = reason_field("The player sees this on their statement.")
    reference = forms.RegexField(r"^admin:[0-9a-f]{32}\Z", widget=forms.HiddenInput)

    def prepare(self) -> None:
        self.initial["reference"] = f"admin:{new_id()}"
        self.fields["amount"].label = f"Amount, {self.target.account.currency}"

    def context(self) -> dict[str, Any]:
        account = self.target.account
        facts = [
            ("Balance", account.balance),
            ("Held in play", account.held),
            ("Available", account.available),
        ]
        return {"panels": [Panel("Now", [(label, money(cents)) for label, cents in facts], half=True)]}

    def run(self, **values: Any) -> Done:
        try:
            entry, is_new = players.move_money(self.actor, self.target.id, self.kind, **values)
        except ReferenceReused:
            raise Invalid("", f"This form has already made a different payment. {_REOPEN}") from None
        except Restricted as refusal:
            if self.kind == "deposit":
                players.note_refused_deposit(self.target.id, values["amount"], refusal.code)
            raise
        what = f"{self.kind} of {in_units(values['amount'])} {self.target.account.currency}"
        if not is_new:
            return Done(f"This {what} was already made, and was not made again.", level=messages.WARNING)
        return Done(f"The {what} is made. The balance is {in_units(entry.balance or 0)}.")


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

    amount = MoneyField(least=-MAX_TRANSFER, help_text="12.50 credits the player, and -12.50 debits them.")
    hand = forms.CharField(
        max_length=32,
        required=False,
        empty_value=None,
        help_text="The id of the hand that this corrects, if any.",
    )

    def run(self, **values: Any) -> Done:
        if not values["amount"]:
            raise Invalid("amount", "An adjustment cannot be 0.")
        return super().run(**values)
