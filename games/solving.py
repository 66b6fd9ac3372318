"""Solving new rule sets in the background, in a process of low priority. The caller never loads numba."""

import json
import logging
import os
import subprocess
import sys
import time
from pathlib import Path

from django.core.cache import cache

from games import locks, rulesets
from games.analysis.figures import Solution
from games.engine import codec
from games.engine.rules import RuleSet

logger = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 30 * 60
_FIRST_RETRY_SECONDS = 60
_LONGEST_RETRY_SECONDS = 6 * 60 * 60


def solve_pending() -> int:
    """Returns how many it solved, when they are stored; or 0 at once, while another caller is at work."""
    rulesets.ask_for_costs_of_caps()
    if not _due():
        return 0
    # One solver for each database, so that solving never takes every worker.
    with locks.exclusively("solver", wait=False) as alone:
        return sum(_solve_and_save(rules) for rules in _due()) if alone else 0


def _due() -> list[RuleSet]:
    return [rules for rules in rulesets.unsolved() if _last_failure(rules)[0] <= time.time()]


def _last_failure(rules: RuleSet) -> tuple[float, float]:
    """Return when to try again, and how long that wait is. The cache shares it among a worker's processes."""
    return tuple(cache.get(f"solver-retry:{rulesets.digest_of(rules)}", (0, 0)))


def _solve_and_save(rules: RuleSet) -> bool:
    try:
        solution = _solve_apart(codec.to_json(rules))
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        wait = min(max(_FIRST_RETRY_SECONDS, 2 * _last_failure(rules)[1]), _LONGEST_RETRY_SECONDS)
        cache.set(
            f"solver-retry:{rulesets.digest_of(rules)}",
            (time.time() + wait, wait),
            2 * _LONGEST_RETRY_SECONDS,
        )
        output = (getattr(error, "stderr", None) or b"").decode(errors="replace")[-2000:]
        logger.error("Could not solve %s; the next try is in %d s. %s\n%s", rules.slug, wait, error, output)
        return False
    rulesets.save_figures(rules, solution["figures"], solution["openings"])
    return True


def _solve_apart(document: str) -> Solution:
    # The child must import this copy of the code, whatever the working directory holds.
    paths = [str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH")]
    finished = subprocess.run(
        [sys.executable, "-P", "-m", "games.analysis.background", str(os.getpid())],
        input=document.encode(),
        capture_output=True,
        check=True,
        timeout=_TIMEOUT_SECONDS,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, paths))},
    )
    solution: Solution = json.loads(finished.stdout)
    return solution
