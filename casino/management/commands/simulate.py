"""`casino simulate`: estimate a house edge from seeded hands, and compare it with the exact one."""

import json
import re
import secrets
from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from casino.management import odds
from casino.management.base import CasinoCommand, UsageError
from casino.management.odds import percent

MAX_HANDS = 10**12


class Command(CasinoCommand):
    help = "Play seeded hands on every core, and show their house edge beside the exact one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        odds.add_shared_arguments(parser)
        parser.add_argument("--hands", required=True, metavar="N", help="how many, such as 1000000 or 1e6")
        odds.add_strategy_argument(parser)
        parser.add_argument(
            "--seed", help="any text; the same seed deals the same hands (default: a new one)"
        )
        parser.add_argument(
            "--engine", action="store_true", help="deal and pay with the real shuffle and engine: far slower"
        )

    def handle(self, *args: Any, ruleset: str, strategy: str, engine: bool, **options: Any) -> None:
        rules, hands = odds.read_ruleset(ruleset), _read_count(str(options["hands"]))
        seed = secrets.token_hex(8) if options["seed"] is None else str(options["seed"])
        if not seed.isprintable():
            raise UsageError("--seed must be printable text.")
        with odds.progress_bar("Solving") as progress:
            from games.analysis.policy import Policy
            from games.analysis.simulation import simulate
            from games.analysis.strategies import find_strategy

            policy = Policy(rules, find_strategy(rules, strategy), progress)
        with odds.progress_bar("Playing") as progress:
            found = simulate(policy, hands, seed, engine=engine, progress=progress)
        if options["json"]:
            asked = {"ruleset": rules.slug, "strategy": strategy, "seed": seed, "engine": engine}
            self.stdout.write(json.dumps(asked | asdict(found)))
            return
        low, high = (percent(end, 3) for end in found.confidence_interval)
        rows = [
            ("House edge", percent(found.house_edge), f"{found.confidence:.0%} interval: {low} to {high}"),
            ("Exact house edge", percent(found.exact_house_edge), "of the Ante"),
            ("Standard error", percent(found.standard_error), ""),
            ("Average wager", f"{found.average_wager:.5f}", "Antes"),
            ("Fold rate", percent(found.fold_rate), "of hands"),
            ("Standard deviation", f"{found.standard_deviation:,.5f}", "Antes"),
        ]
        for bet in rules.bets:
            if side := found.side_bets.get(bet.name):
                low, high = (percent(end, 3) for end in side.confidence_interval)
                note = f"{found.confidence:.0%} interval: {low} to {high}; exact: {percent(side.exact_house_edge)}"
                rows.append((f"Edge on {bet.label}", percent(side.house_edge), note))
                if bet.on_fold == "lose":
                    rows.append(("  with folds", percent(side.house_edge_with_folds), "by this strategy"))
        self.stdout.write(
            f"{rules.name} ({rules.slug}), {strategy} play, {hands:,} hands from the seed {seed}"
        )
        self.stdout.write(odds.columns(rows))


def _read_count(text: str) -> int:
    count = 0.0
    if re.fullmatch(r"[0-9]+|[0-9]{1,3}([,_][0-9]{3})+|[0-9]+(\.[0-9]+)?[eE]\+?[0-9]+", text):
        count = float(text.replace(",", ""))
    if not 2 <= count <= MAX_HANDS or not count.is_integer():
        raise UsageError(f"--hands must be a whole number from 2 to {MAX_HANDS:,}, not {text[:20]!r}.")
    return int(count)
