"""A game as data. The engine, the solver and the clients all read this one description."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Annotated, Literal, TypeVar

from pydantic import Field

from games.engine import ranking
from games.engine.cards import MAX_SEATS, RANKS
from games.engine.errors import Invalid
from games.engine.odds import parse_odds, read_odds
from games.engine.paytables import JUDGES, JudgeName

StreetName = Literal["preflop", "flop", "turn", "river"]
Action = Literal["check", "fold", "bet_1x", "bet_2x", "bet_3x", "bet_4x"]
OnFold = Literal["play", "lose"]

BOARD_SIZE: dict[StreetName, int] = {"preflop": 0, "flop": 3, "turn": 4, "river": 5}
RAISES: dict[int, Action] = {1: "bet_1x", 2: "bet_2x", 3: "bet_3x", 4: "bet_4x"}
MULTIPLE_OF = {action: multiple for multiple, action in RAISES.items()}
MAX_BETS = 16

T = TypeVar("T")


@dataclass(frozen=True)
class Street:
    """One decision: raise a multiple of the Ante on `bet`, or else check or fold.

    A player who has already placed `bet` has nothing to decide. That is how a game gets one raise a hand.
    """

    name: StreetName
    bet: str
    raises: tuple[int, ...]
    otherwise: Literal["check", "fold"]

    @property
    def actions(self) -> tuple[Action, ...]:
        raises = [RAISES[multiple] for multiple in self.raises]
        return ("check", *raises) if self.otherwise == "check" else (*raises, "fold")


@dataclass(frozen=True)
class Bet:
    """A place on the felt.

    `kind`: the `ante` is chosen by the player, a `matching` bet equals it, a `raise` is placed by a
    decision, and a `side` bet is optional and ignores the showdown.
    `judge` names the hand for this bet's paytable, if it has one.
    `pays` is the odds of a hand that has no line there; without them a main bet pushes and a side bet loses.
    `unqualified` is what a main bet does when the dealer does not qualify: `plays` as usual, `push` or `win`.
    `on_fold` is what a side bet does when the player folds. JSON leaves it out when it is `play`.
    """

    name: str
    label: str
    kind: Literal["ante", "matching", "raise", "side"]
    pays: str | None = None
    judge: JudgeName | None = None
    unqualified: Literal["plays", "push", "win"] = "plays"
    on_fold: Annotated[OnFold, Field(exclude_if=lambda on_fold: on_fold == "play")] = "play"


@dataclass(frozen=True)
class Qualifier:
    """The dealer's lowest qualifying hand: a category, and the rank that leads it."""

    category: str
    rank: str = "2"

    @property
    def score(self) -> int:
        return ranking.lowest_score(self.category, self.rank)


@dataclass(frozen=True)
class RuleSet:
    """An immutable game. `bets` are in the order in which a short bank settles them."""

    slug: str
    name: str
    streets: tuple[Street, ...]
    bets: tuple[Bet, ...]
    paytables: dict[str, dict[str, str]] = field(default_factory=dict)
    qualifier: Qualifier | None = None
    max_seats: int = MAX_SEATS
    may_show: bool = True
    player_banked: bool = False
    wager_unit: int = 1
    # The multiples of the Ante that an extra spot may put on the last street's bet; none forbids them.
    blind_spot_raises: tuple[int, ...] = ()
    based_on: str | None = None

    def __post_init__(self) -> None:
        _check_bets(self)
        _check_streets(self)
        _check_lines(self, self.paytables)
        for name, lines in self.paytables.items():
            for line, odds in lines.items():
                _read(parse_odds, odds, f"paytables.{name}.{line}")

    def bet_names(self, *kinds: str) -> list[str]:
        return [bet.name for bet in self.bets if bet.kind in kinds]

    def street(self, name: StreetName) -> Street:
        return self.streets[self._place_of(name)]

    def streets_after(self, name: StreetName) -> tuple[Street, ...]:
        return self.streets[self._place_of(name) + 1 :]

    def _place_of(self, name: StreetName) -> int:
        for place, street in enumerate(self.streets):
            if street.name == name:
                return place
        raise LookupError(f"{self.slug} has no {name} street")

    def lines(self, bet: Bet) -> dict[str, str]:
        """The bet's paytable, from its best line down."""
        paytable = self.paytables.get(bet.name, {})
        labels = JUDGES[bet.judge].labels if bet.judge else {}
        return {line: paytable[line] for line in labels if line in paytable}

    def price(self, bet: Bet, lines_made: Iterable[str]) -> tuple[str | None, str | None]:
        """The odds that the bet pays on a hand, and the paytable line that gives them, if there is one."""
        paytable = self.paytables.get(bet.name, {})
        for line in lines_made:
            if line in paytable:
                return paytable[line], line
        return bet.pays, None

    def with_paytables(
        self, slug: str, changes: Mapping[str, Mapping[str, str | None]], name: str | None = None
    ) -> "RuleSet":
        """A new rule set: lines that are left out are inherited, and None removes one."""
        _check_lines(self, changes)
        paytables = {}
        for bet in self.bets:
            if bet.judge:
                lines = {**self.paytables.get(bet.name, {}), **changes.get(bet.name, {})}
                paytables[bet.name] = {
                    line: _read(read_odds, odds, f"paytables.{bet.name}.{line}")
                    for line in JUDGES[bet.judge].labels
                    if (odds := lines.get(line)) is not None
                }
        return replace(self, slug=slug, name=name or self.name, paytables=paytables, based_on=self.slug)


