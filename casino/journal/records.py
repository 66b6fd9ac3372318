"""The shape of each kind of record, for `verify` and the API's schema. A reader ignores fields that are new to it."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

# The type of the staff action that says that the database was restored from a backup.
RESTORED = "backup_restored"


class _Shape(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True)


class _Record(_Shape):
    position: int
    at: AwareDatetime
    type: str
    id: str
    previous: str
    hash: str


class EventRecord(_Record):
    kind: Literal["event"]
    stream: str
    number: int
    version: int
    hand: str | None
    data: dict[str, Any]


class TransferEntry(_Shape):
    """Only a player's entry has a number and running totals, and only a bet's has `seat` and `bet`."""

    account: str
    kind: str
    amount: int
    seat: int | None = None
    bet: str | None = None
    number: int | None = None
    balance: int | None = None
    wagered: int | None = None
    lost: int | None = None
    deposited: int | None = None


class TransferRecord(_Record):
    kind: Literal["transfer"]
    currency: str
    hand: str | None
    reference: str | None
    reason: str
    brand: str = ""
    entries: list[TransferEntry]


class HoldRecord(_Record):
    kind: Literal["hold"]
    hold: str
    player: str
    purpose: str
    amount: int
    exposure: int
    hand: str | None


class ProtectionRecord(_Record):
    kind: Literal["protection"]
    player: str
    by: str
    limits: dict[str, Any]
    suspended: bool
    excluded_until: AwareDatetime | None

    def block_at(self, moment: datetime) -> str | None:
        if self.excluded_until and moment < self.excluded_until:
            return "excluded"
        return "suspended" if self.suspended else None


class CommitmentRecord(_Record):
    kind: Literal["commitment"]
    owner: str
    number: int


class RevealRecord(_Record):
    kind: Literal["reveal"]
    owner: str
    server_seed: str
    hands: int
    reason: str


class RulesetRecord(_Record):
    kind: Literal["ruleset"]
    data: dict[str, Any]


class StaffActionRecord(_Record):
    kind: Literal["staff_action"]
    actor: str
    role: str
    subject: str
    reason: str
    before: Any
    after: Any


class ActivityRecord(_Record):
    kind: Literal["activity"]
    player: str
    data: dict[str, Any]


class WalletTransaction(_Shape):
    """A rollback names its `original`. One that the wallet accepted has its `remote_id`."""

    id: str
    type: str
    amount: int
    original: str | None = None
    remote_id: str | None = None


class WalletCallRecord(_Record):
    """A call to a remote wallet. `type` is its new state, or `failed` for an attempt that changed nothing."""

    kind: Literal["wallet_call"]
    call: int
    player: str
    currency: str
    round: str
    hand: str | None
    route: str
    transactions: list[WalletTransaction]
    finished: bool
    outcome: str


class LostRecord(_Record):
    kind: Literal["lost"]


Record = (
    EventRecord
    | TransferRecord
    | HoldRecord
    | ProtectionRecord
    | CommitmentRecord
    | RevealRecord
    | RulesetRecord
    | StaffActionRecord
    | ActivityRecord
    | WalletCallRecord
    | LostRecord
)
AnyRecord = Annotated[Record, Field(discriminator="kind")]
