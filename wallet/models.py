from django.db import models
from django.db.models import F, Q

# The house's side of a transfer has no account row, so that no row is updated by every hand.
HOUSE = "house"
CASHIER = "cashier"
REMOTE = "remote"
HOUSE_ACCOUNTS = (HOUSE, CASHIER, REMOTE)


class Account(models.Model):
    """A player's working row, and the lock on their money. `audit` checks it against the facts below."""

    owner = models.CharField(primary_key=True, max_length=64)
    currency = models.CharField(max_length=8)
    balance = models.BigIntegerField(default=0)
    held = models.BigIntegerField(default=0)
    wagered = models.BigIntegerField(default=0)
    lost = models.BigIntegerField(default=0, help_text="Stakes less returns.")
    deposited = models.BigIntegerField(default=0)
    entry_count = models.BigIntegerField(default=0)
    last_entry_at = models.DateTimeField(null=True)
    holds = models.JSONField(default=dict, help_text="Open holds by purpose: id, amount and exposure.")
    limits = models.JSONField(default=dict)
    suspended = models.BooleanField(default=False)
    excluded_until = models.DateTimeField(null=True)
    remote_wallet = models.CharField(
        max_length=64, null=True, help_text="Where its balance is kept, if not here."
    )
    remote_balance = models.BigIntegerField(default=0, db_default=0, help_text="What that wallet last said.")

    class Meta:
        constraints = [
            models.CheckConstraint(name="held_is_not_negative", condition=Q(held__gte=0)),
            models.CheckConstraint(name="held_is_within_balance", condition=Q(held__lte=F("balance"))),
        ]

    @property
    def available(self) -> int:
        return self.balance - self.held


class Transfer(models.Model):
    """A fact: entries that sum to zero."""

    class Kind(models.TextChoices):
        GRANT = "grant"
        DEPOSIT = "deposit"
        WITHDRAWAL = "withdrawal"
        ADJUSTMENT = "adjustment"
        SETTLEMENT = "settlement"
        REMOTE_BET = "remote_bet"
        REMOTE_ROLLBACK = "remote_rollback"
        REMOTE_WIN = "remote_win"

    id = models.CharField(primary_key=True, max_length=32)
    kind = models.CharField(max_length=16, choices=Kind)
    currency = models.CharField(max_length=8)
    at = models.DateTimeField()
    hand = models.CharField(max_length=32, null=True)
    reference = models.CharField(max_length=255, null=True)
    brand = models.CharField(
        max_length=64,
        default="",
        db_default="",
        help_text="Whose reference it is; empty for the default brand.",
    )
    reason = models.TextField(default="")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="reference_is_used_once",
                fields=["reference", "brand"],
                condition=Q(reference__isnull=False),
            ),
            models.UniqueConstraint(
                name="hand_is_paid_once", fields=["hand"], condition=Q(kind="settlement")
            ),
        ]
        indexes = [
            models.Index(name="cashier_transfers", fields=["kind", "at"], condition=~Q(kind="settlement")),
            models.Index(name="corrections_by_hand", fields=["hand"], condition=~Q(kind="settlement")),
        ]


class Entry(models.Model):
    """A fact: one side of a transfer. A player's entries are numbered and carry running totals."""

    class Kind(models.TextChoices):
        GRANT = "grant"
        DEPOSIT = "deposit"
        WITHDRAWAL = "withdrawal"
        ADJUSTMENT = "adjustment"
        STAKE = "stake"
        RETURN = "return"
        GAME = "game"
        RAKE = "rake"
        REMOTE_BET = "remote_bet"
        REMOTE_ROLLBACK = "remote_rollback"
        REMOTE_WIN = "remote_win"

    transfer = models.ForeignKey(Transfer, models.DO_NOTHING, related_name="entries", db_index=False)
    account = models.CharField(max_length=64)
    kind = models.CharField(max_length=16, choices=Kind)
    amount = models.BigIntegerField()
    at = models.DateTimeField()
    seat = models.SmallIntegerField(null=True)
    bet = models.CharField(max_length=32, null=True)
    number = models.BigIntegerField(null=True)
    balance = models.BigIntegerField(null=True)
    wagered = models.BigIntegerField(null=True)
    lost = models.BigIntegerField(null=True)
    deposited = models.BigIntegerField(null=True)

    class Meta:
        verbose_name_plural = "entries"
        constraints = [
            models.UniqueConstraint(name="entry_number_is_used_once", fields=["account", "number"])
        ]
        indexes = [
            models.Index(name="entries_by_transfer", fields=["transfer"]),
            models.Index(name="entries_by_time", fields=["account", "at", "number"]),
        ]


class HoldChange(models.Model):
    """A fact: a hold is placed, changed or raised, and then settled or released exactly once.

    `amount` and `exposure` are the hold's after the change, or when it ended.
    """

    class Kind(models.TextChoices):
        PLACED = "placed"
        CHANGED = "changed"
        RAISED = "raised"
        SETTLED = "settled"
        RELEASED = "released"

    hold = models.CharField(max_length=32)
    account = models.CharField(max_length=64)
    purpose = models.CharField(max_length=100)
    kind = models.CharField(max_length=16, choices=Kind)
    amount = models.BigIntegerField()
    exposure = models.BigIntegerField()
    hand = models.CharField(max_length=32, null=True)
    at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="hold_ends_once", fields=["hold"], condition=Q(kind__in=["settled", "released"])
            )
        ]
        indexes = [models.Index(name="hold_changes_by_account", fields=["account", "id"])]


