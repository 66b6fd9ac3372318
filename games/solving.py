"""Solving new rule sets in the background, in a process of low priority. The caller never loads numba."""

import json
import logging
import os
import subprocess
import sys
import time
from pathlib import Path

from games import locks, rulesets
from games.analysis.figures import Solution
from games.engine import codec
from games.engine.rules import RuleSet

logger = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 30 * 60
_FIRST_RETRY_SECONDS = 60
_LONGEST_RETRY_SECONDS = 6 * 60 * 60

# By rule set that failed in this process: when to try again, and how long that wait is.
_retries: dict[str, tuple[float, float]] = {}


def solve_pending() -> int:
    """Returns how many it solved, when they are stored; or 0 at once, while another caller is at work."""
    if not _due():
        return 0
    # One solver for each database, so that solving never takes every worker.
    with locks.exclusively("solver", wait=False) as alone:
        return sum(_solve_and_save(rules) for rules in _due()) if alone else 0


def _due() -> list[RuleSet]:
    now = time.monotonic()
    return [rules for rules in rulesets.unsolved() if _retries.get(codec.to_json(rules), (now, 0))[0] <= now]


def _solve_and_save(rules: RuleSet) -> bool:
    document = codec.to_json(rules)
    try:
        solution = _solve_apart(document)
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        last_wait = _retries.get(document, (0, 0))[1]
        wait = min(max(_FIRST_RETRY_SECONDS, 2 * last_wait), _LONGEST_RETRY_SECONDS)
        _retries[document] = (time.monotonic() + wait, wait)
        output = (getattr(error, "stderr", None) or b"").decode(errors="replace")[-2000:]
        logger.error("Could not solve %s; the next try is in %d s. %s\n%s", rules.slug, wait, error, output)
        return False
    rulesets.save_figures(rules, solution["figures"], solution["openings"])
    _retries.pop(document, None)
    return True


def _solve_apart(document: str) -> Solution:
    # The child must import this copy of the code, whatever the working directory holds.
    paths = [str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH")]
    finished = subprocess.run(
        [sys.executable, "-P", "-m", "games.analysis.background"],
        input=document.encode(),
        capture_output=True,
        check=True,
        timeout=_TIMEOUT_SECONDS,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, paths))},
    )
    solution: Solution = json.loads(finished.stdout)
    return solution
