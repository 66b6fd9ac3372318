"""The one way from a form to a change: check the role, call the operation, and show a refusal on the form."""

import logging
from dataclasses import dataclass
from typing import Any, ClassVar

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import AdminForm
from django.db import InterfaceError, OperationalError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse

from casino.accounts.actors import MAX_REASON_LENGTH, Actor, Right
from casino.accounts.models import User
from casino.backoffice.money import without_cents
from casino.core import idempotency
from casino.core.errors import REFUSALS
from wallet.sql import new_id

logger = logging.getLogger(__name__)

# Where a form's field is not named as a refusal names it.
_FIELD_NAMES = {"slug": "short_name"}

Fieldsets = list[tuple[str | None, dict[str, Any]]]
Trail = list[tuple[str, str]]


@dataclass(frozen=True)
class Done:
    """A `secret` is shown once, in the answer itself, so that it reaches no cookie and no session."""

    message: str
    go_to: str | None = None
    secret: dict[str, str] | None = None
    level: int = messages.SUCCESS


class Action(forms.Form):
    """Something that staff do, to one row (`target`) or to none."""

    slug: ClassVar[str]
    label: ClassVar[str]
    right: ClassVar[Right] = "manage"
    explanation: ClassVar[str] = ""
    is_drastic: ClassVar[bool] = False
    submit_label: ClassVar[str] = ""
    template: ClassVar[str] = "backoffice/action.html"
    required_css_class = "required"

    def __init__(self, request: HttpRequest, target: Any = None) -> None:
        super().__init__(request.POST if request.method == "POST" else None, label_suffix="")
        self.request, self.target, self.actor = request, target, actor_of(request)
        self.prepare()

    @classmethod
    def obstacle(cls, target: Any) -> str | None:
        """Why this makes no sense for the target as it stands. The operation still checks under its lock."""
        return None

    def prepare(self) -> None:
        """Add the fields and initial values that depend on the target."""

    def fieldsets(self) -> Fieldsets:
        visible = [field.name for field in self.visible_fields()]
        return [(None, {"fields": sorted(visible, key=lambda name: name == "reason")})]

    def clean(self) -> None:
        if any(field.name in self.errors for field in self.hidden_fields()):
            raise forms.ValidationError("This form is incomplete. Open it again.")

    def context(self) -> dict[str, Any]:
        return {}

    def run(self, **values: Any) -> Done:
        raise NotImplementedError


def reason_field(help_text: str = "Goes on the record of staff actions.", **options: Any) -> forms.CharField:
    widget = forms.TextInput({"class": "vLargeTextField", "autocomplete": "off"})
    return forms.CharField(max_length=MAX_REASON_LENGTH, widget=widget, help_text=help_text, **options)


class Justified(Action):
    reason = reason_field()


class Noted(Action):
    reason = reason_field(required=False)


class MakesSecret(Action):
    """A secret's page is the answer to its form, so a reload sends the form again. It runs only once."""

    form_id = forms.RegexField(r"^[0-9a-f]{32}\Z", widget=forms.HiddenInput, initial=new_id)

    def make(self, **values: Any) -> Done:
        raise NotImplementedError

    def run(self, **values: Any) -> Done:
        form_id = values.pop("form_id")
        with transaction.atomic():
            # Only the fact is remembered, never the secret.
            if idempotency.claim(f"form:{self.actor.id}", form_id):
                return self.make(**values)
        return Done("This form was already sent, and its answer is shown only once.", level=messages.WARNING)


def staff_of(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    return request.user


def actor_of(request: HttpRequest) -> Actor:
    return Actor.of(staff_of(request))


def render(request: HttpRequest, template: str, *, status: int = 200, **context: Any) -> HttpResponse:
    return TemplateResponse(request, template, admin.site.each_context(request) | context, status=status)


def perform(request: HttpRequest, action: type[Action], target: Any, trail: Trail) -> HttpResponse:
    """`trail` is the breadcrumbs; the last is where the action leads back to."""
    actor_of(request).require(action.right)
    subject, back = trail[-1] if trail else ("", "../")
    if obstacle := action.obstacle(target):
        messages.warning(request, obstacle)
        return HttpResponseRedirect(back)
    form = action(request, target)
    title = action.label if target is None else f"{action.label}: {subject}"
    page: dict[str, Any] = {"title": title, "trail": trail, "crumb": action.label, "back": back}
    done = _run(form) if form.is_valid() else None
    if done is None:
        layout = AdminForm(form, form.fieldsets(), {})  # type: ignore[arg-type]
        return render(request, action.template, form=form, layout=layout, **page | form.context())
    if done.secret:
        return render(request, "backoffice/secret.html", done=done, **page)
    if done.message:
        messages.add_message(request, done.level, done.message)
    return HttpResponseRedirect(done.go_to or back)


def _run(form: Action) -> Done | None:
    try:
        return form.run(**form.cleaned_data)
    except REFUSALS as refusal:
        field = (getattr(refusal, "field", None) or "").replace(".", "_")
        field = _FIELD_NAMES.get(field, field)
        form.add_error(field if field in form.fields else None, without_cents(refusal.detail))
    except (OperationalError, InterfaceError) as error:
        logger.warning("The database failed during %s: %s", form.slug, error)
        form.add_error(
            None, "The database did not answer in time, so this may not be done. Send the form again."
        )
    return None
