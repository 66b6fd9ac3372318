"""A hand as one JSON document that anyone can check without a server."""

from games.engine.proof.checks import verify_proof
from games.engine.proof.document import Proof, build_proof, digest_of, read_proof
from games.engine.proof.verdict import Check, Trust, Verdict

__all__ = ["Check", "Proof", "Trust", "Verdict", "build_proof", "digest_of", "read_proof", "verify_proof"]
