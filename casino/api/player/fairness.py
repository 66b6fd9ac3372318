from datetime import datetime

from casino.api.paging import CursorQuery, Page, next_url
from casino.api.routes import Call, route
from casino.serializers.accounts import (
    RevealedSeed,
    SeedCommitments,
    SeedRotation,
    serialize_reveal,
    serialize_rotation,
    serialize_seeds,
)
from fairness.models import Reveal
from games import play, receipts
from games.engine.documents import ClientSeed, Document
from games.engine.proof import Proof, Verdict, verify_proof


class RotationRequest(Document):
    client_seed: ClientSeed | None = None


class RetiredSeed(RevealedSeed):
    """`at` is when it was revealed."""

    at: datetime


@route("GET", "/seeds", "player")
def get_seeds(call: Call) -> SeedCommitments:
    """The commitments to your active and next server seeds. Keep them, to compare at the reveal."""
    return serialize_seeds(call.player)


@route("GET", "/seeds/revealed", "player")
def list_revealed_seeds(call: Call, query: CursorQuery) -> Page[RetiredSeed]:
    """Your server seeds that have been revealed, newest first."""
    rows = Reveal.objects.filter(owner=call.player).order_by("-at")
    if query.cursor:
        rows = rows.filter(at__lt=rows.filter(pk=query.cursor).values("at"))
    found = list(rows[: query.limit + 1])
    return Page(
        results=[RetiredSeed(**serialize_reveal(reveal), at=reveal.at) for reveal in found[: query.limit]],
        next=next_url(call, [reveal.pk for reveal in found], query.limit),
    )


@route("POST", "/seeds/rotate", "player")
def rotate_seed(call: Call, body: RotationRequest) -> SeedRotation:
    """Reveal your active server seed, and move on to the next. Refused while you have an open solo hand."""
    return serialize_rotation(call.player, play.rotate_seed(player=call.player, client_seed=body.client_seed))


@route("POST", "/verify", "anonymous")
def verify(call: Call, body: Proof) -> Verdict:
    """Check a proof. A receipt must be this casino's. `casino verify` does the same offline."""
    return verify_proof(body, receipts.own_trust())
