"""Which paytable lines a hand makes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from games.engine import ranking
from games.engine.cards import Card

JudgeName = Literal["best_hand", "flop_hand", "hole_bonus", "hole_pocket", "bad_beat"]
Cards = Sequence[Card]


@dataclass(frozen=True)
class Judge:
    """Names a player's hand for a paytable.

    `lines_made(hole, board, dealer)` lists the lines that describe the hand, the most specific first, and
    the first of them that a paytable has is paid. So without a `royal_flush` line, a royal flush is paid
    as the straight flush that it also is.
    """

    labels: dict[str, str]
    lines_made: Callable[[Cards, Cards, Cards], list[str]]


def category_lines(category: str) -> list[str]:
    return [category, "straight_flush"] if category == "royal_flush" else [category]


def _best_hand(hole: Cards, board: Cards, dealer: Cards) -> list[str]:
    return category_lines(ranking.category(ranking.score([*hole, *board])))


def _flop_hand(hole: Cards, board: Cards, dealer: Cards) -> list[str]:
    score = ranking.score([*hole, *board[:3]])
    lines = category_lines(ranking.category(score))
    if lines == ["pair"] and score >= ranking.lowest_score("pair", "A"):
        return ["pair_of_aces", *lines]
    return lines


def _bad_beat(hole: Cards, board: Cards, dealer: Cards) -> list[str]:
    lower, higher = sorted(ranking.score([*cards, *board]) for cards in (hole, dealer))
    return [ranking.category(lower)] if lower < higher else []


def _ranks(cards: Cards) -> set[str]:
    return {card[0] for card in cards}


def _with_suited(line: str, hole: Cards) -> list[str]:
    return [f"{line}_suited", line] if hole[0][1] == hole[1][1] else [line]


def _hole_bonus(hole: Cards, board: Cards, dealer: Cards) -> list[str]:
    ranks = _ranks(hole)
    if ranks == {"A"}:
        return ["aa_vs_aa", "aa"] if _ranks(dealer) == {"A"} else ["aa"]
    if len(ranks) == 1:
        return ["kk_qq_jj"] if ranks <= set("KQJ") else ["low_pair"]
    if ranks == set("AK"):
        return _with_suited("ak", hole)
    return _with_suited("aq_aj", hole) if ranks in (set("AQ"), set("AJ")) else []


def _hole_pocket(hole: Cards, board: Cards, dealer: Cards) -> list[str]:
    ranks = _ranks(hole)
    if ranks == {"A"}:
        return ["red_aces", "aa", "pair"] if set(hole) == {"Ah", "Ad"} else ["aa", "pair"]
    if len(ranks) == 1:
        return ["pair"]
    return _with_suited("ace_face", hole) if "A" in ranks and ranks <= set("AKQJ") else []


def _labels(lines: Sequence[str]) -> dict[str, str]:
    return {line: line.replace("_", " ").capitalize() for line in lines}


_BEST_FIRST = ranking.CATEGORIES[::-1]

JUDGES: dict[JudgeName, Judge] = {
    "best_hand": Judge(_labels(_BEST_FIRST), _best_hand),
    "flop_hand": Judge(_labels([*_BEST_FIRST[:-2], "pair_of_aces", *_BEST_FIRST[-2:]]), _flop_hand),
    "hole_bonus": Judge(
        {
            "aa_vs_aa": "AA against the dealer's AA",
            "aa": "AA",
            "ak_suited": "AK suited",
            "aq_aj_suited": "AQ or AJ suited",
            "ak": "AK",
            "kk_qq_jj": "KK, QQ or JJ",
            "aq_aj": "AQ or AJ",
            "low_pair": "22 to TT",
        },
        _hole_bonus,
    ),
    "hole_pocket": Judge(
        {
            "red_aces": "A♥ A♦",
            "aa": "AA",
            "ace_face_suited": "AK, AQ or AJ suited",
            "ace_face": "AK, AQ or AJ",
            "pair": "Any other pair",
        },
        _hole_pocket,
    ),
    # Nothing beats a royal flush, so it has no line.
    "bad_beat": Judge(_labels(_BEST_FIRST[1:]), _bad_beat),
}
