"""Correcting a player's details, closing their account, and erasing it."""

from typing import Any

from django import forms
from django.contrib import messages

from casino.accounts import brands, users
from casino.accounts.models import User, name_key
from casino.backoffice.display import local_time
from casino.backoffice.forms import ActionForm, Outcome, reason_field, validator
from casino.backoffice.pages.protection import blocks_on
from casino.core.money import format_money
from casino.operations import launches, personal_data

_KINDS = {"staff_actions": "reasons of staff", "payments": "payments", "hands": "hands"}


def _mentions(counts: dict[str, int]) -> str:
    found = ", ".join(f"{_KINDS[kind]} ({count})" for kind, count in counts.items() if count)
    return found and f"Their details stay in the text of records that cannot be changed: {found}."


def _balance_of(player: Any) -> str:
    balance, currency = player.account.balance, player.account.currency
    return (
        f"Their balance of {format_money(balance, currency)} {currency} is still to be paid out."
        if balance
        else ""
    )


class CorrectDetails(ActionForm):
    slug, label = "correct", "Correct details"
    explanation = (
        "The record says which details changed, and keeps none of their values."
        " A running exclusion also stays with the old details."
    )

    username = forms.CharField(max_length=64, validators=[validator(lambda name: users.new_user(name, None))])
    display_name = forms.CharField(
        required=False,
        empty_value=None,
        validators=[validator(launches.clean_display_name)],
        help_text="What other players see. If it is empty, they see the username.",
    )
    external_id = forms.CharField(
        max_length=255, required=False, empty_value=None, help_text="Their id in your own system."
    )
    date_of_birth = forms.DateField(input_formats=["%Y-%m-%d"], widget=forms.TextInput({"type": "date"}))

    def set_up_fields(self) -> None:
        self.others = User.objects.exclude(id=self.instance.id)
        for name in personal_data.CORRECTABLE:
            # What the form showed comes back with it, so that an old form cannot undo a colleague's change.
            self.fields[name].initial, self.fields[name].show_hidden_initial = (
                getattr(self.instance, name),
                True,
            )
        self.fields["date_of_birth"].required = self.instance.date_of_birth is not None

    def clean_username(self) -> Any:
        if self.others.filter(username_key=name_key(self.cleaned_data["username"])).exists():
            raise forms.ValidationError("This username is taken.")
        return self.cleaned_data["username"]

    def clean_external_id(self) -> Any:
        external_id = self.cleaned_data["external_id"]
        if external_id and self.others.filter(brand=self.instance.brand_id, external_id=external_id).exists():
            raise forms.ValidationError("Another player has this external id.")
        return external_id

    def clean_date_of_birth(self) -> Any:
        if (born := self.cleaned_data["date_of_birth"]) and born != self.instance.date_of_birth:
            validator(lambda day: brands.require_of_age(self.instance.brand, day))(born)
        return born

    def save(self) -> Outcome:
        changes = {
            name: self.cleaned_data[name] for name in personal_data.CORRECTABLE if name in self.changed_data
        }
        if not personal_data.correct(
            self.actor, self.instance.id, changes, reason=self.cleaned_data["reason"]
        ):
            return Outcome("No detail was changed.", level=messages.INFO)
        return Outcome("The details are corrected.")


class CloseAccount(ActionForm):
    slug, label, right, is_drastic = "close", "Close account", "protect", True
    explanation = (
        "Logs the player out, frees their seat, and stops logins, bets and deposits until an operator reopens the"
        " account. Withdrawals work, and their details are kept."
    )

    @classmethod
    def why_unavailable(cls, instance: Any) -> str | None:
        return "This account is already closed." if instance.closed_at else None

    def get_warning(self) -> str:
        return _balance_of(self.instance)

    def save(self) -> Outcome:
        personal_data.close(self.actor, self.instance.id, **self.cleaned_data)
        return Outcome.unless(_balance_of(self.instance), "The account is closed.")


class ReopenAccount(ActionForm):
    slug, label = "reopen", "Reopen account"
    explanation = (
        "Lets the player log in again. An exclusion, or a suspension from before the closing, stays."
    )

    @classmethod
    def why_unavailable(cls, instance: Any) -> str | None:
        return None if instance.closed_at else "This account is not closed."

    def save(self) -> Outcome:
        personal_data.reopen(self.actor, self.instance.id, **self.cleaned_data)
        return Outcome.unless(blocks_on(self.instance), "The account is open again.")


class Erase(ActionForm):
    slug, label, is_drastic = "erase", "Erase", True
    explanation = (
        "Closes the account, and removes the player's names, external id, date of birth and credentials. Their hands"
        " and money stay, under the account's id. If the same person comes back, their exclusion, suspension and"
        " limits still apply."
    )

    understood = forms.BooleanField(
        label="No law makes us keep these details here, and I understand that nobody can undo this"
    )
    reason = reason_field("Goes on the record for good. Give a case number, and nothing about the person.")

    def get_warning(self) -> str:
        return f"{_balance_of(self.instance)} {_mentions(personal_data.mentions_of(self.instance))}".strip()

    def save(self) -> Outcome:
        erased = personal_data.erase(self.actor, self.instance.id, reason=self.cleaned_data["reason"])
        message = "The player's details are erased."
        if erased.restricted_until:
            message += f" If they return by {local_time(erased.restricted_until)}, their restrictions apply."
        return Outcome.unless(_mentions(erased.mentions), message)
