"""The thread in each web process that records that players can reach the casino. games/uptime.py says why."""

import os
import threading
import time

from casino.core import logs
from games import uptime


def start() -> None:
    """Beat in this process, and in each that a server forks from it."""
    _start_thread()
    os.register_at_fork(after_in_child=_start_thread)


def _start_thread() -> None:
    threading.Thread(target=_beat_for_ever, name="heartbeat", daemon=True).start()


def _beat_for_ever() -> None:
    pulse = uptime.Pulse()
    while True:
        logs.attempt("The heartbeat", pulse.beat)
        time.sleep(uptime.BEAT_SECONDS)
