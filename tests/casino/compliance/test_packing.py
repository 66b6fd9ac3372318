"""Journal lines and remembered answers are stored compressed, and read back byte for byte."""

import base64

import pytest
from django.db import connection

from casino.compliance import audit
from casino.core import packing
from casino.core.models import RememberedAnswer
from casino.journal import sequencer
from casino.journal.models import JournalRecord
from tests.support.database import triggers_lifted


def test_what_was_packed_before_can_still_be_read():
    stored = base64.b64decode("eLtnCv+yQxY0JxThiHgxA9kDAFurE2I=")
    assert packing.unpack(stored) == b'{"position":7,"kind":"hold","type":"placed","exposure":6000}'


@pytest.mark.parametrize("plain", [b"", b"null", b'{"id":1}', b"x", '["é"]'.encode()])
def test_what_was_never_packed_is_read_as_it_is(plain):
    assert packing.unpack(plain) == plain == packing.unpack(packing.pack(plain))


def test_an_answer_takes_less_room_than_its_text_even_when_sealed(casino):
    player = casino.player()
    RememberedAnswer.objects.all().delete()
    seated = player.send("POST", "/tables/main-floor/seat", key="sit")
    row = RememberedAnswer.objects.get()
    assert row.answer == seated.content and len(row.sealed_answer) < len(seated.content)


def test_a_hand_takes_under_two_fifths_of_its_lines(casino):
    hand = casino.player().play()
    sequencer.drain()
    records = JournalRecord.objects.filter(hand=hand["id"])
    assert (
        sum(len(r.plain_line) + len(r.packed_line) for r in records) < sum(len(r.line) for r in records) * 0.4
    )


DAMAGE = {
    "cut": lambda packed: {"packed_line": packed[:-8]},
    "scrambled": lambda packed: {"packed_line": packed[:20] + packed[:23:-1]},
    "not packed": lambda packed: {"packed_line": b"\xff\n" + packed},
    "removed": lambda packed: {"packed_line": None},
    "written over": lambda packed: {"plain_line": "{}"},
    "packed anew": lambda packed: {
        "packed_line": packing.pack(packing.unpack(packed).replace(b'"at":"2', b'"at":"3'))
    },
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_the_audit_names_a_damaged_line_and_the_journal_goes_on(casino, damage):
    player = casino.player()
    player.play()
    position = sequencer.drain() - 1
    record = JournalRecord.objects.filter(position=position)
    with triggers_lifted():
        record.update(**DAMAGE[damage](record.get().packed_line))
    player.play()
    assert sequencer.drain() > position + 5
    assert any(f"journal record {position}" in str(finding) for finding in audit.run())
    assert "\n" not in record.get().line.decode()


@pytest.mark.parametrize("value", ["oops", 7])
def test_a_last_line_of_another_type_does_not_stop_the_journal(casino, value):
    if connection.vendor != "sqlite":
        pytest.skip("Only SQLite lets a column hold any type.")
    player = casino.player()
    position = sequencer.drain()
    with triggers_lifted(), connection.cursor() as cursor:
        cursor.execute(
            "UPDATE compliance_journalrecord SET packed_line = %s WHERE position = %s", [value, position]
        )
    player.play()
    assert sequencer.drain() > position + 5
    assert any(f"journal record {position}" in str(finding) for finding in audit.run())
