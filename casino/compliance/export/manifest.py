"""An export's signed manifest, a stored format. It needs no Django, since `verify` reads it too."""

import json
from typing import Annotated, Any, Literal

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from pydantic import Field

from games.engine.documents import Document

VERSION = 1
FILE_NAME = "manifest.json"
CONTEXT_FILE = "context.jsonl"
# In the store.
SCHEDULED_FOLDER = "scheduled"

Hex32 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Signature = Annotated[str, Field(pattern=r"^[0-9a-f]{128}$")]
Count = Annotated[int, Field(ge=0, lt=2**63)]


class Filters(Document):
    since: str | None
    until: str | None
    player: str | None
    table: str | None
    brand: str | None = None

    @property
    def given(self) -> bool:
        return any(value is not None for _, value in self)


class ChainRange(Document):
    """`through` is the last position read, and `head` its hash. `first` and `last` are of the records exported."""

    first: Count | None
    last: Count | None
    through: Count
    head: Hex32


class Series(Document):
    """A scheduled export's place in its series. It has every record after the position `after`, whose hash is given.

    `since` and `until` are local times, and name its period. The first has no `since` or `previous_signature`.
    """

    number: Count
    after: Count
    after_hash: Hex32
    previous_signature: Signature | None
    since: str | None
    until: str
    time_zone: str


class Moved(Document):
    """Minor units into and out of players' accounts."""

    credited: int
    debited: int


class FileDigest(Document):
    bytes: Count
    sha256: Hex32


class Manifest(Document):
    """`counts` is by kind and type of record, and `totals` by currency and type of transfer.

    `exponents` has the decimals of each currency that has not two.
    """

    version: Annotated[int, Field(ge=VERSION, le=VERSION)]
    id: str
    made_at: str
    format: Literal["jsonl", "csv"]
    filters: Filters
    chain: ChainRange
    records: Count
    counts: dict[str, dict[str, Count]]
    totals: dict[str, dict[str, Moved]]
    files: dict[str, FileDigest]
    public_key: Hex32
    signature: Signature
    series: Series | None = None
    exponents: dict[str, Count] = {}

    @property
    def is_signed(self) -> bool:
        """By the key that it names, whoever holds that. An optional field is signed only if it is there."""
        try:
            key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(self.public_key))
            key.verify(bytes.fromhex(self.signature), _signed_bytes(self.model_dump(exclude_unset=True)))
        except (InvalidSignature, ValueError):
            return False
        return True


def sign(fields: dict[str, Any], key: Ed25519PrivateKey) -> dict[str, Any]:
    fields = {**fields, "public_key": key.public_key().public_bytes_raw().hex()}
    return {**fields, "signature": key.sign(_signed_bytes(fields)).hex()}


def _signed_bytes(fields: dict[str, Any]) -> bytes:
    covered = {name: value for name, value in fields.items() if name != "signature"}
    return json.dumps(covered, sort_keys=True, separators=(",", ":")).encode()


class Tally:
    """The manifest's `records`, `counts` and `totals`, added up."""

    def __init__(self) -> None:
        self.records = 0
        self.counts: dict[str, dict[str, int]] = {}
        self.totals: dict[str, dict[str, dict[str, int]]] = {}

    def count(self, kind: str, type_name: str, records: int = 1) -> None:
        self.records += records
        of_kind = self.counts.setdefault(kind, {})
        of_kind[type_name] = of_kind.get(type_name, 0) + records

    def move(self, currency: str, type_name: str, credited: int, debited: int) -> None:
        moved = self.totals.setdefault(currency, {}).setdefault(type_name, {"credited": 0, "debited": 0})
        moved["credited"] += credited
        moved["debited"] += debited
