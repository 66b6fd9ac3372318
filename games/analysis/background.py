"""The background solver's process: a rule set on standard input, its solution on standard output.

Its argument is the id of the process that started it.
"""

import json
import os
import sys
import threading
import time

from games.analysis.caps import read_game

_NICENESS = 10


def _exit_with(parent: int) -> None:
    """End this process once its parent has gone. A parent that is killed cannot do that itself."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


if __name__ == "__main__":
    # Before numba is loaded or any thread starts, since a thread keeps the priority that it starts with.
    os.nice(_NICENESS)
    threading.Thread(target=_exit_with, args=[int(sys.argv[1])], daemon=True).start()
    from games.analysis.solver import solve

    json.dump(solve(read_game(sys.stdin.buffer.read())), sys.stdout)
