"""Adding and changing webhook endpoints, and sending their messages again."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction

from casino.accounts.actors import Actor
from casino.core.errors import Invalid, NotFound
from casino.integrations import outbound
from casino.integrations.webhooks import outbox, signing
from casino.integrations.webhooks.models import EVENT_TYPES, Endpoint, Message
from casino.journal import sequencer
from games import timekeeping

MAX_ENDPOINTS = 100
DEFAULT_OVERLAP_HOURS = 24
MAX_OVERLAP_HOURS = 30 * 24


@transaction.atomic
def create(
    actor: Actor, *, url: str, types: Sequence[str], description: str = "", reason: str = ""
) -> tuple[Endpoint, str]:
    """Add an endpoint that is told what happens from now on. Returns its secret too, which cannot be read again."""
    actor.require("manage")
    fields = _checked(url=url, types=types, description=description)
    if Endpoint.objects.existing().count() >= MAX_ENDPOINTS:
        raise Invalid("url", f"There can be {MAX_ENDPOINTS} endpoints. Delete one first.")
    secret, sealed = signing.new_secret()
    endpoint = Endpoint.objects.create(
        **fields, sealed_secret=sealed, position=sequencer.drain(), created_at=timekeeping.now()
    )
    _record(actor, "webhook_created", endpoint, reason, after=_settings(endpoint))
    return endpoint, secret


def find(endpoint_id: str, *, lock: bool = False) -> Endpoint:
    endpoints = Endpoint.objects.existing().filter(id=endpoint_id)
    if endpoint := (endpoints.select_for_update(no_key=True) if lock else endpoints).first():
        return endpoint
    raise NotFound("There is no such webhook endpoint.")


@transaction.atomic
def change(actor: Actor, endpoint_id: str, *, reason: str = "", **changes: Any) -> None:
    """Change `url`, `types`, `description` or `status`. An endpoint that is resumed is sent what it missed."""
    actor.require("manage")
    endpoint = find(endpoint_id, lock=True)
    before = _settings(endpoint)
    changed = {name: new for name, new in _checked(**changes).items() if new != getattr(endpoint, name)}
    if changed:
        Endpoint.objects.filter(id=endpoint.id).update(**changed, failures_in_a_row=0)
        _record(actor, "webhook_changed", endpoint, reason, before=before, after=_settings(find(endpoint.id)))


@transaction.atomic
def delete(actor: Actor, endpoint_id: str, *, reason: str = "") -> None:
    """Stop an endpoint for good. Its messages may be millions, so a periodic job removes them."""
    actor.require("manage")
    endpoint = find(endpoint_id, lock=True)
    Endpoint.objects.filter(id=endpoint.id).update(
        status=Endpoint.Status.DELETED, sealed_secret=None, sealed_old_secret=None
    )
    _record(actor, "webhook_deleted", endpoint, reason, before=_settings(endpoint))


@transaction.atomic
def send_test(actor: Actor, endpoint_id: str, *, reason: str = "") -> Message:
    """Queue a `webhook.test` message. It is tried once, even if the endpoint is paused."""
    actor.require("manage")
    endpoint = find(endpoint_id, lock=True)
    message = outbox.queue_test(endpoint)
    _record(actor, "webhook_tested", endpoint, reason, after={"message": message.webhook_id})
    return message


@transaction.atomic
def replace_secret(
    actor: Actor, endpoint_id: str, *, overlap_hours: int = DEFAULT_OVERLAP_HOURS, reason: str = ""
) -> str:
    """Return a new secret. The last one signs beside it for `overlap_hours`, and any older one stops at once."""
    actor.require("manage")
    endpoint = find(endpoint_id, lock=True)
    secret, sealed = signing.new_secret()
    until = timekeeping.now() + timedelta(hours=overlap_hours) if overlap_hours else None
    Endpoint.objects.filter(id=endpoint.id).update(
        sealed_secret=sealed, sealed_old_secret=until and endpoint.sealed_secret, old_secret_until=until
    )
    _record(actor, "webhook_secret_replaced", endpoint, reason, after={"old_secret_until": until})
    return secret


@transaction.atomic
def replay(actor: Actor, endpoint_id: str, *, after: int, reason: str = "") -> None:
    """Send the events after a journal position again, with the ids that they had. It never skips any."""
    actor.require("manage")
    if not 0 <= after <= (head := sequencer.drain()):
        raise Invalid("after", f"Position {after} is outside the journal, which ends at {head}.")
    endpoint = find(endpoint_id, lock=True)
    position = min(after, endpoint.position)
    Endpoint.objects.filter(id=endpoint.id).update(position=position)
    # These are not in the journal. Each came after the record at its position.
    outside = {"export.ready", "alert.raised"} & set(endpoint.types)
    outbox.queue_again(endpoint.messages.filter(type__in=outside, position__gte=after))
    before = {"position": endpoint.position}
    _record(actor, "webhook_replayed", endpoint, reason, before=before, after={"position": position})


@transaction.atomic
def resend(actor: Actor, endpoint_id: str, *, message: str | None = None, reason: str = "") -> int:
    """Queue one message again, by its `webhook-id`, or else all that were given up. Returns how many."""
    actor.require("manage")
    endpoint = find(endpoint_id, lock=True)
    chosen = {"webhook_id": message} if message else {"status": Message.Status.FAILED}
    count = outbox.queue_again(endpoint.messages.filter(**chosen))
    if message and not count:
        raise NotFound("This endpoint has no such message. Replay from its position if it was pruned.")
    _record(actor, "webhook_resent", endpoint, reason, after={"message": message, "messages": count})
    return count


def _checked(**fields: Any) -> dict[str, Any]:
    if "url" in fields:
        fields["url"] = fields["url"].strip()
        outbound.check_url("url", fields["url"])
    if "types" in fields:
        if not fields["types"] or set(fields["types"]) - set(EVENT_TYPES):
            raise Invalid("types", f"Give one or more of {', '.join(EVENT_TYPES)}.")
        fields["types"] = list(dict.fromkeys(fields["types"]))
    return fields


def _settings(endpoint: Endpoint) -> dict[str, object]:
    # The journal is for ever, and a query string may hold a token.
    return {
        "url": endpoint.url.partition("?")[0],
        "types": endpoint.types,
        "status": endpoint.status,
        "description": endpoint.description,
    }


def _record(actor: Actor, action: str, endpoint: Endpoint, reason: str, **values: object) -> None:
    actor.record(action, f"webhook:{endpoint.id}", reason=reason, **values)
