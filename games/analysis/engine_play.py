"""Playing simulated hands through the real engine, and adding up results. Loads neither numba nor numpy."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from fractions import Fraction

from games.engine.cards import Deck
from games.engine.forced import ForcedSeat, play_forced
from games.engine.rules import Action, RuleSet

# So large that rounding to the cent cannot be seen.
_ANTE_CENTS = 10**10

Played = tuple[Deck, tuple[Action, ...]]
# Hands by side bet, its net result per unit staked if a fold does not end it, and whether the player folded.
SideResults = Counter[tuple[str, Fraction, bool]]


@dataclass(frozen=True)
class Tally:
    """Exact sums over hands, in Antes."""

    hands: int = 0
    net: Fraction = Fraction()
    square: Fraction = Fraction()
    wager: Fraction = Fraction()
    folds: int = 0
    side_bets: SideResults = field(default_factory=Counter)

    @classmethod
    def of(cls, hands: int, net: Fraction, wager: Fraction, folded: bool) -> "Tally":
        """So many hands with this one result."""
        return cls(hands, hands * net, hands * net * net, hands * wager, hands * folded)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.hands + other.hands,
            self.net + other.net,
            self.square + other.square,
            self.wager + other.wager,
            self.folds + other.folds,
            self.side_bets + other.side_bets,
        )


def play_all(rules: RuleSet, hands: Iterable[Played]) -> Tally:
    """Against a bank without limit or rake, as the exact figures assume."""
    playing_on = tuple(replace(bet, on_fold="play") for bet in rules.bets)
    rules = replace(rules, bets=playing_on, player_banked=False, wager_unit=1)
    stakes, side_bets = dict.fromkeys(rules.bet_names("ante", "side"), _ANTE_CENTS), rules.bet_names("side")
    results: Counter[tuple[int, int, bool]] = Counter()
    side_results: SideResults = Counter()
    for deck, actions in hands:
        (spot,) = play_forced(rules, deck, [ForcedSeat(1, stakes, actions)]).spots
        assert spot.result
        main = [bet for name, bet in spot.result.bets.items() if name not in side_bets]
        staked = sum(bet.stake for bet in main)
        results[sum(bet.returned for bet in main) - staked, staked, spot.folded] += 1
        for name in side_bets:
            side_results[name, Fraction(spot.result.bets[name].returned, _ANTE_CENTS) - 1, spot.folded] += 1
    tallies = (
        Tally.of(times, Fraction(net, _ANTE_CENTS), Fraction(staked, _ANTE_CENTS), folded)
        for (net, staked, folded), times in results.items()
    )
    return sum(tallies, Tally(side_bets=side_results))
