"""A drand chain: when each round is due, and whether a signature is that round's."""

import hashlib
import struct
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property, lru_cache
from typing import Annotated, Any, Literal

from py_arkworks_bls12381 import GT, G1Point, G2Point
from pydantic import AliasPath, BaseModel, Field, ValidationError

# How long the seeds of a round are public, at least, before the beacon's value exists.
LEAD = timedelta(seconds=2)

_SCHEME_ID = "bls-unchained-g1-rfc9380"
_HASH_TO_CURVE_TAG = b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_"


@dataclass(frozen=True)
class Chain:
    """`public_key` and `group_hash` are in hex, `period` in seconds, and `genesis_time` in seconds since 1970."""

    name: str
    public_key: str
    period: int
    genesis_time: int
    group_hash: str

    @cached_property
    def hash(self) -> str:
        # drand leaves the name of its first chain out of the hash.
        name = "" if self.name == "default" else self.name
        timing = struct.pack(">IQ", self.period, self.genesis_time)
        return hashlib.sha256(
            timing + bytes.fromhex(self.public_key + self.group_hash) + name.encode()
        ).hexdigest()

    def due_at(self, number: int) -> datetime:
        return datetime.fromtimestamp(self.genesis_time + self.period * (number - 1), UTC)

    def round_to_name(self, now: datetime) -> int:
        """Return the first round that is due at least `LEAD` after `now`."""
        periods, rest = divmod(now - self.due_at(1) + LEAD, timedelta(seconds=self.period))
        return max(0, periods + bool(rest)) + 1

    def signed(self, number: int, signature: str) -> bool:
        """Return whether `signature`, in lower-case hex, is this chain's for that round."""
        return 1 <= number < 2**64 and _is_signature(self.public_key, number, signature)

    def info(self) -> dict[str, Any]:
        """Return the chain as a relay's `/info` describes it."""
        return {
            "public_key": self.public_key,
            "period": self.period,
            "genesis_time": self.genesis_time,
            "hash": self.hash,
            "groupHash": self.group_hash,
            "schemeID": _SCHEME_ID,
            "metadata": {"beaconID": self.name},
        }


QUICKNET = Chain(
    name="quicknet",
    public_key=(
        "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c"
        "8c4b450b6a0a6c3ac6a5776a2d1064510d1fec758c921cc22b0e17e63aaf4bcb"
        "5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a"
    ),
    period=3,
    genesis_time=1692803367,
    group_hash="f477d5c89f21a17c863a7f937c6a6d15859414d2be09cd448d4279af331c5d3e",
)


def randomness_of(signature: str) -> str:
    return hashlib.sha256(bytes.fromhex(signature)).hexdigest()


def message_of(number: int) -> G1Point:
    """Return the point that a round's signature signs."""
    return G1Point.hash_to_curve(hashlib.sha256(number.to_bytes(8, "big")).digest(), _HASH_TO_CURVE_TAG)


class _Info(BaseModel):
    scheme: Literal["bls-unchained-g1-rfc9380"] = Field(alias="schemeID")
    name: str = Field("default", validation_alias=AliasPath("metadata", "beaconID"))
    public_key: Annotated[str, Field(pattern="^[0-9a-f]{192}$")]
    period: Annotated[int, Field(ge=1, le=3600)]
    genesis_time: Annotated[int, Field(ge=0, lt=2**33)]
    group_hash: Annotated[str, Field(pattern="^[0-9a-f]{64}$", alias="groupHash")]
    hash: str


def read_chain(text: str) -> Chain:
    """Read a relay's `/info`, or raise ValueError saying what is wrong with it."""
    try:
        info = _Info.model_validate_json(text)
    except ValidationError as error:
        problem = error.errors()[0]
        raise ValueError(": ".join([*map(str, problem["loc"]), problem["msg"]])) from None
    chain = Chain(**info.model_dump(exclude={"scheme", "hash"}))
    if chain.hash != info.hash:
        raise ValueError("its hash is not that of its parameters")
    if _key_point(chain.public_key) is None:
        raise ValueError("its public key is not a usable point of the curve")
    return chain


@lru_cache(maxsize=8)
def _key_point(public_key: str) -> G2Point | None:
    try:
        point = G2Point.from_compressed_bytes(bytes.fromhex(public_key))
    except ValueError:
        return None
    # Under the identity as a key, the identity would be every round's signature.
    return None if point == G2Point.identity() else point


@lru_cache(maxsize=256)
def _is_signature(public_key: str, number: int, signature: str) -> bool:
    try:
        point = G1Point.from_compressed_bytes(bytes.fromhex(signature))
    except ValueError:
        return False
    key = _key_point(public_key)
    # The randomness is a hash of the bytes, so a second spelling of the point would be a second deck.
    if key is None or point == G1Point.identity() or point.to_compressed_bytes().hex() != signature:
        return False
    return GT.pairing_check([point, -message_of(number)], [G2Point(), key])
