from casino.api.routes import Call, route
from casino.serializers.accounts import SeedCommitments, SeedRotation, serialize_rotation, serialize_seeds
from games import play
from games.engine.documents import ClientSeed, Document
from games.engine.proof import Proof, Verdict, verify_proof


class RotationRequest(Document):
    client_seed: ClientSeed | None = None


@route("GET", "/seeds", "player")
def get_seeds(call: Call) -> SeedCommitments:
    """The commitments to your active and next server seeds. Keep them, to compare at the reveal."""
    return serialize_seeds(call.player)


@route("POST", "/seeds/rotate", "player")
def rotate_seed(call: Call, body: RotationRequest) -> SeedRotation:
    """Reveal your active server seed, and move on to the next. Refused while you have an open solo hand."""
    return serialize_rotation(call.player, play.rotate_seed(player=call.player, client_seed=body.client_seed))


@route("POST", "/verify", "anonymous")
def verify(call: Call, body: Proof) -> Verdict:
    """Check a proof. This reads nothing but the proof, and `casino verify` does the same offline."""
    return verify_proof(body)
