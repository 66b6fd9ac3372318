"""A player, their money, their limits and their seeds."""

from datetime import date, datetime
from typing import Literal, NotRequired

from typing_extensions import TypedDict

from casino.accounts.models import User
from fairness import seeds
from fairness.models import Reveal
from games import timekeeping
from wallet.limits import KINDS, PERIODS, Kind, Limit, Loosening, Period
from wallet.models import Account, Entry
from wallet.purse import Purse, read_purse
from wallet.remote import queue

PlayerStatus = Literal["active", "suspended"]
ByPeriod = dict[Period, int | None]


class Wallet(TypedDict):
    """A player's money. `available` is `balance` less `held`; stakes stay in both until their hand is settled.

    Only a player on the operator's own wallet has `on_its_way`: wins and returned bets that it has not accepted yet.
    """

    currency: str
    balance: int
    held: int
    available: int
    on_its_way: NotRequired[int]


class Player(TypedDict):
    """A player. Other players see `display_name`. `excluded_until` is null unless an exclusion is running."""

    id: str
    username: str
    display_name: str
    brand: str
    status: PlayerStatus
    excluded_until: datetime | None
    created_at: datetime


class PlayerDetails(Player):
    """A player as staff see them. A closed account is also `suspended`, and an erased one is also closed."""

    closed_at: datetime | None
    erased_at: datetime | None
    external_id: str | None
    date_of_birth: date | None
    wallet: Wallet


class StatementEntry(TypedDict):
    """A line of a statement: a signed `amount`, and the `balance` after it. A bet has a `stake`, and any `return`."""

    id: str
    number: int | None
    transfer: str
    kind: str
    amount: int
    balance: int | None
    at: datetime
    hand: str | None
    seat: int | None
    bet: str | None
    reference: str | None
    reason: str


class PlayerLimits(TypedDict):
    """The limits in force: for each, the stricter of the player's and the operator's, which `set` lists."""

    loss: ByPeriod
    wager: ByPeriod
    deposit: ByPeriod
    remaining: dict[Kind, ByPeriod]
    set: list[Limit]
    pending: list[Loosening]


class SeedCommitments(TypedDict):
    """The hashes of the active and the next server seed. `nonce` is the next to be used."""

    server_seed_hash: str
    next_server_seed_hash: str
    client_seed: str
    nonce: int


class RevealedSeed(TypedDict):
    """`server_seed` is empty if its stored copy was damaged."""

    server_seed: str
    server_seed_hash: str
    hands: int


class SeedRotation(SeedCommitments):
    """The seeds after a rotation. If an operator asks during a hand, `revealed` is null and the reveal waits."""

    revealed: RevealedSeed | None


def serialize_wallet(account: Account) -> Wallet:
    return Wallet(
        currency=account.currency, balance=account.balance, held=account.held, available=account.available
    )


def wallet_of(player: str) -> Wallet:
    purse = purse_of(player)
    wallet = Wallet(
        currency=purse.currency,
        balance=purse.available + purse.held,
        held=purse.held,
        available=purse.available,
    )
    if purse.remote_wallet:
        wallet["on_its_way"] = queue.on_its_way(player)
    return wallet


def purse_of(player: str) -> Purse:
    return read_purse(player, timekeeping.now())


def serialize_player(user: User, account: Account | None = None) -> Player:
    account = account or Account.objects.get(owner=user.id)
    until = account.excluded_until
    return Player(
        id=user.id,
        username=user.username,
        display_name=user.display_name or user.username,
        brand=user.brand_id,
        status="suspended" if account.suspended else "active",
        excluded_until=until if until and until > timekeeping.now() else None,
        created_at=user.created_at,
    )


def serialize_player_details(user: User, account: Account | None = None) -> PlayerDetails:
    account = account or Account.objects.get(owner=user.id)
    return PlayerDetails(
        **serialize_player(user, account),
        closed_at=user.closed_at,
        erased_at=user.erased_at,
        external_id=user.external_id,
        date_of_birth=user.date_of_birth,
        wallet=serialize_wallet(account),
    )


def serialize_entry(entry: Entry) -> StatementEntry:
    transfer = entry.transfer
    return StatementEntry(
        id=f"{transfer.id}-{entry.number}",
        number=entry.number,
        transfer=transfer.id,
        kind=entry.kind,
        amount=entry.amount,
        balance=entry.balance,
        at=entry.at,
        hand=transfer.hand,
        seat=entry.seat,
        bet=entry.bet,
        reference=transfer.reference,
        reason=transfer.reason,
    )


def serialize_limits(player: str) -> PlayerLimits:
    purse = purse_of(player)
    in_force, left = (
        purse.limits.in_force(),
        {slot: max(cents, 0) for slot, cents in purse.remaining().items()},
    )
    limits = {kind: {period: in_force.get((kind, period)) for period in PERIODS} for kind in KINDS}
    return PlayerLimits(
        loss=limits["loss"],
        wager=limits["wager"],
        deposit=limits["deposit"],
        remaining={kind: {period: left.get((kind, period)) for period in PERIODS} for kind in KINDS},
        set=list(purse.limits.active),
        pending=list(purse.limits.pending),
    )


def serialize_seeds(owner: str) -> SeedCommitments:
    current = seeds.read(owner)
    return SeedCommitments(
        server_seed_hash=current.server_seed_hash,
        next_server_seed_hash=current.next_server_seed_hash,
        client_seed=current.client_seed,
        nonce=current.nonce,
    )


def serialize_reveal(reveal: Reveal) -> RevealedSeed:
    return RevealedSeed(
        server_seed=reveal.server_seed, server_seed_hash=reveal.server_seed_hash, hands=reveal.hands
    )


def serialize_rotation(owner: str, reveal: Reveal | None) -> SeedRotation:
    return SeedRotation(**serialize_seeds(owner), revealed=serialize_reveal(reveal) if reveal else None)
