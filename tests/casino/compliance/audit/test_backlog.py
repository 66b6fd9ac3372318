import pytest
from django.db import connection

from casino.compliance import audit


def steps_of_an_audit():
    """In hundreds of SQLite's own instructions, which no other load on the machine changes."""
    steps = []
    connection.connection.set_progress_handler(lambda: steps.append(1), 100)
    try:
        assert audit.run() == []
    finally:
        connection.connection.set_progress_handler(None, 0)
    return len(steps)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="It counts the steps of SQLite.")
def test_the_audits_work_grows_no_faster_than_the_queue_of_the_journal(casino):
    player, steps = casino.player(), []
    for hands in (10, 30):
        for _ in range(hands):
            player.play()
        steps.append(steps_of_an_audit())
    assert steps[1] < 5 * steps[0]
