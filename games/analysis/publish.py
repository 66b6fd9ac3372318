"""Solve the built-in rule sets and rewrite published.json: `python -m games.analysis.publish`."""

import json

from games.analysis.caps import PUBLISHED_GAMES
from games.analysis.figures import PUBLISHED_PATH
from games.analysis.solver import solve

if __name__ == "__main__":
    solutions = {name: solve(rules) for name, rules in PUBLISHED_GAMES.items()}
    PUBLISHED_PATH.write_text(json.dumps(solutions, indent=1) + "\n")
