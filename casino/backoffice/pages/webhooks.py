"""Webhook endpoints, their messages, and each attempt to deliver one."""

import json
from collections.abc import Sequence
from functools import partial
from typing import Any

from django import forms
from django.contrib import admin
from django.core.validators import RegexValidator
from django.db.models import QuerySet, prefetch_related_objects
from django.http import HttpRequest
from django.utils.timesince import timesince

from casino.backoffice import display
from casino.backoffice.columns import column, time_column
from casino.backoffice.display import NOTHING, Panel, excerpt, url
from casino.backoffice.filters import Filter
from casino.backoffice.forms import ActionForm, Outcome, SecretForm, reason_field, validator
from casino.backoffice.model_admin import HistoryAdmin, ReadOnlyAdmin, preview
from casino.integrations import outbound
from casino.integrations.webhooks import attempts, upkeep
from casino.integrations.webhooks.bodies import Bodies
from casino.integrations.webhooks.models import EVENT_TYPES, Endpoint, Message
from casino.operations import webhooks
from games import timekeeping
from games.engine.documents import ONE_LINE

_WIDE = {"class": "vLargeTextField"}
_REFRESH_SECONDS = 2


class EndpointForm(ActionForm):
    url = forms.CharField(
        label="URL",
        validators=[validator(partial(outbound.check_url, "url"))],
        widget=forms.TextInput(_WIDE),
        help_text="Its host must be in the setting CASINO_OUTBOUND_HOSTS.",
    )
    description = forms.CharField(
        max_length=255,
        required=False,
        validators=[RegexValidator(ONE_LINE, "Use one line of text.")],
        widget=forms.TextInput(_WIDE),
    )
    types = forms.MultipleChoiceField(
        label="Events", choices=[(name, name) for name in EVENT_TYPES], widget=forms.CheckboxSelectMultiple
    )
    reason = reason_field(required=False)


class AddEndpoint(EndpointForm, SecretForm):
    slug, label = "add", "Add an endpoint"
    explanation = "It is told what happens from now on."

    def save_once(self) -> Outcome:
        endpoint, secret = webhooks.create(self.actor, **self.cleaned_data)
        return Outcome("The endpoint is added.", url("webhooks_detail", endpoint.id), {"Secret": secret})


class EditEndpoint(EndpointForm):
    slug, label, submit_label = "edit", "Edit", "Save"

    def set_up_fields(self) -> None:
        self.initial = {name: getattr(self.instance, name) for name in ("url", "description", "types")}

    def save(self) -> Outcome:
        webhooks.change(self.actor, self.instance.id, **self.cleaned_data)
        return Outcome("The endpoint is saved.")


class SendTest(ActionForm):
    slug, label = "test", "Send a test"
    explanation = "Sends one webhook.test message, even if the endpoint is paused."

    reason = reason_field(required=False)

    def save(self) -> Outcome:
        message = webhooks.send_test(self.actor, self.instance.id, **self.cleaned_data)
        return Outcome("The test is queued.", url("webhook-messages_detail", message.id))


class Pause(ActionForm):
    slug, label = "pause", "Pause"
    explanation = "Nothing is lost: when it is resumed, it is sent what it missed."

    reason = reason_field(required=False)

    @classmethod
    def why_unavailable(cls, instance: Any) -> str | None:
        return None if instance.status == Endpoint.Status.ACTIVE else f"This endpoint is {instance.status}."

    def save(self) -> Outcome:
        webhooks.change(self.actor, self.instance.id, status=Endpoint.Status.PAUSED, **self.cleaned_data)
        return Outcome("The endpoint is paused.")


class Resume(ActionForm):
    slug, label = "resume", "Resume"
    explanation = "It is sent what it missed."

    reason = reason_field(required=False)

    @classmethod
    def why_unavailable(cls, instance: Any) -> str | None:
        return "This endpoint is active." if instance.status == Endpoint.Status.ACTIVE else None

    def save(self) -> Outcome:
        webhooks.change(self.actor, self.instance.id, status=Endpoint.Status.ACTIVE, **self.cleaned_data)
        return Outcome("The endpoint is active again.")


class ReplaceSecret(SecretForm):
    slug, label = "secret", "New secret"

    overlap_hours = forms.IntegerField(
        label="Overlap in hours",
        min_value=0,
        max_value=webhooks.MAX_OVERLAP_HOURS,
        initial=webhooks.DEFAULT_OVERLAP_HOURS,
        help_text="For this long, messages are signed with the old secret as well.",
    )
    reason = reason_field(required=False)

    def save_once(self) -> Outcome:
        secret = webhooks.replace_secret(self.actor, self.instance.id, **self.cleaned_data)
        return Outcome("The endpoint has a new secret.", secret={"Secret": secret})


class Replay(ActionForm):
    slug, label = "replay", "Replay"
    explanation = (
        "Sends events again, each with the id that it had, so that the receiver can skip those it knows."
    )

    after = forms.IntegerField(label="After journal position", min_value=0, help_text="0 is the very start.")
    reason = reason_field(required=False)

    def save(self) -> Outcome:
        webhooks.replay(self.actor, self.instance.id, **self.cleaned_data)
        return Outcome("The replay is queued.")


class ResendFailed(ActionForm):
    slug, label = "resend", "Send failed messages again"

    reason = reason_field(required=False)

    def save(self) -> Outcome:
        count = webhooks.resend(self.actor, self.instance.id, **self.cleaned_data)
        return Outcome(f"Messages queued again: {count:,}.")


