"""What goes wrong. Each function hurts processes that the run started, and returns once they are back.

One that takes the whole casino away returns the two times between which it surely was away.
"""

import time
from contextlib import suppress
from datetime import UTC, datetime

import psutil

from casino.core.db.timeouts import IDLE_SECONDS
from tests.support import later_release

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


def fail_over(stack):
    """The primary is lost for good, with its disk."""

    def take_over():
        stack.postgresql.promote()
        if stack.pooler:
            stack.pooler.point_at(stack.postgresql)
        stack.postgresql.renew_standby()

    return outage(lambda: kill_with_children(stack.postgresql.process), take_over)


def upgrade(stack):
    """Migrate to a later release while this one plays, and then replace the processes one at a time."""
    release = later_release.make(stack.folder / "later-release")
    for child in stack.children:
        child.environment["PYTHONPATH"] = str(release)
    for _ in range(5):
        # It gives up on a lock rather than hold up play.
        if "lock" not in (applied := stack.run("setup")).stderr:
            break
    assert applied.returncode == 0, applied.stderr
    for child in stack.children:
        assert child.stop() == 0, child.log[-2000:]
        child.start()


def of_stack(stack):
    """Name and action. A name may be listed more than once."""
    mishaps = [
        *(("kill web", lambda web=web: kill_and_restart(web)) for web in stack.webs),
        *(("kill worker", lambda worker=worker: kill_and_restart(worker)) for worker in stack.workers),
        ("kill beat", lambda: kill_and_restart(stack.beat)),
        ("kill PostgreSQL", lambda: kill_for_a_while(stack.postgresql)),
        ("freeze PostgreSQL", lambda: outage(stack.postgresql.freeze, stack.postgresql.thaw)),
        # Until PostgreSQL has ended the transactions that it was in the middle of.
        ("freeze web", lambda: freeze(stack.webs[0], IDLE_SECONDS + 1)),
        ("freeze worker", lambda: freeze(stack.worker, 2)),
        ("stop Redis", lambda: stop_for_a_while(stack.redis)),
        ("freeze Redis", lambda: freeze(stack.redis, 1.5)),
        ("flush Redis", stack.redis.flush),
        ("upgrade", lambda: upgrade(stack)),
    ]
    if stack.has_standby:
        mishaps.append(("kill primary and promote", lambda: fail_over(stack)))
    return mishaps


def of_server(server):
    return [
        ("kill serve", lambda: kill_for_a_while(server)),
        ("freeze serve", lambda: outage(server.freeze, server.thaw)),
    ]
