"""What the receipt of a hand or of a drawing says, and whether a proof agrees with it."""

import json
from collections.abc import Collection
from functools import lru_cache
from typing import Any

from pydantic_core import to_json

from fairness import receipts
from fairness.receipts import Receipt
from games.engine import codec
from games.engine.proof.document import Proof, digest_of, sha256_of_json
from games.engine.proof.verdict import Failed
from games.engine.table_state import DrawingStarted

Claims = dict[str, Any]

_COMPARED = {
    "table": "The table",
    "server_seed_hash": "The commitment",
    "nonce": "The nonce",
    "client_seed": "The client seed",
    "round_id": "The round",
    "client_seeds": "The seats' client seeds",
    "beacon": "The beacon's round",
    "terms_digest": "The digest of the rules, paytables and terms",
}


def of_hand(document: dict[str, Any]) -> Claims:
    """Return what the receipt of a proof's hand says. It has no card and no seed of the server's."""
    bank = document["bank"] and {name: document["bank"][name] for name in ("seat", "amount")}
    terms = {name: document[name] for name in ("ruleset", "currency", "max_payout", "rake")}
    terms |= {"bank": bank, "max_payout_covers": document.get("max_payout_covers", "main")}
    claims = {name: document[name] for name in ("hand", "table", "server_seed_hash", "client_seed", "nonce")}
    if document["round_id"] is not None:
        seats = sorted(spot["seat"] for spot in (*document["seats"], bank) if spot)
        seeds = zip(seats, document["client_seeds"], strict=False)
        claims["round_id"] = document["round_id"]
        claims["client_seeds"] = [{"seat": seat, "client_seed": seed} for seat, seed in seeds]
    if beacon := document.get("beacon"):
        claims["beacon"] = {"chain": beacon["chain"], "round": beacon["round"]}
    claims["bets"] = {str(seat["seat"]): seat["bets"] for seat in document["seats"]}
    claims["terms_digest"] = _digest_of_terms(to_json(terms))
    if document["status"] != "open":
        claims["digest"] = digest_of(document)
    return claims


@lru_cache(maxsize=256)
def _digest_of_terms(terms: bytes) -> str:
    """Cached, since every hand at a table has the same terms, and sorting a rule set takes as long as signing."""
    return sha256_of_json(json.loads(terms))


def of_drawing(table: str, drawing: DrawingStarted) -> Claims:
    return {
        "round_id": drawing.round_id,
        "table": table,
        "server_seed_hash": drawing.server_seed_hash,
        "nonce": drawing.nonce,
        "client_seeds": [codec.to_plain(seed) for seed in drawing.client_seeds],
        "beacon": {"chain": drawing.beacon.chain, "round": drawing.beacon.round},
        "bets": {str(stake.seat): stake.bets for stake in drawing.stakes},
    }


def check_own_receipt(proof: Proof, keys: Collection[str]) -> str:
    """Say who signed a proof of version 2, or raise."""
    key = _signer_of(proof)
    _require_trusted(key, keys)
    if keys:
        return f"The proof is signed with the casino's key {key}."
    return f"The proof is signed with the key {key}. Anyone could have made that key; give --public-key."


def is_about(receipt: Receipt, proof: Proof) -> bool:
    if "hand" in receipt.claims:
        return bool(receipt.claims["hand"] == proof.hand)
    return proof.round_id is not None and receipt.claims.get("round_id") == proof.round_id


def check_kept_receipt(receipt: Receipt, proof: Proof, keys: Collection[str]) -> str:
    """Compare a proof with a receipt that `is_about` it. The casino is only accused of what it signed twice."""
    _require_trusted(receipt.key, keys)
    how = _contradiction(receipt.claims, proof)
    if how is None:
        return f"The proof agrees with the kept receipt, signed with the key {receipt.key}."
    try:
        signer = _signer_of(proof)
    except (Failed, receipts.BadReceipt):
        raise Failed(
            f"The proof contradicts the receipt, but is not signed: get its version 2. {how}"
        ) from None
    if signer in keys:
        raise Failed(
            f"The casino cheated: it signed both this proof and a receipt that contradicts it. {how}"
        )
    if not keys and signer == receipt.key:
        raise Failed(
            f"One key signed this proof and a receipt that contradicts it, so the casino cheated if the key is"
            f" its own: give --public-key. {how}"
        )
    raise Failed(f"The proof contradicts the receipt, but another key signed it. {how}")


def _signer_of(proof: Proof) -> str:
    receipt = receipts.read(proof.receipt)
    if receipt.claims != of_hand(proof.as_plain()):
        raise Failed("The proof is not the one that its receipt signs.")
    return receipt.key


def _require_trusted(key: str, keys: Collection[str]) -> None:
    if keys and key not in keys:
        raise Failed(
            f"The receipt is signed with {key}, which is not a key that was given as the casino's."
            " Its retired keys are in /.well-known/jwks.json."
        )


def _contradiction(signed: Claims, proof: Proof) -> str | None:
    stated = of_hand(proof.as_plain())
    pairs = [(what, signed[name], stated.get(name)) for name, what in _COMPARED.items() if name in signed]
    pairs += _stakes(signed.get("bets"), stated["bets"], proof)
    if "digest" in signed and "digest" in stated:
        pairs.append(("The digest of the ended hand", signed["digest"], stated["digest"]))
    differing = (
        f"{what}: the receipt says {was}, and the proof says {now}." for what, was, now in pairs if was != now
    )
    return next(differing, None)


def _stakes(signed: object, stated: Claims, proof: Proof) -> list[tuple[str, Any, Any]]:
    """Pair each bet's two stakes. A raise may come after the receipt, or after the proof of an open hand."""
    raises, before, after = (
        proof.ruleset.bet_names("raise"),
        _by_seat_and_bet(signed),
        _by_seat_and_bet(stated),
    )
    return [
        (f"Seat {seat}'s {name} bet", before.get((seat, name)), after.get((seat, name)))
        for seat, name in before | after
        if name not in raises
        or ((seat, name) in before and ((seat, name) in after or proof.status != "open"))
    ]


def _by_seat_and_bet(bets: object) -> dict[tuple[str, str], Any]:
    seats = bets.items() if isinstance(bets, dict) else ()
    return {
        (seat, name): stake for seat, own in seats if isinstance(own, dict) for name, stake in own.items()
    }
