"""Which records an export holds. The answer depends only on its filters and its last position."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from tempfile import TemporaryFile
from typing import Any

from django.db.models import Exists, Max, OuterRef, Q, QuerySet, Subquery, TextField
from django.db.models.functions import Cast, JSONObject
from pydantic_core import to_json

from casino.accounts.brands import players_of
from casino.compliance.models import Export
from casino.core.db.snapshot import snapshot
from casino.journal.models import JournalRecord
from games.models import HandSummary, Participation
from wallet.models import Account, Entry, ProtectionChange

PAGE = 2000

_BEFORE_ANY_RECORD = datetime(1970, 1, 1, tzinfo=UTC)


class Selection:
    """The queries of a filtered export. Each method yields pages, and holds no transaction open between them."""

    def __init__(self, export: Export, through: int) -> None:
        self.export = export
        self.journal = JournalRecord.objects.filter(position__lte=through)
        self.in_period = _before(export.until) & (Q(at__gte=export.since) if export.since else Q())
        scope = {name: value for name in ("player", "table") if (value := getattr(export, name))}
        self.of_brand = Q(player__in=players_of(export.brand).values("id")) if export.brand else Q()
        # The records that belong to no hand are chosen by their own time, player and table.
        self.chosen_alone = self.in_period & Q(hand=None, **scope) & self.of_brand

    def records(self) -> Iterator[list[int]]:
        return _pages(self._records("position").order_by("position"))

    def context(self) -> Iterator[list[int]]:
        """Yield what the hands need, and the players' limits and blocks, unless they are among the records."""
        hands = self._hands()
        others = self.journal.exclude(self.chosen_alone).values_list("position", flat=True)
        needed = others.filter(kind="ruleset", key__in=hands.values("ruleset")).union(
            *_of_seeds(others, hands),
            others.filter(_before(self.export.until), kind="protection", player__in=self._accounts()),
        )
        return _pages(needed.order_by("position"))

    def balances(self) -> Iterator[list[bytes]]:
        """Yield a JSON line for each player, with their standing at both ends of the period."""
        opening = self._standing(self.export.since or _BEFORE_ANY_RECORD)
        rows = self._accounts().values_list("owner", "currency", *opening, *self._standing(self.export.until))
        for page in _pages(rows.order_by("owner")):
            lines = self.journal.filter(
                position__in={each for row in page for each in (row[3], row[5]) if each}
            ).lines()
            yield [
                to_json(
                    {
                        "player": owner,
                        "currency": unit,
                        "opening": _end(first_entry, lines.get(first_record)),
                        "closing": _end(last_entry, lines.get(last_record)),
                    }
                )
                for owner, unit, first_entry, first_record, last_entry, last_record in page
            ]

    def _hands(self) -> QuerySet[HandSummary]:
        """A settled hand counts from its payment, so that a period's hands and its balances always agree."""
        marks = Q(kind="transfer") | Q(kind="event", type="hand_voided")
        if not self.export.until:
            # A period with no end also takes the hands that were dealt in it and are still open.
            marks |= Q(type="hand_dealt")
        hands = HandSummary.objects.filter(id__in=self.journal.filter(self.in_period, marks).values("hand"))
        if self.export.player:
            hands = hands.filter(
                id__in=Participation.objects.filter(player=self.export.player).values("hand")
            )
        if self.export.brand:
            hands = hands.filter(id__in=Participation.objects.filter(self.of_brand).values("hand"))
        return hands.filter(table=self.export.table) if self.export.table else hands

    def _records(self, column: str) -> QuerySet[Any, Any]:
        values = self.journal.values_list(column, flat=True)
        return values.filter(hand__in=self._hands().values("id")).union(
            values.filter(self.chosen_alone), all=True
        )

    def _accounts(self) -> QuerySet[Account]:
        if self.export.player:
            return Account.objects.filter(owner=self.export.player)
        accounts = Account.objects.all()
        if self.export.brand:
            accounts = accounts.filter(owner__in=players_of(self.export.brand).values("id"))
        if self.export.table:
            return accounts.filter(owner__in=self._records("player"))
        known = self.journal.filter(_before(self.export.until), player=OuterRef("owner"))
        return accounts.filter(Exists(known))

    def _standing(self, end: datetime | None) -> tuple[Subquery, Subquery]:
        """Return two columns: the account's last entry before that end, and its last protection record's position."""
        own = _before(end) & Q(account=OuterRef("owner"))
        transfer = self.journal.filter(kind="transfer", key=OuterRef("transfer"))
        entries = Entry.objects.filter(own).alias(position=Subquery(transfer.values("position")[:1]))
        last_entry = entries.filter(position__isnull=False).order_by("-at", "-number")
        record = self.journal.filter(kind="protection", key=Cast(OuterRef("id"), TextField()))
        changes = ProtectionChange.objects.filter(own).annotate(
            position=Subquery(record.values("position")[:1])
        )
        return (
            Subquery(last_entry.values_list(JSONObject(balance="balance", entries="number"))[:1]),
            Subquery(changes.filter(position__isnull=False).order_by("-id").values("position")[:1]),
        )


def context_before(after: int, through: int) -> Iterator[list[int]]:
    """Yield the earlier records that those after one position, and through another, need to be checked.

    They are the start of each hand that was open at `after`, the hands' rule sets and seeds, and the players' blocks.
    """
    own = JournalRecord.objects.filter(position__range=(after + 1, through))
    earlier = JournalRecord.objects.filter(position__lte=after)
    of_play = Q(kind="event") | Q(kind="transfer", type="settlement")
    hands = HandSummary.objects.filter(id__in=own.filter(of_play).values("hand"))
    blocks = earlier.filter(kind="protection", player__in=own.values("player")).values("player")
    positions = earlier.values_list("position", flat=True)
    needed = positions.filter(of_play, hand__in=hands.values("id")).union(
        positions.filter(kind="ruleset", key__in=hands.values("ruleset")),
        *_of_seeds(positions, hands),
        positions.filter(position__in=blocks.annotate(last=Max("position")).values("last")),
    )
    return _pages(needed.order_by("position"))


def _of_seeds(records: QuerySet[Any, Any], hands: QuerySet[HandSummary]) -> list[QuerySet[Any, Any]]:
    """Return the hands' commitments and their reveals apart, since SQLite uses the index only for one kind."""
    seeds = hands.values("server_seed_hash")
    return [records.filter(kind=kind, key__in=seeds) for kind in ("commitment", "reveal")]


def _before(end: datetime | None) -> Q:
    return Q(at__lt=end) if end else Q()


def _pages(rows: QuerySet[Any, Any]) -> Iterator[list[Any]]:
    """Read the rows into a temporary file at once, so that a slow reader holds no snapshot open."""
    with TemporaryFile() as spool:
        with snapshot():
            remaining = rows.iterator(PAGE)
            while page := list(islice(remaining, PAGE)):
                spool.write(to_json(page) + b"\n")
        spool.seek(0)
        yield from map(json.loads, spool)


def _end(entry: dict[str, int] | None, protection_line: bytes | None) -> dict[str, object]:
    protection = json.loads(protection_line or "{}")
    return {
        "balance": entry["balance"] if entry else 0,
        "entries": entry["entries"] if entry else 0,
        "limits": protection.get("limits", {"active": [], "pending": []}),
        "suspended": protection.get("suspended", False),
        "excluded_until": protection.get("excluded_until"),
    }
