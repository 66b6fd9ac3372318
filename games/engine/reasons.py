"""Why each bet of a finished hand returned what it did.

Nothing here is stored. A reason is worked out from the hand's events, which hold only public cards.
"""

from dataclasses import dataclass
from typing import Literal

from games.engine import ranking
from games.engine.hand_state import Hand, Spot
from games.engine.odds import odds_in_words
from games.engine.paytables import JUDGES
from games.engine.rules import Bet, RuleSet
from games.engine.settlement import BetResult, Cause, Position, Ruling, apply_cap, pay, rule_on

ReasonCode = Cause | Literal["void"]
CutCode = Literal["max_payout", "bank_short", "bank_empty"]

_CUT_TEXTS: dict[CutCode, str] = {
    "max_payout": "Cut by the Max Payout.",
    "bank_short": "The bank covered only part of it.",
    "bank_empty": "The bank had run out, so the stake was returned.",
}
_RANK_NAMES = {"T": "10", "J": "jack", "Q": "queen", "K": "king", "A": "ace"}


@dataclass(frozen=True)
class Decider:
    """What set two hands apart. Within one category, `rank` and `dealer_rank` are the first that differ."""

    by: Literal["category", "rank", "kicker"]
    rank: str | None = None
    dealer_rank: str | None = None


@dataclass(frozen=True)
class Cut:
    """A cap or bank of `limit` cents brought the bet's win or loss down from `before` cents to `after`."""

    code: CutCode
    limit: int
    before: int
    after: int


@dataclass(frozen=True)
class Reason:
    """Why a bet won, pushed or lost: a stable `code` with named values, and the same in English as `text`.

    `odds` and `line` are what a win was paid on. `lowest_line` is the last line of a paytable that the hand
    missed. `hand` and `dealer_hand` are categories, and `timed_out` marks a fold by the clock.
    """

    code: ReasonCode
    text: str
    odds: str | None = None
    line: str | None = None
    lowest_line: str | None = None
    hand: str | None = None
    dealer_hand: str | None = None
    decided_by: Decider | None = None
    timed_out: bool = False
    cuts: tuple[Cut, ...] = ()


def reasons_for(rules: RuleSet, hand: Hand) -> dict[int, dict[str, Reason]]:
    """Each seat's reasons, by bet. An open hand has none."""
    if hand.status == "void":
        void = Reason("void", "The hand was voided, so the stake was returned.")
        return {spot.seat: dict.fromkeys(spot.bets, void) for spot in hand.spots}
    return {spot.seat: _explain(rules, hand, spot, spot.result.bets) for spot in hand.spots if spot.result}


def _explain(rules: RuleSet, hand: Hand, spot: Spot, paid: dict[str, BetResult]) -> dict[str, Reason]:
    hole, dealer = [*filter(None, spot.cards)], [*filter(None, hand.dealer)]
    scores = ranking.score([*hole, *hand.board]), ranking.score([*dealer, *hand.board])
    categories = ranking.category(scores[0]), ranking.category(scores[1])
    rulings = rule_on(rules, Position(spot.bets, spot.folded), hole, hand.board, dealer)
    in_full = pay(spot.bets, rulings)
    capped = apply_cap(rules, in_full, hand.deal.max_payout, hand.deal.max_payout_covers)

    def explain(bet: Bet, ruling: Ruling) -> Reason:
        decider = _decider(*scores) if ruling.cause in ("higher_hand", "lower_hand") else None
        missed = ruling.cause in ("below_paytable", "not_on_paytable")
        lowest_line = next(reversed(rules.lines(bet)), None) if missed else None
        timed_out = ruling.cause == "folded" and spot.decisions[-1].timed_out
        cuts = _cuts(hand, in_full[bet.name], capped[bet.name], paid[bet.name])
        sentences = [
            _comparison(ruling, decider, *categories)
            if decider
            else _cause(bet, ruling, lowest_line, timed_out),
            _price(bet, ruling),
            *(_CUT_TEXTS[cut.code] for cut in cuts),
        ]
        return Reason(
            code=ruling.cause,
            text=" ".join(filter(None, sentences)),
            odds=ruling.odds,
            line=ruling.line,
            lowest_line=lowest_line,
            hand=categories[0],
            dealer_hand=categories[1],
            decided_by=decider,
            timed_out=timed_out,
            cuts=cuts,
        )

    return {bet.name: explain(bet, rulings[bet.name]) for bet in rules.bets if bet.name in rulings}


def _decider(score: int, dealer_score: int) -> Decider:
    if ranking.category(score) != ranking.category(dealer_score):
        return Decider("category")
    pairs = enumerate(zip(ranking.five_ranks(score), ranking.five_ranks(dealer_score), strict=True))
    place, (rank, dealer_rank) = next((place, pair) for place, pair in pairs if pair[0] != pair[1])
    return Decider("kicker" if place >= ranking.first_kicker(score) else "rank", rank, dealer_rank)


def _cuts(hand: Hand, in_full: BetResult, capped: BetResult, paid: BetResult) -> tuple[Cut, ...]:
    due, allowed, moved = (abs(bet.returned - bet.stake) for bet in (in_full, capped, paid))
    cuts = []
    if hand.deal.max_payout is not None and allowed < due:
        cuts.append(Cut("max_payout", hand.deal.max_payout, due, allowed))
    if hand.deal.bank and paid != capped:
        code: CutCode = "bank_empty" if paid.outcome == "no_action" else "bank_short"
        cuts.append(Cut(code, hand.deal.bank.amount, allowed, moved))
    return tuple(cuts)


def _comparison(ruling: Ruling, decider: Decider, category: str, dealer_category: str) -> str:
    verb = "beats" if ruling.cause == "higher_hand" else "loses to"
    sentence = f"{category.capitalize()} {verb} the dealer's {dealer_category}".replace("_", " ")
    if not (decider.rank and decider.dealer_rank):
        return f"{sentence}."
    own, dealers = (_RANK_NAMES.get(rank, rank) for rank in (decider.rank, decider.dealer_rank))
    return f"{sentence}{' on the kicker' if decider.by == 'kicker' else ''}: {own} against {dealers}."


def _cause(bet: Bet, ruling: Ruling, lowest_line: str | None, timed_out: bool) -> str:
    lowest = f" Its lowest line is: {_label(bet, lowest_line)}." if lowest_line else ""
    return {
        "folded": "Folded when the clock ran out." if timed_out else "Folded.",
        "tie": "A tie with the dealer.",
        "dealer_not_qualified": "The dealer did not qualify.",
        "below_paytable": f"The hand won, but is not on this bet's paytable.{lowest}",
        "not_on_paytable": f"Not on the paytable.{lowest}",
    }.get(ruling.cause, "")


def _price(bet: Bet, ruling: Ruling) -> str:
    if not ruling.odds:
        return ""
    odds = odds_in_words(ruling.odds)
    return f"{_label(bet, ruling.line)}, {odds}." if ruling.line else f"Pays {odds}."


def _label(bet: Bet, line: str) -> str:
    label = JUDGES[bet.judge].labels[line] if bet.judge else line
    return f"{label} beaten" if bet.judge == "bad_beat" else label
