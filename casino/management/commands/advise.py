"""`casino advise`: the best move with given cards."""

import json
import re
from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from casino.management import odds
from casino.management.base import CasinoCommand, UsageError
from games.engine.cards import Card, parse_cards
from games.engine.rules import RuleSet

# Spaces, commas, or nothing between a suit and the next rank.
_BETWEEN_CARDS = re.compile(r"[\s,]+|(?<=[cdhs♣♦♥♠♧♢♡♤\ufe0e\ufe0f])(?=[1-9tjqka])", re.IGNORECASE)


class Command(CasinoCommand):
    help = "Show the best action, and the exact expectation of each, for your cards and the board."

    def add_arguments(self, parser: ArgumentParser) -> None:
        odds.add_shared_arguments(parser)
        parser.add_argument(
            "--cards",
            nargs="+",
            required=True,
            metavar="CARD",
            help="your two cards, such as As Kd or 10h 9h",
        )
        parser.add_argument(
            "--board", nargs="*", default=[], metavar="CARD", help="the cards that are face up"
        )
        parser.add_argument(
            "--actions",
            nargs="*",
            metavar="ACTION",
            help="what you did on earlier streets (default: the cheapest way to stay in)",
        )
        parser.add_argument(
            "--side-bets",
            nargs="*",
            metavar="BET=ANTES",
            help="your side bets that a fold would lose, such as aa=0.5 (default: all, at a stake of nothing)",
        )

    def handle(self, *args: Any, ruleset: str, cards: list[str], board: list[str], **options: Any) -> None:
        from games.analysis.advice import advise, raises_before, street_of

        rules = odds.read_ruleset(ruleset)
        hole, face_up = _read_cards(cards), _read_cards(board)
        raises = raises_before(rules, street_of(rules, face_up), options["actions"])
        side_bets = _read_side_bets(rules, options["side_bets"])
        with odds.progress_bar("Solving"):
            advice = advise(rules, hole, face_up, raises, side_bets=side_bets)
        if options["json"]:
            self.stdout.write(json.dumps({name: value for name, value in asdict(advice).items() if value}))
            return
        self.stdout.write(f"Best action with {' '.join(hole)} ({advice.street}): {advice.action}")
        ranked = sorted(advice.expected.items(), key=lambda item: -item[1])
        self.stdout.write(odds.columns((action, f"{net:+,.6f}", "Antes") for action, net in ranked))
        for bet in rules.bets:
            if bet.name in advice.won_side_bets:
                self.stdout.write(f"A bet on {bet.label} has already won, and a fold would lose it.")


def _read_cards(words: list[str]) -> tuple[Card, ...]:
    return parse_cards(filter(None, _BETWEEN_CARDS.split(" ".join(words))))


def _read_side_bets(rules: RuleSet, words: list[str] | None) -> dict[str, float]:
    names = rules.bet_names("side")
    if words is None:
        return dict.fromkeys(names, 0)
    stakes = {}
    for word in words:
        name, _, antes = word.partition("=")
        if name not in names or not re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", antes):
            has = ", ".join(names) or "none"
            raise UsageError(f"--side-bets takes BET=ANTES, not {word[:40]!r}. {rules.slug} has: {has}.")
        stakes[name] = float(antes)
    return {name: antes for name, antes in stakes.items() if antes}