class ProtectionChange(models.Model):
    """A fact: an account's limits and blocks, whole, as they stand after a change."""

    class Kind(models.TextChoices):
        LIMITS_CHANGED = "limits_changed"
        LIMITS_CONFIRMED = "limits_confirmed"
        SUSPENDED = "suspended"
        REINSTATED = "reinstated"
        EXCLUDED = "excluded"

    account = models.CharField(max_length=64)
    kind = models.CharField(max_length=24, choices=Kind)
    by = models.CharField(max_length=16, help_text="player or operator")
    limits = models.JSONField()
    suspended = models.BooleanField()
    excluded_until = models.DateTimeField(null=True)
    at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(name="protection_by_account", fields=["account", "id"])]


class WalletCallQuerySet(models.QuerySet["WalletCall"]):
    def in_state(self, *states: str) -> "WalletCallQuerySet":
        """Naming `is_open` too lets the database use its small index of the open calls."""
        calls = self.filter(state__in=states)
        return calls.filter(is_open=True) if set(states) <= set(WalletCall.OPEN) else calls

    def of_account(self, owner: str) -> "WalletCallQuerySet":
        """The open and the ended calls each have an index of their own."""
        return self.filter(Q(account=owner, is_open=True) | Q(account=owner, is_open=False))


class WalletCall(models.Model):
    """The working row of one call to an operator's wallet. docs/seamless-wallet.md has its states.

    Each of `transactions` has an `id`, a `type` and an `amount`. A bet may be the `reserve` for a raise, a
    rollback names its `original`, and one that the wallet accepted has its `remote_id`.
    """

    class Route(models.TextChoices):
        BETWIN = "betwin"
        ROLLBACK = "rollback"
        FINISH = "finish"

    class State(models.TextChoices):
        INTENDED = "intended"
        CLAIMED = "claimed"
        REFUSED = "refused"
        ABANDONED = "abandoned"
        CLOSED = "closed"
        QUEUED = "queued"
        DELIVERED = "delivered"
        PARKED = "parked"
        SETTLED_OTHERWISE = "settled_otherwise"

    UNDELIVERED = (State.QUEUED, State.PARKED)
    OPEN = (State.INTENDED, State.CLAIMED, *UNDELIVERED)

    wallet = models.CharField(max_length=64)
    account = models.CharField(max_length=64)
    currency = models.CharField(max_length=8)
    table = models.CharField(max_length=64)
    session = models.TextField()
    round = models.CharField(max_length=32)
    purpose = models.CharField(max_length=100, help_text="The round's hold; empty until the round has a bet.")
    hand = models.CharField(max_length=32, null=True)
    route = models.CharField(max_length=8, choices=Route)
    transactions = models.JSONField()
    finished = models.BooleanField(default=False)
    request_key = models.CharField(max_length=255, null=True, help_text="The debit's Idempotency-Key.")
    is_owed = models.BooleanField(
        default=False, help_text="Whether it pays out money that the ledger took in."
    )
    state = models.CharField(max_length=20, choices=State)
    is_open = models.BooleanField(default=True, help_text="False once its state is final.")
    attempts = models.IntegerField(default=0)
    outcome = models.TextField(default="", help_text="What came of the last attempt.")
    created_at = models.DateTimeField()
    due_at = models.DateTimeField(null=True, help_text="When to abandon an intent, or to send a queued call.")

    objects = WalletCallQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="round_is_finished_once", fields=["round"], condition=Q(finished=True)
            )
        ]
        indexes = [
            models.Index(name="open_calls_by_account", fields=["account"], condition=Q(is_open=True)),
            models.Index(name="calls_by_due_time", fields=["due_at"], condition=Q(due_at__isnull=False)),
            # Not one over all of an account's calls, which SQLite would use for the open ones too.
            models.Index(name="ended_calls_by_account", fields=["account"], condition=Q(is_open=False)),
            models.Index(name="calls_by_round", fields=["round"]),
            models.Index(name="calls_by_hand", fields=["hand"]),
            models.Index(name="calls_by_time", fields=["created_at"]),
        ]

    @property
    def amount(self) -> int:
        return sum(transaction["amount"] for transaction in self.transactions)


class WalletCallChange(models.Model):
    """A fact: a call as it stood after a change of state, or after an attempt that `failed`."""

    call = models.BigIntegerField(db_index=True)
    kind = models.CharField(max_length=20)
    account = models.CharField(max_length=64)
    currency = models.CharField(max_length=8)
    round = models.CharField(max_length=32)
    hand = models.CharField(max_length=32, null=True)
    route = models.CharField(max_length=8)
    transactions = models.JSONField()
    finished = models.BooleanField()
    outcome = models.TextField()
    at = models.DateTimeField()
