from django.db import models


class SeedPair(models.Model):
    """The working row of one owner's active and next server seeds, and the lock on them."""

    owner = models.CharField(primary_key=True, max_length=80)
    number = models.BigIntegerField(help_text="The active seed's commitment number.")
    server_seed_hash = models.CharField(max_length=64)
    sealed_seed = models.TextField()
    next_server_seed_hash = models.CharField(max_length=64)
    sealed_next_seed = models.TextField()
    client_seed = models.CharField(max_length=64)
    nonce = models.BigIntegerField(default=0, help_text="The next to be used.")
    in_use = models.BooleanField(default=False)
    rotation_asked = models.CharField(max_length=16, default="", help_text="Why to rotate once it is free.")
    active_since = models.DateTimeField()


class Commitment(models.Model):
    """A fact. An owner's commitments are numbered from 0, and each is used once the one before is revealed."""

    server_seed_hash = models.CharField(primary_key=True, max_length=64)
    owner = models.CharField(max_length=80)
    number = models.BigIntegerField()
    at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(name="commitment_number_is_used_once", fields=["owner", "number"])
        ]
        indexes = [models.Index(name="commitments_by_time", fields=["at", "server_seed_hash"])]


class Reveal(models.Model):
    """A fact: a retired seed, and how many hands it dealt."""

    class Reason(models.TextChoices):
        PLAYER = "player"
        OPERATOR = "operator"
        ROUNDS = "rounds"
        AGE = "age"
        TABLE_CLOSED = "table_closed"

    server_seed_hash = models.CharField(primary_key=True, max_length=64)
    owner = models.CharField(max_length=80)
    server_seed = models.CharField(max_length=64)
    hands = models.BigIntegerField()
    reason = models.CharField(max_length=16, choices=Reason)
    at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(name="reveals_by_owner", fields=["owner", "at"])]


class SigningKey(models.Model):
    """A public key that signs, or once signed, the casino's receipts."""

    public_key = models.CharField(max_length=64, unique=True)


class FetchedRound(models.Model):
    """The working row of a beacon's round. Whoever moves `ask_at` forward is the one to fetch it."""

    chain = models.CharField(max_length=64)
    number = models.BigIntegerField()
    signature = models.CharField(max_length=96, null=True, help_text="Checked. Null until it arrives.")
    ask_at = models.DateTimeField(help_text="When the relays may next be asked for it.")

    class Meta:
        constraints = [models.UniqueConstraint(name="round_is_fetched_once", fields=["chain", "number"])]


class Relay(models.Model):
    """When a beacon's relay last gave a round, and when and why it last did not."""

    url = models.TextField(primary_key=True)
    answered_at = models.DateTimeField(null=True)
    failed_at = models.DateTimeField(null=True)
    fault = models.CharField(max_length=200, default="")
