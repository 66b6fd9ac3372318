"""What goes wrong. Each function hurts processes that the run started, and returns once they are back.

One that takes the whole casino away returns the two times between which it surely was away.
"""

import time
from contextlib import suppress
from datetime import UTC, datetime

import psutil

from casino.core.db.timeouts import IDLE_SECONDS

# Longer than a decision, and than the gap in the heartbeat that counts as an outage.
OUTAGE_SECONDS = 2.5


def kill_with_children(process):
    parent = psutil.Process(process.pid)
    for victim in (parent, *parent.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            victim.kill()
    process.wait()


def kill_and_restart(part):
    kill_with_children(part.process)
    part.start()


def freeze(part, seconds):
    part.freeze()
    time.sleep(seconds)
    part.thaw()


def outage(begin, end):
    begin()
    began = datetime.now(UTC)
    time.sleep(OUTAGE_SECONDS)
    ended = datetime.now(UTC)
    end()
    return began, ended


def kill_for_a_while(part):
    return outage(lambda: kill_with_children(part.process), part.start)


def stop_for_a_while(part):
    part.stop()
    time.sleep(1)
    part.start()


def of_stack(stack):
    """Name and action. A name that is listed twice comes twice as often."""
    return [
        *(("kill web", lambda web=web: kill_and_restart(web)) for web in stack.webs * 2),
        ("kill worker", lambda: kill_and_restart(stack.worker)),
        ("kill beat", lambda: kill_and_restart(stack.beat)),
        *[("kill PostgreSQL", lambda: kill_for_a_while(stack.postgresql))] * 2,
        ("freeze PostgreSQL", lambda: outage(stack.postgresql.freeze, stack.postgresql.thaw)),
        # Until PostgreSQL has ended the transactions that it was in the middle of.
        ("freeze web", lambda: freeze(stack.webs[0], IDLE_SECONDS + 1)),
        ("freeze worker", lambda: freeze(stack.worker, 2)),
        ("stop Redis", lambda: stop_for_a_while(stack.redis)),
        ("freeze Redis", lambda: freeze(stack.redis, 1.5)),
        ("flush Redis", stack.redis.flush),
    ]


def of_server(server):
    return [
        ("kill serve", lambda: kill_for_a_while(server)),
        ("freeze serve", lambda: outage(server.freeze, server.thaw)),
    ]
