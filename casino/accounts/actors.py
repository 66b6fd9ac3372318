"""Staff and API keys as actors: what each role may do, and the record of their actions."""

import re
from dataclasses import dataclass
from typing import Literal

from pydantic_core import to_jsonable_python

from casino.accounts import redaction
from casino.accounts.models import ApiKey, Role, StaffAction, User
from casino.accounts.redaction import MAX_REASON_LENGTH as MAX_REASON_LENGTH
from casino.core.errors import Forbidden, Invalid
from games import timekeeping

Right = Literal["read", "export", "investigate", "protect", "manage"]

# `investigate` reveals seeds and reviews signs of harm. `protect` covers what only ever restricts a player or helps
# them back in. `manage` is everything else.
RIGHTS: dict[str, tuple[Right, ...]] = {
    Role.OPERATOR: ("read", "export", "investigate", "protect", "manage"),
    Role.SUPPORT: ("read", "protect"),
    Role.COMPLIANCE: ("read", "export", "investigate"),
}


@dataclass(frozen=True)
class Actor:
    id: str
    role: str

    @classmethod
    def of(cls, who: User | ApiKey) -> "Actor":
        return cls(f"{'key' if isinstance(who, ApiKey) else 'staff'}:{who.id}", who.role)

    def may(self, right: Right) -> bool:
        return right in RIGHTS.get(self.role, ())

    def require(self, right: Right) -> None:
        if not self.may(right):
            raise Forbidden(f"The {self.role} role may not do this.")

    def record(
        self, action: str, subject: str, *, reason: str = "", before: object = None, after: object = None
    ) -> None:
        """Record a staff action, with no player's details in its reason. Call it in the change's transaction."""
        check_reason(reason, required=False)
        kind, _, key = subject.partition(":")
        player = key if kind == "player" else after.get("player") if isinstance(after, dict) else None
        StaffAction.objects.create(
            at=timekeeping.now(),
            actor=self.id,
            role=self.role,
            action=action,
            subject=subject,
            reason=redaction.redact(reason, player),
            before=to_jsonable_python(before),
            after=to_jsonable_python(after),
        )


CONSOLE = Actor("console", Role.OPERATOR)


def check_reason(reason: str, *, required: bool = True, field: str = "reason") -> None:
    if required and not reason.strip():
        raise Invalid(field, "Give a reason.")
    if len(reason) > MAX_REASON_LENGTH or re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]", reason):
        raise Invalid(field, f"A reason is up to {MAX_REASON_LENGTH} characters, without control characters.")
