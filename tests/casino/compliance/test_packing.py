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


def stored_line(position):
    with connection.cursor() as cursor:
        cursor.execute("SELECT line FROM compliance_journalrecord WHERE position = %s", [position])
        return cursor.fetchone()[0]


def test_what_was_packed_before_can_still_be_read():
    stored = base64.b64decode("eLtnCv+yQxY0JxThiHgxA9kDAFurE2I=")
    assert packing.unpack(stored) == b'{"position":7,"kind":"hold","type":"placed","exposure":6000}'


@pytest.mark.parametrize("plain", [b"", b"null", b'{"id":1}', b"x", '["é"]'.encode()])
def test_what_was_never_packed_is_read_as_it_is(plain):
    assert packing.unpack(plain) == plain == packing.unpack(packing.pack(plain))


def test_a_hand_takes_under_two_thirds_of_its_text(casino):
    player = casino.player()
    RememberedAnswer.objects.all().delete()
    dealt = player.send("POST", "/hands", {"table": "ultimate-solo", "bets": {"ante": 1000}}, key="deal")
    row = RememberedAnswer.objects.get()
    assert row.answer == dealt.content and len(row.sealed_answer) < len(dealt.content)
    player.finish(dealt.json())
    sequencer.drain()
    records = JournalRecord.objects.filter(hand=dealt.json()["id"])
    assert sum(len(stored_line(r.position)) for r in records) < sum(len(r.line) for r in records) * 2 / 3


@pytest.mark.parametrize(
    "damage", [lambda text: text[:-8], lambda text: text[:20] + text[:23:-1], lambda text: "é" + text]
)
def test_the_audit_names_a_damaged_line_and_the_journal_goes_on(casino, damage):
    player = casino.player()
    player.play()
    position = sequencer.drain() - 1
    damaged = damage(stored_line(position))
    with triggers_lifted(), connection.cursor() as cursor:
        cursor.execute(
            "UPDATE compliance_journalrecord SET line = %s WHERE position = %s", [damaged, position]
        )
    player.play()
    assert sequencer.drain() > position + 5
    assert any(f"journal record {position}" in str(finding) for finding in audit.run())
