"""Asking for an export of the journal, and fetching it."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db import transaction
from django.http import StreamingHttpResponse

from casino.accounts.actors import Actor
from casino.accounts.brands import find_brand
from casino.accounts.users import match_player
from casino.compliance.export import store
from casino.compliance.models import Export, ExportPart
from casino.core.errors import Invalid, NotFound, NotReady
from casino.core.periods import find_zone, parse_period, rfc3339
from casino.journal import sequencer
from games import tables

_NOT_READY = {
    Export.Status.FAILED: "This export failed. Ask for it again.",
    Export.Status.EXPIRED: "This export's file has expired. Ask for it again, up to the same last position.",
}


@dataclass(frozen=True)
class Download:
    filename: str
    size: int
    chunks: Iterator[bytes]

    def response(self) -> StreamingHttpResponse:
        headers = {
            "Cache-Control": "no-store",
            "Content-Disposition": f'attachment; filename="{self.filename}"',
            "Content-Length": str(self.size),
        }
        return StreamingHttpResponse(self.chunks, content_type="application/zip", headers=headers)


@transaction.atomic
def ask(
    actor: Actor,
    *,
    format: str = Export.Format.JSONL,
    since: str | None = None,
    until: str | None = None,
    player: str | None = None,
    table: str | None = None,
    brand: str | None = None,
    time_zone: str | None = None,
    through: int | None = None,
    reason: str = "",
) -> Export:
    """Queue an export for the periodic job. `since`, `until` and `player` are as a person typed them."""
    export = describe(
        format=format,
        since=since,
        until=until,
        player=player,
        table=table,
        brand=brand,
        time_zone=time_zone,
        through=through,
    )
    record(actor, export, reason=reason)
    export.save(force_insert=True)
    return export


def describe(
    *,
    format: str,
    since: str | None,
    until: str | None,
    player: str | None,
    table: str | None,
    brand: str | None,
    time_zone: str | None,
    through: int | None,
) -> Export:
    """Check the filters, and return an `Export` that is not saved yet."""
    if format not in Export.Format.values:
        raise Invalid("format", f"The format is one of {', '.join(Export.Format.values)}.")
    zone = find_zone(time_zone)
    period = parse_period(since, until, zone)
    check_table_and_brand(table, brand)
    if through is not None and not 0 <= through <= sequencer.head() and not 0 <= through <= sequencer.drain():
        raise Invalid(
            "through", f"Position {through} is outside the journal, which ends at {sequencer.head()}."
        )
    return Export(
        format=format,
        since=period.since,
        until=period.until,
        player=None if player is None else player_id(player, brand),
        table=table,
        brand=brand,
        time_zone=zone.key,
        through=through,
    )


def record(actor: Actor, export: Export, *, reason: str = "") -> None:
    actor.require("export")
    export.asked_by = actor.id
    asked = {
        "format": export.format,
        "since": export.since and rfc3339(export.since),
        "until": export.until and rfc3339(export.until),
        "player": export.player,
        "table": export.table,
        "through": export.through,
        **({"brand": export.brand} if export.brand else {}),
    }
    actor.record("export_asked", f"export:{export.id}", reason=reason, after=asked)


def find(actor: Actor, export_id: str) -> Export:
    actor.require("export")
    if _is_plain(export_id) and (export := Export.objects.filter(id=export_id).first()):
        return export
    raise NotFound("There is no such export.")


def download(actor: Actor, export_id: str) -> Download:
    """Stream the zip file, read from the store or the database a part at a time."""
    export = find(actor, export_id)
    if export.status != Export.Status.DONE or export.size is None:
        waiting = "This export is still being made. Try again in a moment."
        raise NotReady(_NOT_READY.get(Export.Status(export.status), waiting))
    filename = f"casino-export-{export.id}.zip"
    if export.file:
        try:
            return Download(filename, export.size, store.read(export.file))
        except store.StoreFailed as failure:
            raise NotReady(f"This export's file cannot be fetched. {failure}.") from None
    parts = list(export.parts.order_by("number").values_list("id", flat=True))
    chunks = (bytes(ExportPart.objects.get(id=part).content) for part in parts)
    return Download(filename, export.size, chunks)


def player_id(name: str, brand: str | None = None) -> str:
    if player := match_player(name, brand):
        return player
    where = f" in the brand {brand}" if brand else ""
    raise Invalid("player", f"There is no player with the id, username or external id {name[:80]!r}{where}.")


def check_table_and_brand(table: str | None, brand: str | None) -> None:
    """Refuse a filter that names nothing, since its empty result would pass for a true one."""
    if table is not None and not (_is_plain(table) and tables.config_of(table)):
        raise Invalid("table", f"There is no table {table[:80]!r}.")
    if brand is not None:
        find_brand(brand)


def _is_plain(text: str) -> bool:
    """Whether a database can take it as a parameter."""
    return not any(character == "\0" or "\ud800" <= character <= "\udfff" for character in text)
