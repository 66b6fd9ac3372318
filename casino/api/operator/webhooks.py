from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import Field
from typing_extensions import TypedDict

from casino.api.inputs import Id, PageSize, Query, QueryNumber, ReasonOptional
from casino.api.paging import CursorQuery, Page, next_url
from casino.api.routes import Call, route
from casino.core.errors import Invalid
from casino.integrations.outbound import MAX_URL_LENGTH
from casino.integrations.webhooks import upkeep
from casino.integrations.webhooks.models import Endpoint, EventType, Message
from casino.operations import webhooks

Url = Annotated[
    str,
    Field(
        max_length=MAX_URL_LENGTH, pattern=r"^[^\x00]*$", description="Its host is in CASINO_OUTBOUND_HOSTS."
    ),
]
Types = Annotated[list[EventType], Field(min_length=1, max_length=100)]
Description = Annotated[str, Field(max_length=255, pattern=r"^[^\x00-\x1f\x7f]*$")]


class NewWebhook(ReasonOptional):
    """An address, and the types of event to send to it."""

    url: Url
    types: Types
    description: Description = ""


class WebhookChanges(ReasonOptional):
    """Changes to an endpoint. A field that is left out stays as it is."""

    url: Url | None = None
    types: Types | None = None
    description: Description | None = None
    status: Literal["active", "paused"] | None = None


class NewWebhookSecret(ReasonOptional):
    """A request for a new secret. The old one signs beside it for `overlap_hours`."""

    overlap_hours: Annotated[int, Field(ge=0, le=webhooks.MAX_OVERLAP_HOURS)] = webhooks.DEFAULT_OVERLAP_HOURS


class WebhookReplay(ReasonOptional):
    """A request to send the events after a journal position again. 0 is the journal's start."""

    after: Annotated[int, Field(ge=0, lt=10**18)]


class WebhookResend(ReasonOptional):
    """A request to send one `message` again, by its id, or without it all that were given up."""

    message: Id | None = None


class MessageQuery(Query):
    status: Literal["pending", "delivered", "failed"] | None = None
    cursor: QueryNumber | None = None
    limit: PageSize = 50


class WebhookDetails(TypedDict):
    """An endpoint. `status` is active, paused, disabled (by a 410) or deleted.

    `position` is the last journal record that was read for it, and `pending` counts the messages that wait.
    """

    id: str
    url: str
    types: list[str]
    description: str
    status: str
    position: int
    pending: int
    old_secret_until: datetime | None
    created_at: datetime


class WebhookWithSecret(WebhookDetails):
    """An endpoint with its new `secret`, which cannot be read again."""

    secret: str


class WebhookAttempt(TypedDict):
    """One call. It has the answer's HTTP `status`, or else an `error` that says why there was none."""

    at: datetime
    milliseconds: int
    status: int | None
    error: str | None


class WebhookMessage(TypedDict):
    """One event for one endpoint. `id` is its `webhook-id`, and `status` is pending, delivered or failed."""

    id: str
    type: str
    position: int
    status: str
    next_attempt_at: datetime | None
    attempts: list[WebhookAttempt]


class WebhookResent(TypedDict):
    """How many messages were queued again."""

    messages: int


@route("POST", "/operator/webhooks", "manage", status=201)
def create_webhook(call: Call, body: NewWebhook) -> WebhookWithSecret:
    """Add an endpoint, which is told what happens from now on. Its `secret` is shown only here."""
    endpoint, secret = webhooks.create(call.actor, **body.model_dump())
    return WebhookWithSecret(**_details(endpoint.id), secret=secret)


@route("GET", "/operator/webhooks", "read")
def list_webhooks(call: Call, query: CursorQuery) -> Page[WebhookDetails]:
    """Endpoints, oldest first."""
    endpoints = Endpoint.objects.existing().filter(id__gt=query.cursor or "").order_by("id")
    found = list(upkeep.with_backlog(endpoints)[: query.limit + 1])
    following = next_url(call, [endpoint.id for endpoint in found], query.limit)
    return Page(results=[_serialize(endpoint) for endpoint in found[: query.limit]], next=following)


