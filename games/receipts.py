"""The casino's signature on a hand, its proof, or a drawing. It is made when they are shown, and never stored."""

from typing import Any

from fairness import draws, keys
from games import queries, rulesets
from games.engine.errors import Invalid
from games.engine.hand_state import Hand
from games.engine.proof import Trust, claims
from games.engine.proof.document import describe, fits_version_1, with_receipt
from games.engine.table_state import DrawingStarted

# By live table: the hand that was last shown, and its claims. Each seat is shown it in turn.
_last_shown: dict[str, tuple[Hand, claims.Claims]] = {}


def of_hand(hand: Hand) -> str:
    shown, claimed = _last_shown.get(hand.deal.table, (None, {}))
    # The whole hand is compared, so a command that was rolled back leaves no stale claims.
    if shown != hand:
        claimed = claims.of_hand(describe(hand, rulesets.as_plain(hand.deal.ruleset)))
        if hand.live:
            _last_shown[hand.deal.table] = hand, claimed
    return keys.sign_receipt(claimed)


def of_drawing(table: str, drawing: DrawingStarted) -> str:
    return keys.sign_receipt(claims.of_drawing(table, drawing))


def proof_of(hand: Hand, version: int | None) -> dict[str, Any]:
    """Return a hand's proof in the version asked for, or else in the first that can describe it."""
    proof = queries.proof(hand)
    if version != 2 and fits_version_1(proof):
        return proof
    if version == 1:
        raise Invalid("version", "Version 1 cannot describe this hand. Ask for version 2.")
    return with_receipt(proof, keys.sign_receipt(claims.of_hand(proof)))


def own_trust() -> Trust:
    """Return what the casino trusts when it checks a proof: its own keys, and its own beacon."""
    return Trust(keys.public_keys(), draws.trusted_chains())
