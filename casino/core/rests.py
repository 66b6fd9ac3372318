"""Long periodic work takes rests, so that it does not take a whole processor from play."""

import time

WORK_SECONDS = 0.02
REST_SECONDS = 0.04


class Rests:
    """Call `take_if_due` between small steps of work, and never while holding a lock or a snapshot."""

    def __init__(self) -> None:
        self._rested_at = time.thread_time()

    def take_if_due(self) -> None:
        if time.thread_time() - self._rested_at >= WORK_SECONDS:
            time.sleep(REST_SECONDS)
            self._rested_at = time.thread_time()
