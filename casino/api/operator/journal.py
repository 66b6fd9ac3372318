from typing import Annotated

from pydantic import Field
from pydantic_core import to_json
from rest_framework.response import Response
from typing_extensions import TypeAliasType, TypedDict

from casino.accounts.users import match_player
from casino.api.inputs import Id, PlayerFilter
from casino.api.paging import AfterQuery, Page, next_url
from casino.api.routes import Call, route
from casino.journal import chain, forks, scopes, sequencer
from casino.journal.models import JournalRecord
from casino.journal.records import AnyRecord
from fairness import keys

# Named, for the schema.
JournalLine = TypeAliasType("JournalLine", AnyRecord)


class JournalQuery(AfterQuery):
    hash: Annotated[str, Field(pattern="^[0-9a-f]{64}$", description="That of record `after`.")] | None = None
    player: PlayerFilter | None = None
    hand: Id | None = None


class PublicKey(TypedDict):
    algorithm: str
    public_key: str


@route("GET", "/operator/journal", "read")
def list_journal(call: Call, query: JournalQuery) -> Page[JournalLine] | Response:
    """The compliance log after a position, without gaps. It has all that was committed before the request.

    With `player` or `hand`, it has only their records: a player's include their hands, and a hand's its adjustments.
    It answers 409 `history_forked` if `after` is past the end, or if that record has another `hash`.
    """
    sequencer.drain()
    forks.check_journal(query.after, query.hash)
    records = JournalRecord.objects.filter(position__gt=query.after).order_by("position")
    if query.hand:
        records = records.filter(position__in=scopes.positions_of_hand(query.hand))
    if query.player:
        player = match_player(query.player)
        chosen = scopes.positions_of_player(player, records, query.limit + 1) if player else []
        records = records.filter(position__in=chosen)
    found = records[: query.limit + 1].lines()
    lines = list(found.values())[: query.limit]
    last_hash = chain.stated_hash(lines[-1]) if lines else ""
    following = next_url(call, list(found), query.limit, "after", hash=last_hash)
    # The lines go out as they are stored, so that a reader can check their hashes.
    return Response(b'{"results":[%b],"next":%b}' % (b",".join(lines), to_json(following)))


@route("GET", "/public-key", "anonymous")
def get_public_key(call: Call) -> PublicKey:
    """The key that signs this casino's exports, as 64 hex digits."""
    return PublicKey(algorithm="Ed25519", public_key=keys.public_key())
