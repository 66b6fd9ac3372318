from datetime import datetime
from typing import Annotated, Literal

from django.http import StreamingHttpResponse
from pydantic import Field
from rest_framework.response import Response
from typing_extensions import TypedDict

from casino.api.inputs import Line, Reason
from casino.api.paging import CursorQuery, Page, next_url
from casino.api.routes import PREFIX, Call, route
from casino.compliance.export.manifest import Manifest
from casino.compliance.models import Export
from casino.operations import exports
from games.engine.documents import Document

# Some client generators know a file only as a stream of bytes.
_FILE = ("application/zip", "application/octet-stream")


class ExportRequest(Document):
    """What to export. `since` and `until` are days or RFC 3339 times; `player` is an id, username or external id."""

    format: Literal["jsonl", "csv"] = "jsonl"
    since: Line | None = None
    until: Line | None = None
    player: Line | None = None
    table: Line | None = None
    brand: Line | None = None
    time_zone: Annotated[Line, Field(description="Where its days start, such as Europe/Berlin.")] | None = (
        None
    )
    through: Annotated[int, Field(ge=0, lt=10**18)] | None = None
    reason: Reason = ""


class ExportDetails(TypedDict):
    """An export. `status` is queued, running, done, failed or expired. `download` is there while it is done.

    `number` is a scheduled export's place in the series.
    """

    id: str
    status: str
    format: str
    since: datetime | None
    until: datetime | None
    player: str | None
    table: str | None
    brand: str | None
    time_zone: str
    number: int | None
    through: int | None
    asked_at: datetime
    finished_at: datetime | None
    size: int | None
    error: str | None
    manifest: Manifest | None
    download: str | None


@route("POST", "/operator/exports", "export", status=202)
def ask_for_export(call: Call, body: ExportRequest) -> ExportDetails:
    """Queue an export of the journal. Poll it until it is done, then download it."""
    return _serialize(call, exports.ask(call.actor, **body.model_dump()))


@route("GET", "/operator/exports", "export")
def list_exports(call: Call, query: CursorQuery) -> Page[ExportDetails]:
    """Exports, newest first."""
    older = Export.objects.filter(id__lt=query.cursor) if query.cursor else Export.objects.all()
    found = list(older.order_by("-id")[: query.limit + 1])
    following = next_url(call, [export.id for export in found], query.limit)
    return Page(results=[_serialize(call, export) for export in found[: query.limit]], next=following)


@route("GET", "/operator/exports/{export_id}", "export", other_media=_FILE, may_be_pending=True)
def get_export(call: Call, export_id: str) -> ExportDetails | Response | StreamingHttpResponse:
    """The export's zip file, or 202 while it is being made. With `Accept: application/json`, its details."""
    export = exports.find(call.actor, export_id)
    if export.status in (Export.Status.QUEUED, Export.Status.RUNNING):
        return Response(_serialize(call, export), status=202, headers={"Retry-After": "1"})
    if call.request.get_preferred_type([*_FILE, "application/json"]) == "application/json":
        return _serialize(call, export)
    return download_export(call, export_id)


@route("GET", "/operator/exports/{export_id}/download", "export", other_media=_FILE)
def download_export(call: Call, export_id: str) -> StreamingHttpResponse:
    """The export as a zip file. One that was made on request is kept for seven days."""
    response = exports.download(call.actor, export_id).response()
    response["Content-Type"] = call.request.get_preferred_type(_FILE) or _FILE[0]
    return response


def _serialize(call: Call, export: Export) -> ExportDetails:
    done = export.status == Export.Status.DONE
    return ExportDetails(
        id=export.id,
        status=export.status,
        format=export.format,
        since=export.since,
        until=export.until,
        player=export.player,
        table=export.table,
        brand=export.brand,
        time_zone=export.time_zone or "UTC",
        number=export.number,
        through=export.through,
        asked_at=export.asked_at,
        finished_at=export.finished_at,
        size=export.size,
        error=export.error or None,
        manifest=export.manifest,
        download=call.url(f"{PREFIX}/operator/exports/{export.id}/download") if done else None,
    )
