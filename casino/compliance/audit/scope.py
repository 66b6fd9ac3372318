"""What a partial audit looks at: whatever a stretch of the journal touches."""

from dataclasses import dataclass, field

from casino.compliance.audit import rows
from casino.journal.facts import among
from wallet import sql


@dataclass
class Scope:
    """`tables` has the first and last new event number of each table's stream.

    Unless it is `current`, the journal goes on past `through`, and a later audit will reach the present.
    """

    after: int
    through: int
    current: bool
    solo_streams: set[str] = field(default_factory=set)
    tables: dict[str, tuple[int, int]] = field(default_factory=dict)
    transfers: set[str] = field(default_factory=set)
    players: set[str] = field(default_factory=set)
    hold_changes: list[int] = field(default_factory=list)
    commitments: set[str] = field(default_factory=set)


def between(after: int, through: int, *, current: bool) -> Scope:
    scope, events = Scope(after, through, current), []
    for kind, key, player in sql.query(
        "SELECT kind, key, player FROM compliance_journalrecord WHERE position > %s AND position <= %s",
        [after, through],
    ):
        number = int(key) if isinstance(key, str) and key.isdecimal() and len(key) < 19 else None
        if isinstance(player, str):
            scope.players.add(player)
        if kind == "event" and number:
            events.append(number)
        elif kind == "hold" and number:
            scope.hold_changes.append(number)
        elif kind == "transfer":
            scope.transfers.add(str(key))
        elif kind in ("commitment", "reveal"):
            scope.commitments.add(str(key))
    for some in rows.batches(events):
        condition, parameters = among("id", some, "bigint")
        for stream, number in sql.query(
            f"SELECT stream, number FROM games_event WHERE {condition}", parameters
        ):
            _add_event(scope, str(stream), number if isinstance(number, int) else 1)
    return scope


def _add_event(scope: Scope, stream: str, number: int) -> None:
    if stream.startswith("table:"):
        first, last = scope.tables.get(stream, (number, number))
        scope.tables[stream] = min(first, number), max(last, number)
    else:
        scope.solo_streams.add(stream)
