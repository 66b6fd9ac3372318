"""Correcting a player's details, closing their account, and erasing it. docs/personal-data.md says what stays."""

import json
import secrets
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from datetime import datetime
from functools import partial, reduce
from operator import or_
from typing import Any

from django.contrib.auth.hashers import make_password
from django.db import IntegrityError, transaction
from django.db.models import Q

from casino.accounts import brands, erased_answers, names, redaction, returning, tokens, users
from casino.accounts.actors import Actor, Right, check_reason
from casino.accounts.models import StaffAction, User, name_key
from casino.accounts.protection import review_table
from casino.core.errors import AccountClosed, Invalid, MoneyOpen, Unavailable
from casino.operations.launches import clean_display_name
from fairness import seeds
from games import live, store, timekeeping
from games.engine.codec import HAND_STARTS
from games.engine.errors import HandOpen
from games.models import Event, Participation
from games.transactions import run_command
from wallet import protection
from wallet.limits import Limits
from wallet.models import Entry, WalletCall
from wallet.purse import Purse, lock_purses

CORRECTABLE = ("username", "display_name", "external_id", "date_of_birth")

_CLOSED = "player_closed"


@dataclass(frozen=True)
class Erased:
    """`mentions` counts, by kind, the facts whose text still holds one of the erased details."""

    user: User
    restricted_until: datetime | None
    mentions: dict[str, int]


@transaction.atomic
def correct(actor: Actor, player: str, changes: Mapping[str, Any], *, reason: str) -> list[str]:
    """Change some of `CORRECTABLE`, and return those that changed. The record names them, without their values."""
    user = _lock(actor, "manage", player, reason)
    if user.erased_at:
        raise AccountClosed(erased=True)
    former = copy(user)
    for field, value in changes.items():
        if value != getattr(user, field):
            setattr(user, field, _cleaned(user, field, value))
    changed = [field for field in CORRECTABLE if getattr(user, field) != getattr(former, field)]
    if not changed:
        return []
    # Once with the old details, and then in `record` with the new ones.
    reason = redaction.redact(reason, player)
    try:
        with transaction.atomic():
            user.save(update_fields=[*changed, "username_key"])
    except IntegrityError as error:
        if "external_id" in str(error):
            raise Invalid("external_id", "Another player has this external id.") from None
        raise Invalid("username", "This username is taken.") from None
    returning.restrict(user)
    purse = lock_purses([player], timekeeping.now())[player]
    if "external_id" in changed and WalletCall.objects.filter(account=player, is_open=True).exists():
        under_way = "A call to the brand's wallet is under way with the old id. Wait until it is delivered."
        raise Invalid("external_id", under_way)
    if changed != ["display_name"]:
        returning.keep(former, excluded_until=purse.excluded_until, suspended=False, limits=Limits())
    actor.record("player_corrected", f"player:{player}", reason=reason, after={"fields": changed})
    names.forget(player)
    review_table(player)
    return changed


def close(actor: Actor, player: str, *, reason: str) -> None:
    """Log a player out for good, and stop their bets and deposits. Their balance can still be paid out."""

    def work() -> None:
        user = _lock(actor, "protect", player, reason)
        if not user.closed_at:
            _close(actor, user, _take_out_of_play(player), reason)

    run_command(work)


@transaction.atomic
def reopen(actor: Actor, player: str, *, reason: str) -> None:
    """Undo `close`. A suspension from before it stays."""
    user = _lock(actor, "manage", player, reason)
    if user.erased_at:
        raise AccountClosed(erased=True)
    if user.closed_at:
        User.objects.filter(id=player).update(closed_at=None, is_active=True)
        protection.set_suspended(player, _was_suspended_before_closing(player), now=timekeeping.now())
        actor.record(
            "player_reopened",
            f"player:{player}",
            reason=reason,
            before={"closed": True},
            after={"closed": False},
        )


def erase(actor: Actor, player: str, *, reason: str) -> Erased:
    """Close an account, and remove for good what says whose it was. Asking again changes nothing."""
    return run_command(partial(_erase, actor, player, reason))


def mentions_of(user: User) -> dict[str, int]:
    """Count the player's facts whose text holds one of their details. An erasure cannot change those."""
    reasons = StaffAction.objects.filter(subject=f"player:{user.id}").values_list("reason")
    payments = Entry.objects.filter(account=user.id).exclude(kind__in=("stake", "return"))
    hands = Event.objects.filter(
        hand__in=Participation.objects.filter(player=user.id).values("hand"),
        type__in=(*HAND_STARTS, "hand_voided"),
    )
    clues = [detail for detail, _ in redaction.details_of(user)]
    clues += [str(user.date_of_birth.year)] if user.date_of_birth else []
    hands = hands.filter(reduce(or_, (Q(data__icontains=clue) for clue in clues), Q(pk=None)))
    texts: dict[str, Any] = {
        "staff_actions": reasons,
        "payments": payments.values_list("transfer__reason", "transfer__reference"),
        "hands": map(_free_text_in, hands.values_list("data", flat=True)),
    }
    return {
        kind: sum(any(redaction.mentions(text or "", user) for text in row) for row in rows)
        for kind, rows in texts.items()
    }


