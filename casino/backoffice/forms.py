"""The base of every form that changes something, its fields, and the view that serves it."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.contrib.admin.helpers import AdminForm
from django.db import InterfaceError, OperationalError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse

from casino.accounts import users
from casino.accounts.actors import MAX_REASON_LENGTH, Actor, Right, check_reason
from casino.accounts.models import User, name_key
from casino.backoffice import refusals
from casino.core import idempotency
from casino.core.errors import REFUSALS, Invalid
from casino.core.money import format_money, parse_money
from wallet.cashier import MAX_TRANSFER
from wallet.ids import new_id

logger = logging.getLogger(__name__)

Fieldsets = list[tuple[str | None, dict[str, Any]]]
Breadcrumbs = list[tuple[str, str]]


class MoneyField(forms.CharField):
    """An amount that is typed like 1,250.50. Its initial and cleaned values are in the currency's minor unit."""

    def __init__(
        self, currency: str, *, min_value: int = 1, max_value: int = MAX_TRANSFER, **options: Any
    ) -> None:
        super().__init__(widget=forms.TextInput({"class": "amount", "autocomplete": "off"}), **options)
        self.currency, self.min_value, self.max_value = currency, min_value, max_value

    def prepare_value(self, value: Any) -> Any:
        return format_money(value, self.currency) if isinstance(value, int) else value

    def to_python(self, value: Any) -> Any:
        text = super().to_python(value)
        try:
            return parse_money(text, self.currency) if text else None
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None

    def validate(self, value: int | None) -> None:
        super().validate(value)
        if value is not None and not self.min_value <= value <= self.max_value:
            lowest, highest = map(self.prepare_value, (self.min_value, self.max_value))
            raise forms.ValidationError(f"The amount must be from {lowest} to {highest}.")


def validator(check: Callable[[Any], object]) -> Callable[[Any], None]:
    """Make a field's validator of a check that raises `Invalid`, so that all mistakes are shown together."""

    def validate(value: Any) -> None:
        try:
            check(value)
        except Invalid as refusal:
            raise forms.ValidationError(refusal.detail) from None

    return validate


def username_field() -> forms.CharField:
    def check(username: str) -> None:
        users.new_user(username, None)
        if User.objects.filter(username_key=name_key(username)).exists():
            raise Invalid("username", "This username is taken.")

    return forms.CharField(validators=[validator(check)], widget=forms.TextInput({"maxlength": 64}))


def reason_field(help_text: str = "Goes on the record of staff actions.", **options: Any) -> forms.CharField:
    widget = forms.TextInput(
        {"class": "vLargeTextField", "autocomplete": "off", "maxlength": MAX_REASON_LENGTH}
    )
    return forms.CharField(
        validators=[validator(check_reason)], widget=widget, help_text=help_text, **options
    )


@dataclass(frozen=True)
class Outcome:
    """What to show after a form is saved. A `secret` is put in the response alone, never in a cookie or session."""

    message: str
    redirect_to: str | None = None
    secret: dict[str, str] | None = None
    level: int = messages.SUCCESS

    @classmethod
    def unless(cls, warning: str, message: str, **options: Any) -> "Outcome":
        """A success, or a warning if `warning` is not empty."""
        return cls(
            f"{message} {warning}".strip(), level=messages.WARNING if warning else messages.SUCCESS, **options
        )


