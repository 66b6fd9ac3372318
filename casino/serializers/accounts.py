"""A player, their money, their limits and their seeds."""

from datetime import date, datetime
from typing import Literal

from django.utils import timezone
from typing_extensions import TypedDict

from casino.accounts.models import User
from fairness import seeds
from fairness.models import Reveal
from wallet.limits import KINDS, PERIODS, Kind, Limit, Loosening, Period
from wallet.models import Account, Entry
from wallet.purse import Purse, read_purse

PlayerStatus = Literal["active", "suspended"]
ByPeriod = dict[Period, int | None]


class WalletView(TypedDict):
    """`available` is `balance` less `held`. Stakes stay in both until their hand is settled."""

    currency: str
    balance: int
    held: int
    available: int


class PlayerView(TypedDict):
    """`excluded_until` is null unless an exclusion is running."""

    id: str
    username: str
    status: PlayerStatus
    excluded_until: datetime | None
    created_at: datetime


class PlayerRecord(PlayerView):
    external_id: str | None
    date_of_birth: date | None
    wallet: WalletView


class EntryView(TypedDict):
    """`amount` is signed, and `balance` is the balance after it. A bet has a `stake` entry, and may have a `return`."""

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


class LimitsView(TypedDict):
    """The limits in force: for each, the stricter of the player's and the operator's, which `set` lists."""

    loss: ByPeriod
    wager: ByPeriod
    deposit: ByPeriod
    remaining: dict[Kind, ByPeriod]
    set: list[Limit]
    pending: list[Loosening]


class SeedsView(TypedDict):
    """`nonce` is the next to be used."""

    server_seed_hash: str
    next_server_seed_hash: str
    client_seed: str
    nonce: int


class Revealed(TypedDict):
    server_seed: str
    server_seed_hash: str
    hands: int


class Rotation(SeedsView):
    """`revealed` is null only when an operator asks while the seed is in use. It is revealed when that hand ends."""

    revealed: Revealed | None


def wallet_view(account: Account) -> WalletView:
    return WalletView(
        currency=account.currency, balance=account.balance, held=account.held, available=account.available
    )


def wallet_of(player: str) -> WalletView:
    purse = purse_of(player)
    return WalletView(
        currency=purse.currency, balance=purse.totals.balance, held=purse.held, available=purse.available
    )


def purse_of(player: str) -> Purse:
    return read_purse(player, timezone.now())


def player_view(user: User, account: Account | None = None) -> PlayerView:
    account = account or Account.objects.get(owner=user.id)
    until = account.excluded_until
    return PlayerView(
        id=user.id,
        username=user.username,
        status="suspended" if account.suspended else "active",
        excluded_until=until if until and until > timezone.now() else None,
        created_at=user.created_at,
    )


def player_record(user: User, account: Account | None = None) -> PlayerRecord:
    account = account or Account.objects.get(owner=user.id)
    return PlayerRecord(
        **player_view(user, account),
        external_id=user.external_id,
        date_of_birth=user.date_of_birth,
        wallet=wallet_view(account),
    )


def entry_view(entry: Entry) -> EntryView:
    transfer = entry.transfer
    return EntryView(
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


def limits_view(player: str) -> LimitsView:
    purse = purse_of(player)
    in_force, left = (
        purse.limits.in_force(),
        {slot: max(cents, 0) for slot, cents in purse.remaining().items()},
    )
    limits = {kind: {period: in_force.get((kind, period)) for period in PERIODS} for kind in KINDS}
    return LimitsView(
        loss=limits["loss"],
        wager=limits["wager"],
        deposit=limits["deposit"],
        remaining={kind: {period: left.get((kind, period)) for period in PERIODS} for kind in KINDS},
        set=list(purse.limits.active),
        pending=list(purse.limits.pending),
    )


def seeds_view(owner: str) -> SeedsView:
    current = seeds.read(owner)
    return SeedsView(
        server_seed_hash=current.server_seed_hash,
        next_server_seed_hash=current.next_server_seed_hash,
        client_seed=current.client_seed,
        nonce=current.nonce,
    )


def revealed_view(reveal: Reveal) -> Revealed:
    return Revealed(
        server_seed=reveal.server_seed, server_seed_hash=reveal.server_seed_hash, hands=reveal.hands
    )


def rotation_view(owner: str, reveal: Reveal | None) -> Rotation:
    return Rotation(**seeds_view(owner), revealed=revealed_view(reveal) if reveal else None)
