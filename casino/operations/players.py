"""What staff do to a player's account."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date, datetime
from typing import Literal

from django.db import transaction

from casino.accounts import passwords, protection, redaction, references, tokens, users
from casino.accounts.actors import Actor, Right, check_reason
from casino.accounts.models import DEFAULT_BRAND, PlayerActivity, User
from casino.core.errors import AccountClosed, Invalid
from fairness import seeds
from fairness.models import Reveal
from games import timekeeping
from games.models import Participation
from wallet import cashier
from wallet import protection as wallet_protection
from wallet.errors import Restricted
from wallet.limits import Slot
from wallet.models import Entry
from wallet.purse import lock_purses


@transaction.atomic
def create(
    actor: Actor,
    *,
    username: str,
    date_of_birth: date,
    external_id: str | None = None,
    currency: str | None = None,
    brand: str | None = None,
    reason: str = "",
) -> User:
    """Create a player without a password, who logs in with a token or a launch URL."""
    actor.require("manage")
    user = users.new_user(username, None)
    user.external_id, user.brand_id = external_id, brand or DEFAULT_BRAND
    users.add_player(user, date_of_birth=date_of_birth, by="operator", currency=currency)
    actor.record("player_created", f"player:{user.id}", reason=reason, after={"status": "active"})
    return user


@transaction.atomic
def issue_token(actor: Actor, player: str, *, reason: str = "") -> tuple[str, datetime, str]:
    """Return a new bearer token, its expiry and a launch code."""
    _require(actor, "manage", player)
    token, expires_at = tokens.issue(player)
    actor.record("token_issued", f"player:{player}", reason=reason, after={"expires_at": expires_at})
    return token, expires_at, tokens.issue_launch_code(player)


@transaction.atomic
def revoke_tokens(actor: Actor, player: str, *, reason: str) -> int:
    _require(actor, "protect", player)
    check_reason(reason)
    count = tokens.revoke_all(player)
    actor.record(
        "tokens_revoked", f"player:{player}", reason=reason, before={"tokens": count}, after={"tokens": 0}
    )
    return count


@transaction.atomic
def end_lock_out(actor: Actor, player: str, *, reason: str) -> None:
    user = _require(actor, "protect", player)
    check_reason(reason)
    passwords.forget_failures(user)
    before, after = {"locked_until": user.locked_until}, {"locked_until": None}
    actor.record("lock_out_ended", f"player:{player}", reason=reason, before=before, after=after)


@transaction.atomic
def move_money(
    actor: Actor,
    player: str,
    kind: Literal["deposit", "withdrawal", "adjustment"],
    amount: int,
    *,
    reference: str,
    reason: str = "",
    hand: str | None = None,
) -> tuple[Entry, bool]:
    """Make a payment. Return the player's entry, and whether it is new. Only an adjustment's amount has a sign."""
    _require(actor, "manage", player)
    check_reason(reason, required=kind == "adjustment")
    if hand is not None and not Participation.objects.filter(player=player, hand=hand).exists():
        raise Invalid("hand", "This player had no part in such a hand.")
    reason = redaction.redact(reason, player)
    signed = -amount if kind == "withdrawal" else amount
    entry, is_new = cashier.move(
        player,
        kind,
        signed,
        now=timekeeping.now(),
        reference=reference,
        brand=references.brand_of(player),
        reason=reason,
        hand=hand,
    )
    if is_new:
        # Again, now that the account is locked.
        _require(actor, "manage", player)
        balance = entry.balance or 0
        after = {"balance": balance, "transfer": entry.transfer_id}
        actor.record(
            kind, f"player:{player}", reason=reason, before={"balance": balance - signed}, after=after
        )
        protection.review_table(player)
    return entry, is_new


def note_refused_deposit(player: str, amount: int, refusal: Restricted) -> None:
    """Record a deposit that a limit or a block refused. Call it after the rollback, or it is rolled back too."""
    PlayerActivity.record_refusal(player, PlayerActivity.Kind.DEPOSIT_REFUSED, refusal, amount=amount)


def set_suspended(actor: Actor, player: str, suspended: bool, *, reason: str) -> None:
    check_reason(reason)
    action = "player_suspended" if suspended else "player_reinstated"
    with _protecting(actor, "protect" if suspended else "manage", player, action, reason):
        if users.find_player(player).closed_at:
            raise AccountClosed(erased=False)
        wallet_protection.set_suspended(player, suspended, now=timekeeping.now())
        protection.review_table(player)


def set_limits(actor: Actor, player: str, changes: Mapping[Slot, int | None], *, reason: str = "") -> None:
    with _protecting(actor, "protect", player, "limits_changed", reason):
        protection.set_limits(player, changes, by="operator")


def confirm_limits(actor: Actor, player: str, *, reason: str = "") -> None:
    with _protecting(actor, "manage", player, "limits_confirmed", reason):
        protection.confirm_limits(player, by="operator")


def exclude(actor: Actor, player: str, days: int, *, reason: str = "") -> datetime:
    with _protecting(actor, "protect", player, "player_excluded", reason):
        return protection.exclude(player, days, by="operator")


@transaction.atomic
def rotate_seed(actor: Actor, player: str, *, reason: str) -> Reveal | None:
    """Reveal a player's seed. While a hand is open, return None and reveal it when the hand ends."""
    actor.require("investigate")
    users.find_player(player)
    return rotate_on_record(actor, owner=player, subject=f"player:{player}", reason=reason)


def rotate_on_record(actor: Actor, *, owner: str, subject: str, reason: str) -> Reveal | None:
    check_reason(reason)
    active, now = seeds.lock(owner), timekeeping.now()
    before = {"server_seed_hash": active.server_seed_hash}
    if active.opens() or active.in_use:
        reveal = seeds.rotate_when_free(owner, Reveal.Reason.OPERATOR, now)
    else:
        reveal = seeds.retire(owner, now)
    after = {"server_seed_hash": seeds.read(owner).server_seed_hash, "revealed": reveal is not None}
    actor.record("seed_rotation_asked", subject, reason=reason, before=before, after=after)
    return reveal


def _require(actor: Actor, right: Right, player: str) -> User:
    actor.require(right)
    if (user := users.find_player(player)).erased_at:
        raise AccountClosed(erased=True)
    return user


@contextmanager
def _protecting(actor: Actor, right: Right, player: str, action: str, reason: str) -> Iterator[None]:
    def standing() -> dict[str, object]:
        return wallet_protection.protection_of(lock_purses([player], timekeeping.now())[player])

    with transaction.atomic():
        _require(actor, right, player)
        before = standing()
        # Again, now that the account is locked.
        _require(actor, right, player)
        yield
        actor.record(action, f"player:{player}", reason=reason, before=before, after=standing())