class ActionForm(forms.Form):
    """Something that staff do to one row, the `instance`, or to none. `save` calls `casino.operations`."""

    slug: ClassVar[str]
    label: ClassVar[str]
    right: ClassVar[Right] = "manage"
    explanation: ClassVar[str] = ""
    is_drastic: ClassVar[bool] = False
    submit_label: ClassVar[str] = ""
    page_template: ClassVar[str] = "backoffice/action.html"
    required_css_class = "required"

    reason: forms.CharField | None = reason_field()

    def __init__(self, request: HttpRequest, instance: Any = None) -> None:
        data, files = (request.POST, request.FILES) if request.method == "POST" else (None, None)
        super().__init__(data, files, label_suffix="")
        self.request, self.instance, self.actor = request, instance, actor_of(request)
        self.currency: str = getattr(instance, "currency", settings.CASINO_CURRENCY)
        self.set_up_fields()

    @classmethod
    def why_unavailable(cls, instance: Any) -> str | None:
        """Say why the form does not apply to the row, which hides its button. The operation checks again."""
        return None

    def set_up_fields(self) -> None:
        """Add the fields and initial values that depend on the row."""

    def get_fieldsets(self) -> Fieldsets:
        visible = [field.name for field in self.visible_fields()]
        return [(None, {"fields": sorted(visible, key=lambda name: name.endswith("reason"))})]

    def get_page_context(self) -> dict[str, Any]:
        return {}

    def get_warning(self) -> str | None:
        """Say what the form does not put right, or puts at risk. It is shown above the form."""
        return None

    def clean(self) -> None:
        if any(field.name in self.errors for field in self.hidden_fields()):
            raise forms.ValidationError("This form is incomplete. Open it again.")

    def save(self) -> Outcome:
        raise NotImplementedError

    def add_refusal(self, refusal: Any) -> None:
        """Show a refusal on the field that it names, or else above the form."""
        name = getattr(refusal, "field", "").replace(".", "_").replace("slug", "short_name")
        self.add_error(name if name in self.fields else None, refusals.describe(refusal, self.currency))


class SecretForm(ActionForm):
    """Shows a new secret in its response. Reloading that page sends the form again, so it is saved only once."""

    form_id = forms.RegexField(r"^[0-9a-f]{32}\Z", widget=forms.HiddenInput, initial=new_id)

    def save_once(self) -> Outcome:
        raise NotImplementedError

    @transaction.atomic
    def save(self) -> Outcome:
        if idempotency.claim(f"form:{self.actor.id}", self.cleaned_data.pop("form_id")):
            return self.save_once()
        return Outcome(
            "This form was already sent, and its answer is shown only once.", level=messages.WARNING
        )


def staff_of(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    return request.user


def actor_of(request: HttpRequest) -> Actor:
    return Actor.of(staff_of(request))


def render(request: HttpRequest, template: str, context: dict[str, Any], status: int = 200) -> HttpResponse:
    return TemplateResponse(request, template, admin.site.each_context(request) | context, status=status)


def action_view(
    request: HttpRequest, form_class: type[ActionForm], instance: Any = None, trail: Breadcrumbs | None = None
) -> HttpResponse:
    """Check the role, then show or save the form. It leads back to the last breadcrumb of `trail`."""
    actor_of(request).require(form_class.right)
    subject, back = trail[-1] if trail else ("", "../")
    if obstacle := form_class.why_unavailable(instance):
        messages.warning(request, obstacle)
        return HttpResponseRedirect(back)
    form = form_class(request, instance)
    title = f"{form.label}: {subject}" if instance else form.label
    context = {"title": title, "trail": trail, "crumb": form.label, "back": back, "form": form}
    outcome = _save(form) if form.is_valid() else None
    if outcome is None:
        layout = AdminForm(form, form.get_fieldsets(), {})  # type: ignore[arg-type]
        return render(
            request,
            form.page_template,
            context | {"layout": layout, "warning": form.get_warning()} | form.get_page_context(),
        )
    if outcome.secret:
        return render(request, "backoffice/secret.html", context | {"outcome": outcome})
    messages.add_message(request, outcome.level, outcome.message)
    return HttpResponseRedirect(outcome.redirect_to or back)


def _save(form: ActionForm) -> Outcome | None:
    try:
        return form.save()
    except REFUSALS as refusal:
        form.add_refusal(refusal)
    except (OperationalError, InterfaceError) as error:
        logger.warning("The database failed during %s: %s", form.slug, error)
        form.add_error(
            None, "The database did not answer in time, so this may not be done. Send the form again."
        )
    return None
