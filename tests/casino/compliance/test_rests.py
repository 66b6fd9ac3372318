"""Long periodic work leaves the processor to play, but keeps no lock while it rests, and still catches up."""

from types import SimpleNamespace

import pytest
from django.db import connection

from casino.compliance.audit import recent
from casino.compliance.models import AuditProgress
from casino.core import rests
from casino.journal import sequencer
from casino.operations.alerts import watch_for_harm


@pytest.fixture
def thread(monkeypatch):
    """The thread's processor time, which moves only when a test says so, and the rests that it took."""
    thread = SimpleNamespace(worked=0, rests=[])

    def sleep(seconds):
        assert not connection.in_atomic_block
        thread.rests.append(seconds)

    monkeypatch.setattr(rests, "time", SimpleNamespace(thread_time=lambda: thread.worked, sleep=sleep))
    return thread


def test_a_rest_follows_each_stretch_of_work(thread):
    resting, taken = rests.Rests(), []
    for _ in range(5):
        thread.worked += 0.6 * rests.WORK_SECONDS
        resting.take_if_due()
        taken.append(len(thread.rests))
    assert taken == [0, 1, 1, 2, 2]


@pytest.mark.parametrize("job", [recent.audit_what_is_new, watch_for_harm])
def test_a_job_rests_outside_its_transactions(casino, thread, monkeypatch, caplog, job):
    player, drain = casino.player(), sequencer.drain
    player.play()

    def drain_while_play_goes_on():
        head = drain()
        player.play()
        return head

    # The audit reads that hand in a snapshot.
    monkeypatch.setattr(sequencer, "drain", drain_while_play_goes_on)
    monkeypatch.setattr(rests, "WORK_SECONDS", 0)
    job()
    assert thread.rests and not caplog.records


def test_an_audit_that_is_behind_takes_no_rest(casino, thread, monkeypatch):
    casino.player().play()
    monkeypatch.setattr(rests, "WORK_SECONDS", 0)
    monkeypatch.setattr(recent, "RECORDS_AT_ONCE", 3)
    monkeypatch.setattr(recent, "MAX_PASSES", 2)
    recent.audit_what_is_new()
    assert (AuditProgress.objects.get().position, thread.rests) == (6, [])
