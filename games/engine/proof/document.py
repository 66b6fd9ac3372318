"""The format of a proof. Version 2 is version 1 with a `receipt` and a `beacon`."""

import hashlib
import json
import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from games.engine import codec
from games.engine.cards import MAX_SEATS
from games.engine.documents import Cents, Document, Nonce, RakeLine, rake_lines, read_document
from games.engine.errors import Invalid
from games.engine.hand_state import Hand, HandStatus
from games.engine.rules import Action, RuleSet, StreetName
from games.engine.settlement import Result, StoredCapCover

MAX_PROOF_BYTES = 256 * 1024

_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]\d\d:[0-5]\d)", re.ASCII)
# What PowerShell's ConvertTo-Json leaves of an object that lies deeper than its -Depth.
_FLATTENED = re.compile(r'"(@\{\w+=|System\.(Object\[\]|Collections\.|Management\.))')


def _in_utc(text: object) -> datetime:
    """Read a time in any zone and with any number of decimals, so that the digest depends on the instant alone."""
    if isinstance(text, str) and _TIME.fullmatch(text.upper()):
        with suppress(ValueError, OverflowError):
            return datetime.fromisoformat(text.upper()).astimezone(UTC)
    raise ValueError("Expected a time with its zone, such as 2030-01-31T12:00:00Z")


Instant = Annotated[datetime, BeforeValidator(_in_utc)]
Hex32 = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
SeatNumber = Annotated[int, Field(ge=1, le=MAX_SEATS)]
Pair = tuple[str | None, str | None]


class ProofDecision(Document):
    street: StreetName
    action: Action
    at: Instant
    timed_out: bool


class ProofSeat(Document):
    """`bets` includes the raises. A `blind` spot placed its raise before the deal."""

    seat: SeatNumber
    blind: bool
    bets: dict[str, int]
    decisions: Annotated[list[ProofDecision], Field(max_length=4)]
    cards: Pair
    result: Result | None


class ProofBank(Document):
    seat: SeatNumber
    amount: Cents
    rake: int | None
    net: int | None


class ProofBeacon(Document):
    """The beacon's round that the table named at `named_at`. The last two are null if it never arrived."""

    chain: Hex32
    round: Annotated[int, Field(ge=1, lt=2**53)]
    named_at: Instant
    signature: Annotated[str, Field(pattern="^[0-9a-f]{96}$")] | None
    randomness: Hex32 | None


class Proof(Document):
    """Cards that are not public are null, and so is `server_seed` until it is revealed.

    Only version 2 has `receipt` and `beacon`.
    """

    version: Annotated[int, Field(ge=1, le=2)]
    scheme: str
    hand: str
    table: str
    currency: str
    status: HandStatus
    void_reason: str | None
    dealt_at: Instant
    ended_at: Instant | None
    server_seed_hash: str
    server_seed: str | None
    client_seed: str
    nonce: Nonce
    round_id: str | None
    client_seeds: list[str]
    ruleset: RuleSet
    max_payout: Annotated[int, Field(ge=0)] | None
    max_payout_covers: StoredCapCover = "main"
    rake: list[RakeLine]
    bank: ProofBank | None
    board: Annotated[list[str], Field(max_length=5)]
    dealer: Pair
    seats: Annotated[list[ProofSeat], Field(min_length=1, max_length=MAX_SEATS)]
    digest: str
    receipt: str = ""
    beacon: ProofBeacon | None = None

    @model_validator(mode="after")
    def _has_the_fields_of_its_version(self) -> Self:
        if self.version == 1 and self.model_fields_set & {"receipt", "beacon"}:
            raise ValueError("Version 1 has no `receipt` and no `beacon`")
        if self.version == 2 and "receipt" not in self.model_fields_set:
            raise ValueError("Version 2 has a `receipt`")
        return self

    def as_plain(self) -> dict[str, Any]:
        """Return the proof as the casino writes it, however it was saved since."""
        return self.model_dump(mode="json", by_alias=True)


def build_proof(hand: Hand, rules: RuleSet, server_seed: str | None) -> dict[str, Any]:
    """Return the proof without a receipt. Unless it `fits_version_1`, it can only be sent `with_receipt`."""
    document = describe(hand, codec.to_plain(rules), server_seed)
    return {**document, "digest": digest_of(document)}


def describe(hand: Hand, plain_rules: dict[str, Any], server_seed: str | None = None) -> dict[str, Any]:
    """Return the fields of a hand's proof, without its digest."""
    plain = codec.to_plain(hand)
    deal, source = hand.deal, hand.deal.fairness
    settled_bank = plain["bank_result"] or {"rake": None, "net": None}
    document = {
        "version": 1,
        "scheme": source.scheme,
        "hand": hand.id,
        "table": deal.table,
        "currency": deal.currency,
        **{field: plain[field] for field in ("status", "void_reason", "dealt_at", "ended_at")},
        "server_seed_hash": source.server_seed_hash,
        "server_seed": server_seed,
        "client_seed": source.client_seed,
        "nonce": source.nonce,
        "round_id": source.round_id,
        "client_seeds": list(source.client_seeds),
        "ruleset": plain_rules,
        "max_payout": deal.max_payout,
        **({"max_payout_covers": "all"} if deal.max_payout_covers == "all" else {}),
        "rake": rake_lines(deal.rake),
        "bank": deal.bank and {"seat": deal.bank.seat, "amount": deal.bank.amount, **settled_bank},
        "board": plain["board"],
        "dealer": plain["dealer"],
        "seats": [{field: spot[field] for field in ProofSeat.model_fields} for spot in plain["spots"]],
    }
    return {**document, "beacon": codec.to_plain(source.beacon)} if source.beacon else document


def fits_version_1(document: dict[str, Any]) -> bool:
    """Return whether a verifier that knows only version 1 can read the proof."""
    newer_bets = any("on_fold" in bet or bet["judge"] == "bad_beat" for bet in document["ruleset"]["bets"])
    return not (newer_bets or "beacon" in document or "max_payout_covers" in document)


def with_receipt(document: dict[str, Any], receipt: str) -> dict[str, Any]:
    """Return version 2 of a proof."""
    return {**document, "version": 2, "receipt": receipt, "beacon": document.get("beacon")}


def digest_of(document: dict[str, Any]) -> str:
    """Return a proof's digest, which covers what the seeds cannot, such as a cap that was not reached.

    It is the same before and after the reveal, and in both versions.
    """
    left_out = {"digest", "server_seed", "receipt", *([] if document.get("beacon") else ["beacon"])}
    return sha256_of_json(
        {name: value for name, value in document.items() if name not in left_out} | {"version": 1}
    )


def sha256_of_json(value: object) -> str:
    text = json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return hashlib.sha256(text.encode()).hexdigest()


def read_proof(text: str | bytes) -> Proof:
    """Raises `Refusal` if the text does not have the form of a proof."""
    try:
        return read_document(Proof, text, MAX_PROOF_BYTES)
    except Invalid as mistake:
        if isinstance(text, str) and _FLATTENED.search(text):
            advice = "PowerShell cut this proof short. Save it again with ConvertTo-Json -Depth 10."
            raise Invalid(mistake.field, advice) from None
        raise
