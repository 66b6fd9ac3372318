"""What a newcomer needs beside a rule set: example hands, a hand played out, and the simple strategy."""

from dataclasses import dataclass

from games.engine.cards import Card, parse_cards, stacked_deck
from games.engine.forced import ForcedSeat, play_forced
from games.engine.hand_state import Hand
from games.engine.rules import RAISES, Action, RuleSet, StreetName
from games.engine.settlement import Bank
from games.engine.stakes import MAX_STAKE


def _cards(text: str) -> tuple[Card, ...]:
    return parse_cards(text.split())


# Best first.
RANKING_EXAMPLES = {
    "royal_flush": _cards("As Ks Qs Js Ts"),
    "straight_flush": _cards("9h 8h 7h 6h 5h"),
    "four_of_a_kind": _cards("Qc Qd Qh Qs 4d"),
    "full_house": _cards("8c 8d 8s Kh Kc"),
    "flush": _cards("Ad Jd 8d 5d 3d"),
    "straight": _cards("Tc 9d 8s 7h 6c"),
    "three_of_a_kind": _cards("7c 7d 7s Kh 2c"),
    "two_pair": _cards("Jh Js 4c 4d As"),
    "pair": _cards("Td Ts Ac 7h 3s"),
    "high_card": _cards("Ah Qc 9s 5d 2c"),
}

# Too weak to raise early, strong from the flop on, and against a dealer who qualifies.
_WORKED_DECK = stacked_deck(_cards("Kh 9c 4h 2h 7s"), _cards("Ks Qd"), {1: _cards("Th 9h")})
_WORKED_ANTE, _WORKED_SIDE_BET = 1000, 500


@dataclass(frozen=True)
class RuleOfThumb:
    """Take `action` with any of the hands in `when`, which gives each in English under a stable code."""

    street: StreetName
    action: Action
    otherwise: Action
    when: dict[str, str]


# The solver's `simple` strategy, in words.
SIMPLE_STRATEGY = (
    RuleOfThumb(
        "preflop",
        "bet_4x",
        "check",
        {
            "pair_of_threes": "A pair of 3s or higher",
            "any_ace": "Any Ace",
            "high_suited": "One suit: K2, Q6 or J8, or with a higher second card",
            "high_unsuited": "Two suits: K5, Q8 or J10, or with a higher second card",
        },
    ),
    RuleOfThumb(
        "flop",
        "bet_2x",
        "check",
        {
            "two_pair": "Two pair or better",
            "own_pair": "A pair that uses one of your cards, unless you hold two 2s",
            "flush_draw": "Four cards of one suit, with a 10 or higher of yours among them",
        },
    ),
    RuleOfThumb(
        "river",
        "bet_1x",
        "fold",
        {
            "beats_board": "A higher kind of hand than the board makes alone",
            "few_outs": "A hand that at most 20 of the 45 unseen cards beat, each taken alone with the board",
        },
    ),
)


def worked_hand(rules: RuleSet) -> Hand:
    """Play the example hand through the engine, with every side bet. Its player has the first spot."""

    def rounded_up(amount: int) -> int:
        return amount + -amount % rules.wager_unit

    side_bets = dict.fromkeys(rules.bet_names("side"), rounded_up(_WORKED_SIDE_BET))
    seat = ForcedSeat(1, {"ante": rounded_up(_WORKED_ANTE), **side_bets}, _worked_actions(rules))
    bank = Bank(2, "bank", rounded_up(MAX_STAKE // 2)) if rules.player_banked else None
    return play_forced(rules, _WORKED_DECK, [seat], bank=bank)


def _worked_actions(rules: RuleSet) -> list[Action]:
    """Stay in as cheaply as possible before the flop, and raise the most from then on."""
    actions: list[Action] = []
    placed: set[str] = set()
    for street in rules.streets:
        if street.bet not in placed:
            actions.append(street.actions[0] if street.name == "preflop" else RAISES[max(street.raises)])
            if actions[-1] != "check":
                placed.add(street.bet)
    return actions
