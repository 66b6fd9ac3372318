"""Feeds the checker from the database, and compares each journal record with the fact that it was written from."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from django.db.models import Max, Window
from pydantic_core import from_json

from casino.compliance.audit.findings import Findings, batches, name_of
from casino.compliance.checker import Checker, parse
from casino.compliance.checker.faults import Fault, differences
from casino.compliance.checker.state import State
from casino.core.db.damage import readable
from casino.core.db.triggers import JOURNALLED
from casino.journal import facts, sequencer
from casino.journal.facts import Fact
from casino.journal.models import JournalRecord, QueuedFact
from casino.journal.records import EventRecord, Record, TransferRecord
from fairness import draws, vault
from fairness.errors import WrongKey
from fairness.models import Commitment, Reveal, SeedPair
from fairness.shuffle import commitment
from wallet.models import Entry

_PAGE = 1000
_SEEDS_IN_MEMORY = 4096
_TABLES = {source.kind: source.table for source in JOURNALLED}


class Feed:
    """`after_each` is called with the length of each line, once that has been checked."""

    def __init__(self, state: State, findings: Findings, after_each: Callable[[int], object]) -> None:
        self.checker = Checker(state, lru_cache(_SEEDS_IN_MEMORY)(_find_seed), draws.chains_ever_used())
        self.findings = findings
        self.after_each = after_each

    def read_journal(self, through: int) -> None:
        """Check the records from the checker's position up to `through`."""
        journal = JournalRecord.objects.filter(position__lte=through).order_by("position")
        after = self.checker.position
        while positions := list(journal.filter(position__gt=after).values_list("pk", flat=True)[:_PAGE]):
            after = positions[-1]
            page = readable(lambda some: journal.filter(position__range=(some[0], some[-1])), positions)
            current = facts.read((stored.kind, stored.key) for stored in page)
            for stored in page:
                if (record := self._check(stored)) and record.kind != facts.LOST:
                    self._compare(record, stored, current.get((stored.kind, stored.key)))
        if self.checker.position < through:
            self.findings.add(f"journal record {self.checker.position + 1}", "is missing or unreadable")

    def read_queue(self) -> None:
        """Check the facts that wait for the journal, in the order that it will give them. Use it in a snapshot."""
        queue = QueuedFact.objects.order_by(Window(Max("id"), partition_by="transaction"), "id")
        for batch in batches(queue.iterator()):
            for unsaved in sequencer.records_for(batch, self.checker.position, self.checker.hash):
                self._check(unsaved, queued=True)

    def report_unmet(self, *, may_be_cut: bool) -> None:
        for unmet in self.checker.obligations.take_unmet(may_be_cut=may_be_cut):
            self.findings.add(f"{_TABLES[unmet.kind]} {unmet.id}", unmet.detail)

    def _check(self, stored: JournalRecord, *, queued: bool = False) -> Record | None:
        checker, line, record = self.checker, stored.line, None
        subject = f"journal record {checker.position + 1}"
        try:
            record = parse(line)
            checker.link(record)
        except Fault as fault:
            row = f"{_TABLES.get(stored.kind, stored.kind)} {stored.key}"
            self.findings.add(
                row if queued else subject, str(fault) if queued else f"{fault} It is of {row}."
            )
        checker.position, checker.hash = stored.position, stored.hash
        if record:
            for broken in checker.check(record):
                self.findings.add(_row_of(record, broken.entry), str(broken))
        self.after_each(len(line))
        return record

    def _compare(self, record: Record, stored: JournalRecord, fact: Fact | None) -> None:
        place = f"journal record {stored.position}"
        if fact is None:
            self.findings.add(_row_of(record), f"was deleted or cannot be read, and is named in {place}")
        elif not stored.line.startswith(b'{"position":%d,%b,"previous":' % (stored.position, fact.fields)):
            now, then = from_json(b"{%b}" % fact.fields), from_json(stored.line)
            found = list(differences(now, {name: then.get(name) for name in now}))[:4]
            in_entry = re.match(r"entries\.(\d+)", "".join(found))
            entry = int(in_entry[1]) if in_entry else None
            self.findings.add(_row_of(record, entry), "; ".join([f"differs from {place}", *found]))
        elif fact[:-1] != tuple(getattr(stored, name) for name in Fact._fields[:-1]):
            self.findings.add(place, f"has other filter columns than {_row_of(record)}")


def unsealed(sealed: object) -> str | None:
    with suppress(WrongKey, ValueError, TypeError):
        return vault.unseal(str(sealed)).decode()
    return None


def _find_seed(server_seed_hash: str) -> str | None:
    """Return a revealed or active seed. The pair is read first, so that a rotation in between hides nothing."""
    owner = Commitment.objects.filter(pk=server_seed_hash).values("owner")
    active = SeedPair.objects.filter(owner__in=owner, server_seed_hash=server_seed_hash)
    revealed = Reveal.objects.filter(pk=server_seed_hash).values_list("server_seed", flat=True)
    seed = next(map(unsealed, active.values_list("sealed_seed", flat=True)), None) or revealed.first()
    return seed if seed and commitment(seed) == server_seed_hash else None


def _row_of(record: Record, entry: int | None = None) -> str:
    """Name the row that a record was written from, or one entry of a transfer."""
    row = f"{_TABLES.get(record.type if record.kind == facts.LOST else record.kind)} {record.id}"
    if isinstance(record, EventRecord):
        hand = f", hand {record.hand}" if record.hand not in (None, record.stream) else ""
        return f"{row} ({record.type}, number {record.number} of {record.stream}{hand})"
    if isinstance(record, TransferRecord):
        about = (
            f"hand {record.hand}" if record.hand else " and ".join(each.account for each in record.entries)
        )
        if entry is not None:
            for key in (
                Entry.objects.filter(transfer=record.id).order_by("id").values_list("id", flat=True)[entry:]
            ):
                return f"{name_of(Entry, key)} (of {row}, {about})"
        return f"{row} ({record.type}, {about})"
    return row