class DeleteEndpoint(ActionForm):
    slug, label, is_drastic = "remove", "Delete", True
    explanation = "Removes the endpoint and its messages for good."

    def save(self) -> Outcome:
        webhooks.delete(self.actor, self.instance.id, **self.cleaned_data)
        return Outcome("The endpoint is deleted.", url("webhooks"))


@admin.display(description="Behind by")
def _behind(endpoint: Any) -> str:
    now = timekeeping.roughly_now()
    since = upkeep.waiting_since(endpoint, now)
    return timesince(since, now) if (now - since).total_seconds() >= 60 else NOTHING


class EndpointAdmin(ReadOnlyAdmin):
    slug, title, noun = "webhooks", "Webhooks", "Endpoint"
    note = "Addresses of your own systems that are told of hands, exclusions and other events."
    list_display = (
        column("url", excerpt, "URL"),
        column("description", excerpt),
        column("status", display.badge),
        column("pending", lambda count: display.count(count or 0), "Waiting"),
        _behind,
        column("failures_in_a_row", display.count),
    )
    detail_display = (
        column("url", display.code, "URL"),
        column("types", ", ".join, "Events"),
        column("position", display.count, "Read up to journal position"),
        column("successes", display.count, "Successful attempts"),
        column("failures", display.count, "Failed attempts"),
        time_column("old_secret_until", "Old secret signs until"),
        time_column("created_at", "Added"),
        column("id", display.code),
    )
    list_forms = (AddEndpoint,)
    object_forms = (
        EditEndpoint,
        SendTest,
        Pause,
        Resume,
        ReplaceSecret,
        Replay,
        ResendFailed,
        DeleteEndpoint,
    )

    def get_queryset(self, request: HttpRequest) -> Any:
        return upkeep.with_backlog(Endpoint.objects.existing().order_by("id"))

    def get_title(self, row: Any) -> str:
        return excerpt(str(row))

    def get_detail_context(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        page: dict[str, Any] = super().get_detail_context(request, row) | {"badge": display.badge(row.status)}
        if row.status == Endpoint.Status.DISABLED:
            page["warning"] = "It answered 410 Gone. Nothing is sent to it until it is resumed."
        lists: dict[str, Any] = {
            "Given up": {"status": "failed"},
            "Waiting": {"status": "pending"},
            "Latest messages": {},
        }
        page["panels"] += [
            preview(Message, request, title, without=["Endpoint"], endpoint=row.id, **filters)
            for title, filters in lists.items()
        ]
        return page


class Resend(ActionForm):
    slug, label = "resend", "Send again"

    reason = reason_field(required=False)

    def save(self) -> Outcome:
        message = self.instance
        webhooks.resend(self.actor, message.endpoint_id, message=message.webhook_id, **self.cleaned_data)
        return Outcome("The message is queued.")


class EndpointFilter(Filter):
    title = parameter_name = "endpoint"

    @classmethod
    def narrow(cls, queryset: QuerySet[Any], value: str) -> QuerySet[Any]:
        return queryset.filter(endpoint=value)

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(each.id, excerpt(str(each))) for each in Endpoint.objects.existing().order_by("id")]


@admin.display(description="Endpoint")
def _endpoint(message: Message) -> str:
    return display.link(excerpt(str(message.endpoint)), url("webhooks_detail", message.endpoint_id))


@admin.display(description="Last attempt")
def _last_attempt(message: Message) -> str:
    made = list(message.attempts.all())
    return excerpt(attempts.describe(made[-1])) if made else NOTHING


class MessageAdmin(HistoryAdmin):
    slug, title, noun = "webhook-messages", "Webhook messages", "Message"
    note = "Delivered messages are kept for {} days, and those that were given up for {}.".format(
        *(age.days for age in upkeep.KEPT_FOR.values())
    )
    list_display = (
        time_column("at", "Event"),
        "type",
        _endpoint,
        column("status", display.badge),
        column("attempts", lambda made: display.count(len(made.all()))),
        _last_attempt,
        time_column("due_at", "Next attempt"),
    )
    detail_display = (
        column("webhook_id", display.code, "Webhook id"),
        column("position", display.count, "Journal position"),
    )
    list_filter = ("status", EndpointFilter)
    search_fields = ("webhook_id",)
    search_help_text = "Type a webhook-id."
    object_forms = (Resend,)

    def get_queryset(self, request: HttpRequest) -> Any:
        return Message.objects.exclude(endpoint__status=Endpoint.Status.DELETED).order_by("-id")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        return queryset.filter(webhook_id=search_term.strip()) if search_term.strip() else queryset, False

    def prefetch(self, rows: Sequence[Any]) -> None:
        prefetch_related_objects(rows, "endpoint", "attempts")

    def get_title(self, row: Any) -> str:
        return f"Message {row.type}"

    def get_detail_context(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        made = [
            (
                display.when(attempt.at),
                display.badge("delivered" if attempt.succeeded else "failed"),
                attempts.describe(attempt),
                display.count(attempt.milliseconds),
            )
            for attempt in row.attempts.all()
        ]
        body = Bodies([row]).of(row)
        page: dict[str, Any] = super().get_detail_context(request, row) | {
            "badge": display.badge(row.status),
            "refresh": _REFRESH_SECONDS if row.status == Message.Status.PENDING and not made else None,
        }
        page["panels"] += [
            Panel("Attempts", made, ("Time", "Outcome", "Answer", "Milliseconds"), empty="None yet."),
            Panel("Body", [("As it would be sent now", display.document(body and json.loads(body)))]),
        ]
        return page