def cheapest_showdown(streets: tuple[Street, ...], placed: Collection[str]) -> int:
    """The fewest Antes of raises that get a player through these streets without folding."""
    return _raises_to_showdown(streets, frozenset(placed), min)


def dearest_showdown(streets: tuple[Street, ...], placed: Collection[str]) -> int:
    return _raises_to_showdown(streets, frozenset(placed), max)


@lru_cache(maxsize=4096)
def _raises_to_showdown(
    streets: tuple[Street, ...], placed: frozenset[str], choose: Callable[[Iterable[int]], int]
) -> int:
    if not streets:
        return 0
    street, later = streets[0], streets[1:]
    if street.bet in placed:
        return _raises_to_showdown(later, placed, choose)
    costs = [choose(street.raises) + _raises_to_showdown(later, placed | {street.bet}, choose)]
    if street.otherwise == "check":
        costs.append(_raises_to_showdown(later, placed, choose))
    return choose(costs)


def _check_bets(rules: RuleSet) -> None:
    if len(rules.bets) > MAX_BETS:
        raise Invalid("bets", f"A game has at most {MAX_BETS} bets.")
    if rules.bet_names("ante") != ["ante"]:
        raise Invalid("bets", "A rule set has exactly one bet of the kind `ante`, named `ante`.")
    if len({bet.name for bet in rules.bets}) != len(rules.bets):
        raise Invalid("bets", "Two bets have the same name.")
    for bet in rules.bets:
        judges = {"side": tuple(JUDGES), "raise": (None,)}.get(bet.kind, (None, "best_hand"))
        if bet.judge not in judges:
            raise Invalid("bets", f"The {bet.kind} bet {bet.name!r} cannot be judged by {bet.judge!r}.")
        if bet.pays is not None:
            _read(parse_odds, bet.pays, f"bets.{bet.name}")
    qualifier = rules.qualifier
    if qualifier and (qualifier.category not in ranking.CATEGORIES or qualifier.rank not in tuple(RANKS)):
        raise Invalid("qualifier", "A qualifier is a category and a rank, such as `pair` and `4`.")
    if not 1 <= rules.max_seats <= MAX_SEATS or rules.wager_unit < 1:
        raise Invalid("max_seats", f"A game has 1 to {MAX_SEATS} seats, and a wager unit of a cent or more.")


def _check_streets(rules: RuleSet) -> None:
    sizes = [BOARD_SIZE[street.name] for street in rules.streets]
    if not sizes or sizes != sorted(set(sizes)):
        raise Invalid("streets", "A game has at least one street, each at most once and in order.")
    for street in rules.streets:
        if street.bet not in rules.bet_names("raise"):
            raise Invalid("streets", f"The {street.name} street names {street.bet!r}, which is not a raise.")
        if not street.raises or not _are_multiples(street.raises):
            raise Invalid("streets", f"Raises on the {street.name} street must be 1 to 4 times the Ante.")
    if not _are_multiples(rules.blind_spot_raises):
        raise Invalid("blind_spot_raises", "The raise of a spot played blind must be 1 to 4 times the Ante.")


def _are_multiples(raises: tuple[int, ...]) -> bool:
    return len(RAISES.keys() & raises) == len(raises)


def _check_lines(rules: RuleSet, paytables: Mapping[str, Collection[str]]) -> None:
    judges = {bet.name: JUDGES[bet.judge] for bet in rules.bets if bet.judge}
    for name, lines in paytables.items():
        if name not in judges:
            known = ", ".join(judges)
            raise Invalid(
                f"paytables.{name}", f"{name!r} is not a bet with a paytable. This game has: {known}."
            )
        for line in lines:
            if line not in judges[name].labels:
                known = ", ".join(judges[name].labels)
                raise Invalid(f"paytables.{name}.{line}", f"{line!r} is not a hand of {name}. Use: {known}.")


def _read(reader: Callable[[str], T], odds: str, where: str) -> T:
    try:
        return reader(odds)
    except ValueError as error:
        raise Invalid(where, f"{where}: {error}.") from None
