"""Moving a player's money. Each form carries a reference of its own, so sending it twice pays once."""

from typing import Any, ClassVar, Literal

from django import forms
from django.contrib import messages

from casino.backoffice.display import SHORT_ID_LENGTH, Panel, money
from casino.backoffice.forms import ActionForm, MoneyField, Outcome, reason_field
from casino.backoffice.search import id_starting
from casino.core.errors import Invalid
from casino.core.money import format_money
from casino.operations import players
from games.models import Participation
from wallet.cashier import MAX_TRANSFER
from wallet.errors import Restricted
from wallet.ids import new_id


class _Payment(ActionForm):
    kind: ClassVar[Literal["deposit", "withdrawal", "adjustment"]]

    reason = reason_field("The player sees this on their statement.")
    reference = forms.RegexField(r"^admin:[0-9a-f]{32}\Z", widget=forms.HiddenInput)

    def get_player_id(self) -> str:
        return str(self.instance.id)

    def set_up_fields(self) -> None:
        self.initial["reference"] = f"admin:{new_id()}"
        self.fields["amount"] = MoneyField(self.currency, label=f"Amount, {self.currency}")

    def get_page_context(self) -> dict[str, Any]:
        account = self.instance.account
        amounts = {"Balance": account.balance, "Held in play": account.held, "Available": account.available}
        facts = [(label, money(amount, self.currency)) for label, amount in amounts.items()]
        return {"panels": [Panel("Now", facts, half=True)]}

    def save(self) -> Outcome:
        player = self.get_player_id()
        values = {name: value for name, value in self.cleaned_data.items() if name != "player"}
        try:
            entry, is_new = players.move_money(self.actor, player, self.kind, **values)
        except Restricted as refusal:
            if self.kind == "deposit":
                players.note_refused_deposit(player, values["amount"], refusal)
            raise
        what = f"{self.kind} of {format_money(values['amount'], self.currency)} {self.currency}"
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
        max_length=64,
        required=False,
        empty_value=None,
        help_text="The id of the hand that this corrects, if any. The short id of the lists will do.",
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

    def clean_hand(self) -> str | None:
        if not (typed := self.cleaned_data["hand"]):
            return None
        try:
            hand = id_starting(Participation.objects.filter(player=self.instance.id), typed, "hand")
        except Invalid as refusal:
            raise forms.ValidationError(refusal.detail) from None
        if hand is None:
            raise forms.ValidationError(
                f"This player had no part in such a hand. Type at least {SHORT_ID_LENGTH} characters of its id."
            )
        return hand


class AdjustForHand(Adjust):
    """The same form, opened from a hand's page."""

    hand = None  # type: ignore[assignment]

    def set_up_fields(self) -> None:
        super().set_up_fields()
        choices = [(player, self.instance.names.text(player)) for player in self.instance.player_ids]
        self.fields["player"] = forms.ChoiceField(
            choices=choices if len(choices) == 1 else [("", "Choose"), *choices]
        )
        self.order_fields(["player"])

    def get_player_id(self) -> str:
        return str(self.cleaned_data["player"])

    def get_page_context(self) -> dict[str, Any]:
        return {}

    def save(self) -> Outcome:
        self.cleaned_data["hand"] = self.instance.id
        return super().save()