def _erase(actor: Actor, player: str, reason: str) -> Erased:
    user = _lock(actor, "manage", player, reason)
    if user.erased_at:
        return _erasure_on_record(user)
    mentions = mentions_of(user)
    purse = _take_out_of_play(player)
    if purse.totals.balance:
        raise MoneyOpen(purse.totals.balance)
    if not user.closed_at:
        _close(actor, user, purse, reason)
    suspended = _was_suspended_before_closing(player)
    until = returning.keep(
        user, excluded_until=purse.excluded_until, suspended=suspended, limits=purse.limits
    )
    outcome = {"erased": True, "restricted_until": until, "mentions": mentions}
    actor.record("player_erased", f"player:{player}", reason=reason, before={"erased": False}, after=outcome)

    erased_answers.queue(user)
    seeds.choose_client_seed(player, secrets.token_hex(8))
    WalletCall.objects.of_account(player).update(session="", request_key=None)
    blank = User.erased_details(player)
    User.objects.filter(id=player).update(
        **blank,
        username_key=name_key(blank["username"]),
        password=make_password(None),
        failed_logins=0,
        locked_until=None,
        erased_at=timekeeping.now(),
    )
    names.forget(player)
    return Erased(users.find_player(player), until, mentions)


def _erasure_on_record(user: User) -> Erased:
    after: Any = StaffAction.objects.get(subject=f"player:{user.id}", action="player_erased").after
    until = after["restricted_until"]
    return Erased(user, until and datetime.fromisoformat(until), after["mentions"])


def _lock(actor: Actor, right: Right, player: str, reason: str) -> User:
    actor.require(right)
    check_reason(reason)
    return User.objects.select_for_update(no_key=True).get(id=users.find_player(player).id)


def _take_out_of_play(player: str) -> Purse:
    """Free the player's seat and lock their account, or refuse if they have money in a hand or on its way.

    The locks are taken in the order of a bet: the table, the player's seed, the account.
    """
    if seat := live.seat_of(player):
        store.lock_table(seat.table)
    seeds.lock(player)
    in_a_hand = HandOpen("The player has a hand open. Wait until it ends, or void it.")
    try:
        if seat and live.seat_of(player):
            live.leave(player=player, table=seat.table)
    except HandOpen:
        raise in_a_hand from None
    purse = lock_purses([player], timekeeping.now())[player]
    if purse.holds:
        raise in_a_hand
    if live.seat_of(player):
        raise Unavailable("The player has just sat down at a table. Try again.")
    if WalletCall.objects.filter(account=player, is_open=True).exists():
        raise MoneyOpen(0)
    return purse


def _close(actor: Actor, user: User, purse: Purse, reason: str) -> None:
    """The wallet knows a closed account as a suspended one, so no bet or deposit can slip past its lock."""
    now = timekeeping.now()
    protection.set_suspended(user.id, True, now=now)
    User.objects.filter(id=user.id).update(closed_at=now, is_active=False)
    tokens.revoke_all(user.id)
    before, after = {"closed": False, "suspended": purse.suspended}, {"closed": True, "suspended": True}
    actor.record(_CLOSED, f"player:{user.id}", reason=reason, before=before, after=after)


def _was_suspended_before_closing(player: str) -> bool:
    before: Any = StaffAction.objects.filter(subject=f"player:{player}", action=_CLOSED).latest("id").before
    return bool(before["suspended"])


def _cleaned(user: User, field: str, value: Any) -> Any:
    if value is None:
        if field in ("username", "date_of_birth"):
            raise Invalid(field, "This can be corrected, but not removed.")
        if field == "external_id" and user.brand.is_remote and not user.is_guest:
            raise Invalid(field, "The brand's wallet knows the player by this id.")
        return None
    if field == "date_of_birth":
        brands.require_of_age(user.brand, value)
    if field == "username":
        return users.new_user(value, None).username
    return clean_display_name(value) if field == "display_name" else value


def _free_text_in(event: str) -> list[str]:
    data = json.loads(event)
    source = data.get("fairness", {})
    return [data.get("reason", ""), source.get("client_seed", ""), *source.get("client_seeds", ())]
