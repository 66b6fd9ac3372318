"""Beat's own cost, which every casino pays all day."""

import time

from celery import Celery

from casino.server.broker import Scheduler


def test_beat_sleeps_until_a_task_is_due():
    sent, passes = [], 0

    class Recording(Scheduler):
        def apply_entry(self, entry, producer=None):
            sent.append(entry.name)

    with Celery(broker="memory://", set_as_current=False) as app:
        app.conf.beat_schedule = {"tick": {"task": "tick", "schedule": 0.05}}
        scheduler = Recording(app)
        while len(sent) < 5:
            time.sleep(max(0, scheduler.tick()))
            passes += 1
    assert passes <= 4 * len(sent)
