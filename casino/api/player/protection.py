from datetime import datetime
from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from casino.accounts import protection, users
from casino.api.routes import Call, route
from casino.serializers.accounts import PlayerLimits, purse_of, serialize_limits
from games.engine.documents import Cents, Document
from wallet.limits import KINDS, PERIODS, Slot
from wallet.protection import MAX_EXCLUSION_DAYS


class PeriodLimits(Document):
    """In minor units, over the last 24 hours, 7 days and 30 days. What is left out stays, and null lifts a limit."""

    day: Cents | None = None
    week: Cents | None = None
    month: Cents | None = None


class LimitChanges(Document):
    """Null for a whole kind lifts its three limits."""

    loss: PeriodLimits | None = None
    wager: PeriodLimits | None = None
    deposit: PeriodLimits | None = None

    def by_slot(self) -> dict[Slot, int | None]:
        sent = {kind: getattr(self, kind) for kind in KINDS if kind in self.model_fields_set}
        return {
            (kind, period): getattr(limits, period, None)
            for kind, limits in sent.items()
            for period in PERIODS
            if limits is None or period in limits.model_fields_set
        }


class ExclusionRequest(Document):
    days: Annotated[int, Field(ge=1, le=MAX_EXCLUSION_DAYS)]


class Exclusion(TypedDict):
    """`until` is null if none is running."""

    until: datetime | None


class RealityCheckChoice(Document):
    """At most the casino's own `reality_check_minutes`, which null goes back to."""

    minutes: Annotated[int, Field(ge=1)] | None


class RealityCheck(TypedDict):
    minutes: int


@route("GET", "/limits", "player")
def get_limits(call: Call) -> PlayerLimits:
    """The limits in force, what is left under them, and loosenings that wait."""
    return serialize_limits(call.player)


@route("PUT", "/limits", "player")
def set_limits(call: Call, body: LimitChanges) -> PlayerLimits:
    """Change your limits. A tighter one applies at once; a looser one needs 24 hours and your confirmation."""
    protection.set_limits(call.player, body.by_slot(), by="player")
    return serialize_limits(call.player)


@route("POST", "/limits/confirm", "player")
def confirm_limits(call: Call) -> PlayerLimits:
    """Apply the loosenings that have waited 24 hours."""
    protection.confirm_limits(call.player, by="player")
    return serialize_limits(call.player)


@route("GET", "/exclusion", "player")
def get_exclusion(call: Call) -> Exclusion:
    """When your exclusion ends."""
    return exclusion_of(call.player)


@route("POST", "/exclusion", "player")
def exclude(call: Call, body: ExclusionRequest) -> Exclusion:
    """Exclude yourself from betting, banking and depositing. Nobody can shorten this."""
    return Exclusion(until=protection.exclude(call.player, body.days, by="player"))


@route("PUT", "/reality-check", "player")
def set_reality_check(call: Call, body: RealityCheckChoice) -> RealityCheck:
    """Choose how often a client shows you a reality check."""
    protection.set_reality_check(call.player, body.minutes)
    return RealityCheck(minutes=protection.reality_check_minutes(users.find_player(call.player)))


def exclusion_of(player: str) -> Exclusion:
    purse = purse_of(player)
    return Exclusion(until=purse.excluded_until if purse.excluded else None)
