"""A player's limits, suspension and exclusion."""

from itertools import product
from typing import Any

from django import forms
from django.contrib import messages

from casino.backoffice.display import Panel, local_time, money
from casino.backoffice.forms import ActionForm, Fieldsets, MoneyField, Outcome
from casino.core.money import format_money
from casino.operations import players
from games import timekeeping
from wallet.limits import KINDS, PERIODS, Limits, Loosening, Setter, Slot
from wallet.protection import MAX_EXCLUSION_DAYS
from wallet.purse import Purse

_SLOTS: list[Slot] = list(product(KINDS, PERIODS))


def limits_panel(purse: Purse) -> Panel:
    limits, left = purse.limits, purse.remaining()
    theirs, ours = _set_by("player", limits), _set_by("operator", limits)
    rows = [
        [
            f"{slot[0].capitalize()} a {slot[1]}",
            *(
                money(amount, purse.currency)
                for amount in (theirs.get(slot), ours.get(slot), max(left[slot], 0))
            ),
        ]
        for slot in _SLOTS
        if slot in left
    ]
    note = " ".join(_describe(wish, purse.currency) for wish in limits.pending)
    headings = ["Limit", "Set by player", "Set by staff", "Left"]
    return Panel("Limits", rows, headings, empty="No limits are set.", note=note, half=True)


def _set_by(setter: Setter, limits: Limits) -> dict[Slot, int]:
    return {(limit.kind, limit.period): limit.amount for limit in limits.active if limit.by == setter}


def _describe(wish: Loosening, currency: str) -> str:
    change = "lifting" if wish.amount is None else f"raising to {format_money(wish.amount, currency)}"
    who = "The player" if wish.by == "player" else "An operator"
    return (
        f"{who} can confirm {change} the {wish.kind} limit for the {wish.period}"
        f" from {local_time(wish.confirm_from)}."
    )


def blocks_on(player: Any) -> str:
    """Say what still keeps a player from playing. Empty if nothing does."""
    player.account.refresh_from_db()
    return " ".join(
        filter(None, [player.account.suspended and "They are still suspended.", _exclusion_of(player)])
    )


def _exclusion_of(player: Any) -> str:
    until = player.account.excluded_until
    if until and until > timekeeping.now():
        return f"They are still excluded until {local_time(until)}, and cannot bet or deposit before then."
    return ""


def _limits_of(player: Any) -> Limits:
    return Limits.from_plain(player.account.limits)


class SetLimits(ActionForm):
    slug, label, right = "limits", "Set limits", "protect"
    explanation = (
        "These are the casino's limits for this player, over a rolling 24 hours, 7 days and 30 days; an empty box is no"
        " limit. The player keeps their own, and the stricter applies. A tighter limit starts at once. A looser one"
        " waits 24 hours, and then an operator confirms it."
    )

    def set_up_fields(self) -> None:
        limits = _limits_of(self.instance)
        waiting = {(wish.kind, wish.period): wish.amount for wish in limits.pending if wish.by == "operator"}
        shown = _set_by("operator", limits) | waiting
        for kind, period in _SLOTS:
            # What the form showed comes back with it, so that an old form cannot undo a colleague's change.
            self.fields[f"{kind}_{period}"] = MoneyField(
                self.currency,
                min_value=0,
                required=False,
                label=f"{kind.capitalize()} a {period}",
                initial=shown.get((kind, period)),
                show_hidden_initial=True,
            )

    def get_fieldsets(self) -> Fieldsets:
        rows = [[f"{kind}_{period}" for period in PERIODS] for kind in KINDS]
        return [(None, {"fields": [*rows, "reason"]})]

    def save(self) -> Outcome:
        changes = {
            slot: self.cleaned_data["_".join(slot)] for slot in _SLOTS if "_".join(slot) in self.changed_data
        }
        if not changes:
            return Outcome("No limit was changed.", level=messages.INFO)
        players.set_limits(self.actor, self.instance.id, changes, reason=self.cleaned_data["reason"])
        self.instance.account.refresh_from_db()
        waiting = [
            _describe(wish, self.currency)
            for wish in _limits_of(self.instance).pending
            if wish.by == "operator"
        ]
        return Outcome(" ".join(["The limits are saved.", *waiting]))


class ConfirmLimits(ActionForm):
    slug, label = "confirm", "Confirm looser limits"
    explanation = "Puts into force the looser limits that staff asked for 24 hours ago or more."

    @classmethod
    def why_unavailable(cls, instance: Any) -> str | None:
        is_waiting = any(wish.by == "operator" for wish in _limits_of(instance).pending)
        return None if is_waiting else "No looser limit is waiting to be confirmed."

    def save(self) -> Outcome:
        players.confirm_limits(self.actor, self.instance.id, **self.cleaned_data)
        return Outcome("The looser limits are in force.")


class Suspend(ActionForm):
    slug, label, right, is_drastic = "suspend", "Suspend", "protect", True
    explanation = (
        "Stops bets, banking and deposits until an operator reinstates the player. Open hands finish."
    )

    @classmethod
    def why_unavailable(cls, instance: Any) -> str | None:
        return "This player is already suspended." if instance.account.suspended else None

    def save(self) -> Outcome:
        players.set_suspended(self.actor, self.instance.id, True, **self.cleaned_data)
        return Outcome(f"{self.instance.username} is suspended.")


class Reinstate(ActionForm):
    slug, label = "reinstate", "Reinstate"
    explanation = "Ends the suspension. An exclusion is not shortened by this."

    @classmethod
    def why_unavailable(cls, instance: Any) -> str | None:
        return None if instance.account.suspended else "This player is not suspended."

    def get_warning(self) -> str:
        return _exclusion_of(self.instance)

    def save(self) -> Outcome:
        players.set_suspended(self.actor, self.instance.id, False, **self.cleaned_data)
        return Outcome.unless(blocks_on(self.instance), f"{self.instance.username} is reinstated.")


class Exclude(ActionForm):
    slug, label, right, is_drastic = "exclude", "Exclude", "protect", True
    explanation = (
        "Stops bets, banking and deposits for a fixed time. Open hands finish, and withdrawals work."
    )

    days = forms.IntegerField(min_value=1, max_value=MAX_EXCLUSION_DAYS)
    understood = forms.BooleanField(label="I understand that nobody can shorten or undo an exclusion")

    def save(self) -> Outcome:
        until = players.exclude(
            self.actor, self.instance.id, self.cleaned_data["days"], reason=self.cleaned_data["reason"]
        )
        return Outcome(f"{self.instance.username} is excluded until {local_time(until)}.")
