"""The thread in each web process that records that players can reach the casino. games/uptime.py says why."""

import os
import threading

from casino.core import logs
from casino.server.fitness import Fitness
from games import uptime

_stopped = threading.Event()


def start() -> None:
    """Beat in this process, and in each that a server forks from it."""
    _start_thread()
    os.register_at_fork(after_in_child=_start_thread)


def stop() -> None:
    """Call it once the process takes no more connections."""
    _stopped.set()


def _start_thread() -> None:
    threading.Thread(target=_beat_until_stopped, name="heartbeat", daemon=True).start()


def _beat_until_stopped() -> None:
    pulse, fitness = uptime.Pulse(), Fitness()

    def beat() -> None:
        # A process that refuses every request gives no player a chance to decide.
        fitness.require()
        pulse.beat()

    while not _stopped.is_set():
        logs.attempt("The heartbeat", beat)
        _stopped.wait(uptime.BEAT_SECONDS)
