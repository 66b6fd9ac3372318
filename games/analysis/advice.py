"""The best move, from a player's own cards and the board alone. numba is loaded only when it is needed."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from games.analysis.figures import Openings, published_openings
from games.analysis.payoffs import NO_RAISES, Raises, after, best_action
from games.analysis.starts import start_of
from games.engine.builtin import BUILT_IN
from games.engine.cards import Card, check_distinct
from games.engine.errors import Invalid
from games.engine.rules import BOARD_SIZE, RAISES, Action, RuleSet, Street, StreetName


@dataclass(frozen=True)
class Advice:
    """`expected` has every legal action's net result in Antes, side bets aside, if play goes on perfectly.

    A fold's also counts what it gives up on side bets that are lost with it. Those that have already won are
    in `won_side_bets`, and with any of them `action` is never a fold.
    """

    street: StreetName
    action: Action
    expected: dict[Action, float]
    won_side_bets: tuple[str, ...] = ()


def advise(
    rules: RuleSet,
    hole: Sequence[Card],
    board: Sequence[Card],
    raises: Raises = NO_RAISES,
    *,
    affordable: Collection[Action] | None = None,
    openings: Openings | None = None,
    side_bets: Mapping[str, float] | None = None,
) -> Advice:
    """`side_bets` are the player's stakes, in Antes. With the solver's `openings`, pre-flop advice is a look-up."""
    if len(hole) != 2:
        raise Invalid("cards", f"A player has two hole cards, not {len(hole)}.")
    check_distinct([*hole, *board])
    street = street_of(rules, board)
    if street.bet in dict(raises):
        raise Invalid(
            "actions", f"There is nothing to decide on the {street.name}: the raise is already made."
        )
    if openings is None and rules == BUILT_IN.get(rules.slug):
        openings = published_openings(rules.slug)
    if openings and not board:
        expected = {action: openings[start_of(hole).name][action] for action in street.actions}
    else:
        from games.analysis.expectations import expectations

        expected = expectations(rules, street, hole, board, raises)
    won: tuple[str, ...] = ()
    if "fold" in expected:
        given_up, won = _cost_of_folding(rules, hole, board, side_bets or {})
        expected["fold"] -= given_up
    choices = {action: net for action, net in expected.items() if affordable is None or action in affordable}
    if won and len(choices) > 1:
        choices.pop("fold", None)
    return Advice(street.name, best_action(street, choices), expected, won)


def _cost_of_folding(
    rules: RuleSet, hole: Sequence[Card], board: Sequence[Card], side_bets: Mapping[str, float]
) -> tuple[float, tuple[str, ...]]:
    """The Antes that the side bets lost on a fold would return on average, and those that have already won."""
    at_risk = [bet for bet in rules.bets if bet.on_fold == "lose" and bet.name in side_bets]
    if not at_risk:
        return 0, ()
    from games.analysis.forfeits import prospects

    found = {bet.name: prospects(rules, bet, hole, board) for bet in at_risk}
    given_up = sum(side_bets[name] * float(returns) for name, (returns, _) in found.items())
    return given_up, tuple(name for name, (_, has_won) in found.items() if has_won)


def street_of(rules: RuleSet, board: Sequence[Card]) -> Street:
    for street in rules.streets:
        if BOARD_SIZE[street.name] == len(board):
            return street
    sizes = " or ".join(f"{BOARD_SIZE[street.name]} ({street.name})" for street in rules.streets)
    raise Invalid("board", f"{rules.slug} has a decision with {sizes} board cards, not with {len(board)}.")


def raises_among(rules: RuleSet, bets: Mapping[str, int]) -> Raises:
    return frozenset((name, bets[name] // bets["ante"]) for name in rules.bet_names("raise") if name in bets)


def side_bets_among(rules: RuleSet, bets: Mapping[str, int]) -> dict[str, float]:
    return {name: bets[name] / bets["ante"] for name in rules.bet_names("side") if name in bets}


def raises_before(rules: RuleSet, street: Street, actions: Sequence[str] | None) -> Raises:
    """What these earlier actions placed. With none given, the player came to this street the cheapest way."""
    raises, unplayed = NO_RAISES, list(actions or ())
    for earlier in rules.streets[: rules.streets.index(street)]:
        if earlier.bet in dict(raises):
            continue
        staying = [action for action in earlier.actions if action != "fold"]
        if actions is None:
            typed: str = "check" if "check" in staying else RAISES[min(earlier.raises)]
        else:
            typed = unplayed.pop(0) if unplayed else ""
        action = next((action for action in staying if action == typed), None)
        if action is None:
            given = f", not {typed[:20]!r}" if typed else ""
            raise Invalid(
                "actions", f"The {earlier.name} action must be one of: {', '.join(staying)}{given}."
            )
        raises = after(raises, earlier, action)
    if unplayed:
        raise Invalid("actions", f"{unplayed[0][:20]!r} is one action too many before the {street.name}.")
    return raises
