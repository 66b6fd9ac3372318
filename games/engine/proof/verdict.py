"""What a verifier trusts, and what it finds."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from fairness.beacon import QUICKNET, Chain
from fairness.receipts import BadReceipt
from games.engine.errors import Refusal

_MAX_DETAIL_LENGTH = 400


@dataclass(frozen=True)
class Trust:
    """The casino's public keys, in hex, and the beacons that cannot be predicted. Without keys, any signer will do."""

    keys: Collection[str] = ()
    chains: Collection[Chain] = (QUICKNET,)


@dataclass(frozen=True)
class Check:
    """`ok` is null for a check that cannot be made until the seed is revealed or the hand is over."""

    name: str
    ok: bool | None
    detail: str


@dataclass(frozen=True)
class Verdict:
    """`valid` only if every check was made and passed."""

    valid: bool
    checks: tuple[Check, ...]


class Failed(Exception):
    """The message says what is untrue."""


class NotYet(Exception):
    """The message says what the check waits for."""


def run_check(name: str, check: Callable[[], str]) -> Check:
    try:
        return Check(name, True, check())
    except (Failed, Refusal, BadReceipt) as failure:
        return Check(name, False, _printable(str(failure)))
    except NotYet as reason:
        return Check(name, None, str(reason))


def _printable(detail: str) -> str:
    """A detail quotes the proof, which anyone may have written, and is shown on terminals."""
    return "".join(c if c.isprintable() else "?" for c in detail[:_MAX_DETAIL_LENGTH])


def expect(what: str, stated: object, derived: object) -> None:
    if stated != derived:
        raise Failed(f"{what}: the proof says {stated}, but it should be {derived}.")
