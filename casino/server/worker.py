"""Where a Celery worker runs its jobs: the slow ones in a child process, and the others on its own threads.

A slow job on a thread would keep taking the interpreter's lock from the clocks.
"""

import gc
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

from casino.monitoring import publisher
from casino.periodic import JOBS, Job
from casino.server.jobs import Runner, exit_now

_NICENESS = 5
_STOP_SECONDS = 5
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


class Lanes:
    def __init__(self) -> None:
        self._here = Runner((job for job in JOBS if job.lane != "slow"), self_timed=False)
        self._child: subprocess.Popen[bytes] | None = None
        # Tasks come from several threads under `--pool threads`.
        self._lock = threading.Lock()

    def start(self) -> None:
        """Run every job once, so that a rare one is not starved by restarts."""
        for job in JOBS:
            self.wake(job)

    def wake(self, job: Job) -> None:
        publisher.keep_publishing()
        with self._lock:
            if job.lane == "slow":
                self._wake_in_child(job)
            else:
                self._here.wake(job.name)

    def _wake_in_child(self, job: Job) -> None:
        if self._child is None or self._child.poll() is not None:
            self._child = subprocess.Popen([sys.executable, "-m", __name__], stdin=subprocess.PIPE, bufsize=0)
        assert self._child.stdin
        os.set_blocking(self._child.stdin.fileno(), False)
        with suppress(BrokenPipeError):
            self._child.stdin.write(f"{job.name}\n".encode())

    def stop(self) -> None:
        self._here.stop()
        if self._child:
            with suppress(subprocess.TimeoutExpired):
                self._child.communicate(timeout=_STOP_SECONDS)
            self._child.kill()


def _run_slow_jobs() -> None:
    """Wake each job that is named on standard input. That ends when the worker does, even if it is killed."""
    import django

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.nice(_NICENESS)
    django.setup()
    # The audit holds thousands of rows at once, and each collection would go through them in vain.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    publisher.keep_publishing()
    runner = Runner((job for job in JOBS if job.lane == "slow"), self_timed=False)
    for name in sys.stdin:
        runner.wake(name.strip())
    runner.stop()
    exit_now()


if __name__ == "__main__":
    _run_slow_jobs()
