"""Odds: the one form in which they are stored, `3:2`, and the many in which paytables print them."""

import re
from fractions import Fraction
from functools import lru_cache

MAX_ODDS = 1_000_000
_MAX_PRINTED_LENGTH = 40

_NUMBER = r"\d(?:[\d.,'’ ]*\d)?"
# `a` and `zu` are how the client prints `to` in Spanish and German.
_TO = r"[:：∶/\-‐‑–—−]|-to-|to|a|zu"
_PRINTED = re.compile(rf"(?:pays )?({_NUMBER}) ?({_TO}|for|-for-) ?({_NUMBER})")
_WHOLE = re.compile(r"\d+|(?!0)\d{1,3}([,'’ ]\d{3})+")
_DECIMAL = re.compile(r"\d+(\.\d{1,2}|,[1-9])")


@lru_cache(maxsize=1024)
def parse_odds(text: str) -> Fraction:
    """The winnings for each unit staked at odds in their stored form. Any other text raises ValueError."""
    match = re.fullmatch(r"([0-9]{1,7}):([0-9]{1,7})", text)
    if not match or not all(1 <= int(side) <= MAX_ODDS for side in match.groups()):
        raise ValueError(f"odds are two whole numbers from 1 to {MAX_ODDS:,}, such as 3:2, not {text[:20]!r}")
    return Fraction(int(match[1]), int(match[2]))


def winnings(stake: int, odds: str) -> int:
    ratio = parse_odds(odds)
    return stake * ratio.numerator // ratio.denominator


def odds_in_words(odds: str) -> str:
    return " to ".join(f"{int(side):,}" for side in odds.split(":"))


def read_odds(printed: str) -> str:
    """The stored form of odds such as `3 to 2`, `3-2` or `1,000/1`. Raises ValueError with the cause."""
    text, quoted = " ".join(printed.lower().split()).replace("½", ".5"), repr(printed[:20])
    if re.fullmatch("(pays )?(evens?|even money)", text):
        return "1:1"
    match = _PRINTED.fullmatch(text) if len(text) <= _MAX_PRINTED_LENGTH else None
    if not match:
        if re.fullmatch(r"[x×]? ?[\d.,]+ ?[x×]?", text):
            raise ValueError(
                f"{quoted} does not say whether it counts the stake. Write two numbers, as in 3 to 2"
            )
        raise ValueError(f"odds are two numbers, such as 3:2 or 3 to 2, not {quoted}")
    if "for" in match[2]:
        raise ValueError(f"{quoted} counts the stake, and odds here do not: write 8 for 1 as 7 to 1")
    won, staked = _read_number(match[1]), _read_number(match[3])
    if staked and (won.denominator > 1 or staked.denominator > 1):
        won, staked = map(Fraction, (won / staked).as_integer_ratio())
    if not (1 <= won <= MAX_ODDS and 1 <= staked <= MAX_ODDS):
        raise ValueError(f"odds come to two whole numbers from 1 to {MAX_ODDS:,}, and {quoted} does not")
    return f"{won}:{staked}"


def _read_number(text: str) -> Fraction:
    if _WHOLE.fullmatch(text):
        return Fraction(re.sub(r"\D", "", text))
    if _DECIMAL.fullmatch(text):
        return Fraction(text.replace(",", "."))
    raise ValueError(f"{text!r} could mean more than one number. Write thousands as 1,000 and halves as 1.5")
