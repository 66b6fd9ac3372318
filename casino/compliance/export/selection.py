"""Which records an export holds. The answer depends only on its filters and its last position."""

import json
from collections.abc import Iterator, Sequence
from tempfile import TemporaryFile
from typing import Any

import psycopg
from django.db import connection
from pydantic_core import to_json

from casino.compliance.models import Export
from casino.core.db.snapshot import snapshot
from wallet import sql

PAGE = 2000

_JOURNAL = "compliance_journalrecord"


class Selection:
    """The queries of a filtered export. Each method yields pages, and holds no transaction open between them."""

    def __init__(self, export: Export, through: int) -> None:
        self.export = export
        moment = connection.ops.adapt_datetimefield_value
        self.parameters: dict[str, Any] = {
            "through": through,
            "since": moment(export.since),
            "until": moment(export.until),
            "player": export.player,
            "table": export.table,
        }

    def records(self) -> Iterator[list[int]]:
        return self._positions(f"SELECT position FROM ({self._records}) AS chosen")

    def context(self) -> Iterator[list[int]]:
        """What the hands need, and the players' limits and blocks, unless they are among the records."""
        earlier = f"SELECT position FROM {_JOURNAL} WHERE position <= %(through)s"
        return self._positions(
            f"{earlier} AND kind = 'ruleset' AND key IN (SELECT ruleset FROM hands)"
            f" UNION {earlier} AND kind IN ('commitment', 'reveal') AND key IN (SELECT server_seed_hash FROM hands)"
            f" UNION {earlier} AND kind = 'protection' AND {self._before('until')}"
            f" AND player IN ({self._players})"
            f" EXCEPT SELECT position FROM ({self._records}) AS chosen"
        )

    def balances(self) -> Iterator[list[bytes]]:
        """A JSON line for each player, with their standing at both ends of the period."""
        opening = self._standing("since") if self.export.since else "NULL, NULL"
        query = (
            f"SELECT owner, currency, {opening}, {self._standing('until')} FROM wallet_account"
            f" WHERE owner IN ({self._players}) ORDER BY owner"
        )
        for page in self._pages(query):
            yield [
                to_json(
                    {
                        "player": player,
                        "currency": currency,
                        "opening": _end(*ends[:2]),
                        "closing": _end(*ends[2:]),
                    }
                )
                for player, currency, *ends in page
            ]

    @property
    def _hands(self) -> str:
        """A settled hand counts from its payment, so that a period's hands and its balances always agree."""
        marks = "(kind = 'transfer' OR kind = 'event' AND type = 'hand_voided'"
        # A period with no end also takes the hands that were dealt in it and are still open.
        marks += ")" if self.export.until else " OR type = 'hand_dealt')"
        conditions = [f"id IN (SELECT hand FROM {_JOURNAL} WHERE {self._in_period} AND {marks})"]
        if self.export.player:
            conditions.append("id IN (SELECT hand FROM games_participation WHERE player = %(player)s)")
        if self.export.table:
            conditions.append('"table" = %(table)s')
        return f"SELECT id, ruleset, server_seed_hash FROM games_handsummary WHERE {' AND '.join(conditions)}"

    @property
    def _records(self) -> str:
        scope = "".join(
            f' AND "{name}" = %({name})s' for name in ("player", "table") if self.parameters[name]
        )
        return (
            f"SELECT position, player FROM {_JOURNAL} WHERE position <= %(through)s AND hand IN (SELECT id FROM hands)"
            f" UNION ALL SELECT position, player FROM {_JOURNAL} WHERE hand IS NULL AND {self._in_period}{scope}"
        )

    @property
    def _players(self) -> str:
        if self.export.player:
            return "%(player)s"
        if self.export.table:
            return f"SELECT player FROM ({self._records}) AS chosen"
        known = f"player = owner AND position <= %(through)s AND {self._before('until')}"
        return f"SELECT owner FROM wallet_account WHERE EXISTS (SELECT 1 FROM {_JOURNAL} WHERE {known})"

    @property
    def _in_period(self) -> str:
        since = " AND at >= %(since)s" if self.export.since else ""
        return f"position <= %(through)s AND {self._before('until')}{since}"

    def _before(self, end: str, column: str = "at") -> str:
        return f"{column} < %({end})s" if self.parameters[end] else "TRUE"

    def _standing(self, end: str) -> str:
        """Two columns: the account's last entry before that end, and its last protection record."""
        return (
            "(SELECT e.number || ' ' || e.balance FROM wallet_entry AS e"
            f" WHERE e.account = owner AND {self._before(end, 'e.at')}"
            f" AND (SELECT MIN(position) FROM {_JOURNAL} WHERE kind = 'transfer' AND key = e.transfer_id)"
            " <= %(through)s ORDER BY e.at DESC, e.number DESC LIMIT 1),"
            f" (SELECT r.line FROM wallet_protectionchange AS p JOIN {_JOURNAL} AS r"
            " ON r.kind = 'protection' AND r.key = CAST(p.id AS text)"
            f" WHERE p.account = owner AND {self._before(end, 'p.at')} AND r.position <= %(through)s"
            " ORDER BY p.id DESC LIMIT 1)"
        )

    def _positions(self, query: str) -> Iterator[list[int]]:
        for page in self._pages(f"{query} ORDER BY position"):
            yield [position for (position,) in page]

    def _pages(self, query: str) -> Iterator[list[Sequence[Any]]]:
        with TemporaryFile() as spool:
            with snapshot(), connection.chunked_cursor() as cursor:
                cursor.execute(f"WITH hands AS ({self._hands}) {query}", self.parameters)
                while rows := cursor.fetchmany(PAGE):
                    spool.write(to_json(rows) + b"\n")
            spool.seek(0)
            yield from map(json.loads, spool)


def _end(entry: str | None, protection_line: str | None) -> dict[str, object]:
    entries, balance = map(int, (entry or "0 0").split())
    protection = json.loads(protection_line or "{}")
    return {
        "balance": balance,
        "entries": entries,
        "limits": protection.get("limits", {"active": [], "pending": []}),
        "suspended": protection.get("suspended", False),
        "excluded_until": protection.get("excluded_until"),
    }


def lines(condition: str, parameters: Sequence[object]) -> bytes:
    """The stored lines that meet a condition, in order, each with its line feed. They are never decoded."""
    chosen = f"FROM {_JOURNAL} WHERE {condition}"
    if not sql.on_postgresql():
        rows = sql.query(f"SELECT CAST(line AS blob) {chosen} ORDER BY position", parameters)
        return b"".join(line + b"\n" for (line,) in rows)
    joined = f"SELECT convert_to(string_agg(line, chr(10) ORDER BY position) || chr(10), 'UTF8') {chosen}"
    connection.ensure_connection()
    # Django's cursor has no binary results, and as text the page would be sent in hex.
    with connection.wrap_database_errors, psycopg.Cursor(connection.connection) as cursor:
        ((text,),) = cursor.execute(joined, [json.dumps(value) for value in parameters], binary=True)
    return text or b""
