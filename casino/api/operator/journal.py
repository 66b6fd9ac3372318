from django.http import HttpResponse
from pydantic_core import to_json
from typing_extensions import TypedDict

from casino.api.paging import ByNumber, Page, next_url
from casino.api.routes import Call, route
from casino.compliance.export import signing
from casino.journal import sequencer
from casino.journal.models import JournalRecord
from casino.journal.records import AnyRecord


class PublicKeyView(TypedDict):
    algorithm: str
    public_key: str


@route("GET", "/operator/journal", "read")
def list_journal(call: Call, query: ByNumber) -> Page[AnyRecord] | HttpResponse:
    """The compliance log after a position, without gaps. It has all that was committed before the request."""
    sequencer.drain()
    records = JournalRecord.objects.filter(position__gt=query.after).order_by("position")
    found = list(records.values_list("position", "line")[: query.limit + 1])
    following = next_url(call, [position for position, _ in found], query.limit, "after")
    # The lines go out as they are stored, so that a reader can check their hashes.
    results = ",".join(line for _, line in found[: query.limit]).encode()
    content = b'{"results":[%b],"next":%b}' % (results, to_json(following))
    headers = {"Cache-Control": "no-store", "Content-Length": str(len(content))}
    return HttpResponse(content, content_type="application/json", headers=headers)


@route("GET", "/public-key", "anonymous")
def get_public_key(call: Call) -> PublicKeyView:
    """The key that signs this casino's exports, as 64 hex digits."""
    return PublicKeyView(algorithm="Ed25519", public_key=signing.public_key())
