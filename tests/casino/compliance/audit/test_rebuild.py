import io

import pytest
from django.core.management import CommandError, call_command
from django.db.models import F

from casino.compliance import audit, daily
from casino.compliance.models import DailyReturn, DailyTotal
from casino.journal import sequencer
from games import rebuild
from games.models import Event, HandSummary, StreamHead
from tests.casino.compliance.audit.tampering import altered, deleted
from tests.support.rounds import finish_round
from tests.support.stored import everything_stored

DERIVED = (*rebuild.DERIVED, DailyTotal, DailyReturn)
# A rebuild is itself a staff action.
ITS_RECORD = ("compliance_staffaction", "compliance_queuedfact")


def run_rebuild(*options):
    call_command("rebuild", *options, stdout=(output := io.StringIO()))
    return output.getvalue()


def test_dropped_views_come_back_as_they_were_and_play_goes_on(journalled, clock, monkeypatch):
    monkeypatch.setattr(rebuild, "_ROWS_AT_ONCE", 2)
    before = everything_stored(leaving_out=ITS_RECORD)
    for model in DERIVED:
        model.objects.all().delete()
    run_rebuild()

    assert everything_stored(leaving_out=ITS_RECORD) == before
    assert journalled.solo.finish(journalled.open)["status"] == "settled"
    assert finish_round(clock, "card-room", [], journalled.guest)["status"] == "settled"
    assert audit.run() == []


def test_wrong_and_stray_rows_are_put_right(played):
    HandSummary.objects.update(returned=F("returned") + 1)
    StreamHead.objects.create(id="made-up", kind="solo", version=1, replay_from=1)
    assert audit.run() != []
    run_rebuild()
    assert audit.run() == []


def test_a_hand_that_still_waits_for_the_journal_is_counted_once(played, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sequencer, "drain", lambda: 0)
        run_rebuild()
    sequencer.drain()
    daily.update()
    assert sum(total.hands for total in DailyTotal.objects.all()) == 2
    assert audit.run() == []


def test_a_damaged_event_stops_it_by_name_and_nothing_changes(journalled):
    events = Event.objects.filter(hand=journalled.settled["id"])
    for damage, message in (
        (altered(events, data="{"), f"games_event {events.earliest('id').id} cannot be replayed"),
        (deleted(events.filter(number=2)), f"Event 2 of stream {journalled.settled['id']} is missing"),
    ):
        with damage:
            before = everything_stored()
            with pytest.raises(CommandError, match=message):
                run_rebuild()
            assert everything_stored() == before


@pytest.mark.parametrize("damaged", ["hand_settled", "checkpoint", "round_ended"])
def test_all_else_is_rebuilt_past_a_damaged_event(journalled, damaged):
    before = everything_stored(leaving_out=(*ITS_RECORD, "games_event"))
    with altered(Event.objects.filter(stream="table:card-room", type=damaged), data="{"):
        HandSummary.objects.filter(id=journalled.settled["id"]).update(returned=1)
        with pytest.raises(CommandError, match="--skip-damaged"):
            run_rebuild()
        said = run_rebuild("--skip-damaged")
    after = everything_stored(leaving_out=(*ITS_RECORD, "games_event"))

    is_lost = damaged == "hand_settled"
    assert "Stream table:card-room cannot" in said and (journalled.live["id"] in said) == is_lost
    assert all(after[model._meta.db_table] == before[model._meta.db_table] for model in rebuild.DERIVED)
    assert sum(total.hands for total in DailyTotal.objects.all()) == 2 - is_lost