@route("GET", "/operator/webhooks/{webhook_id}", "read")
def get_webhook(call: Call, webhook_id: str) -> WebhookDetails:
    """One endpoint, without its secret."""
    return _details(webhooks.find(webhook_id).id)


@route("PATCH", "/operator/webhooks/{webhook_id}", "manage")
def change_webhook(call: Call, webhook_id: str, body: WebhookChanges) -> WebhookDetails:
    """Change, pause or resume an endpoint. When it is resumed, it is sent what it missed."""
    changes = body.model_dump(exclude_unset=True)
    if nulls := [name for name, value in changes.items() if value is None]:
        raise Invalid(nulls[0], f"{nulls[0]} cannot be null. Leave it out to keep it.")
    webhooks.change(call.actor, webhook_id, **changes)
    return _details(webhook_id)


@route("POST", "/operator/webhooks/{webhook_id}/test", "manage", status=202)
def test_webhook(call: Call, webhook_id: str, body: ReasonOptional) -> WebhookMessage:
    """Queue a `webhook.test` message. It is tried once, even if the endpoint is paused."""
    return _serialize_message(webhooks.send_test(call.actor, webhook_id, reason=body.reason))


@route("POST", "/operator/webhooks/{webhook_id}/secret", "manage")
def replace_webhook_secret(call: Call, webhook_id: str, body: NewWebhookSecret) -> WebhookWithSecret:
    """Give an endpoint a new secret. During the overlap, each message is signed with both."""
    secret = webhooks.replace_secret(call.actor, webhook_id, **body.model_dump())
    return WebhookWithSecret(**_details(webhook_id), secret=secret)


@route("POST", "/operator/webhooks/{webhook_id}/replay", "manage", status=202)
def replay_webhook(call: Call, webhook_id: str, body: WebhookReplay) -> WebhookDetails:
    """Send the events after a journal position again, each with the `webhook-id` that it had."""
    webhooks.replay(call.actor, webhook_id, **body.model_dump())
    return _details(webhook_id)


@route("POST", "/operator/webhooks/{webhook_id}/resend", "manage", status=202)
def resend_webhook_messages(call: Call, webhook_id: str, body: WebhookResend) -> WebhookResent:
    """Send one message again, or all that were given up."""
    return WebhookResent(messages=webhooks.resend(call.actor, webhook_id, **body.model_dump()))


@route("GET", "/operator/webhooks/{webhook_id}/messages", "read")
def list_webhook_messages(call: Call, webhook_id: str, query: MessageQuery) -> Page[WebhookMessage]:
    """An endpoint's messages with each attempt, newest first."""
    messages = webhooks.find(webhook_id).messages.prefetch_related("attempts").order_by("-id")
    if query.status:
        messages = messages.filter(status=query.status)
    if query.cursor:
        messages = messages.filter(id__lt=query.cursor)
    found = list(messages[: query.limit + 1])
    following = next_url(call, [message.id for message in found], query.limit)
    return Page(results=[_serialize_message(message) for message in found[: query.limit]], next=following)


@route("DELETE", "/operator/webhooks/{webhook_id}", "manage")
def delete_webhook(call: Call, webhook_id: str, body: ReasonOptional) -> WebhookDetails:
    """Remove an endpoint and its messages for good."""
    webhooks.delete(call.actor, webhook_id, reason=body.reason)
    return _details(webhook_id)


def _details(endpoint_id: str) -> WebhookDetails:
    return _serialize(upkeep.with_backlog(Endpoint.objects.all()).get(id=endpoint_id))


def _serialize(endpoint: Any) -> WebhookDetails:
    return WebhookDetails(
        id=endpoint.id,
        url=endpoint.url,
        types=endpoint.types,
        description=endpoint.description,
        status=endpoint.status,
        position=endpoint.position,
        pending=endpoint.pending or 0,
        old_secret_until=endpoint.old_secret_until,
        created_at=endpoint.created_at,
    )


def _serialize_message(message: Message) -> WebhookMessage:
    return WebhookMessage(
        id=message.webhook_id,
        type=message.type,
        position=message.position,
        status=message.status,
        next_attempt_at=message.due_at,
        attempts=[
            WebhookAttempt(
                at=each.at, milliseconds=each.milliseconds, status=each.status, error=each.error or None
            )
            for each in message.attempts.all()
        ],
    )
