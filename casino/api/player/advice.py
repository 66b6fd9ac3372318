from collections.abc import Sequence
from typing import NotRequired

from typing_extensions import TypedDict

from casino.api.routes import Call, route
from casino.core.errors import Forbidden
from games import queries, rulesets, tables
from games.engine.errors import HandOpen, IllegalAction, NotSeated
from games.engine.hand import require_open
from games.engine.hand_state import Hand
from games.engine.rules import BOARD_SIZE, Action, StreetName
from games.visibility import see_stored


class Advice(TypedDict):
    """Advice on a decision. `action` is the best of `actions`, the ones that you can afford.

    `expected` is each legal action's exact net result for the whole hand, in Antes, side bets aside. A fold's
    also counts what it gives up on side bets that are lost with it. `won_side_bets` lists any of those that have
    already won, and then `action` is never a fold.
    """

    street: StreetName
    action: Action
    actions: Sequence[Action]
    expected: dict[Action, float]
    won_side_bets: NotRequired[Sequence[str]]


class ReviewedDecision(TypedDict):
    """`cost` is what `action` loses on average against `best`, in Antes. `expected` is as in advice."""

    street: StreetName
    action: Action
    best: Action
    cost: float
    expected: dict[Action, float]


class Review(TypedDict):
    decisions: list[ReviewedDecision]


@route("GET", "/hands/{hand_id}/advice", "player")
def get_advice(call: Call, hand_id: str) -> Advice:
    """The best move, from your own cards and the board alone. A table can turn this off."""
    # Imported here so that a process that is never asked for advice never loads numpy.
    from games.analysis.advice import advise, raises_among, side_bets_among

    hand = _hand_with_advice(call, hand_id)
    require_open(hand)
    if call.player not in hand.players:
        raise NotSeated("You were not dealt in to this hand.")
    (seen,), spot = see_stored([hand], call.player), hand.own_spot(call.player)
    if not (spot and seen.hole and seen.actions):
        raise IllegalAction(f"You have nothing to decide on the {hand.street} street.")
    rules = rulesets.get(hand.deal.ruleset)
    advice = advise(
        rules,
        seen.hole,
        hand.board,
        raises_among(rules, spot.bets),
        affordable=seen.actions,
        side_bets=side_bets_among(rules, spot.bets),
        openings=None if hand.board else rulesets.first_decisions(rules),
    )
    data = Advice(street=advice.street, action=advice.action, actions=seen.actions, expected=advice.expected)
    if advice.won_side_bets:
        data["won_side_bets"] = advice.won_side_bets
    return data


@route("GET", "/hands/{hand_id}/review", "player")
def get_review(call: Call, hand_id: str) -> Review:
    """What each of your decisions in a settled hand cost against the best one. A table can turn this off.

    Each is judged on the cards that you could see then, against every legal action, affordable or not.
    A void hand has none.
    """
    from games.analysis.advice import advise, raises_before, side_bets_among

    hand = _hand_with_advice(call, hand_id)
    if hand.status == "open":
        raise HandOpen("A hand can be reviewed once it is settled.")
    if (spot := hand.own_spot(call.player)) is None:
        raise NotSeated("You made no decisions in this hand.")
    rules, hole = rulesets.get(hand.deal.ruleset), [card for card in spot.cards if card]
    decisions = spot.decisions if hand.status == "settled" else ()
    reviewed = []
    for index, decision in enumerate(decisions):
        board = hand.board[: BOARD_SIZE[decision.street]]
        earlier = [made.action for made in decisions[:index]]
        raises = raises_before(rules, rules.street(decision.street), earlier)
        openings = None if board else rulesets.first_decisions(rules)
        advice = advise(
            rules, hole, board, raises, openings=openings, side_bets=side_bets_among(rules, spot.bets)
        )
        reviewed.append(
            ReviewedDecision(
                street=decision.street,
                action=decision.action,
                best=advice.action,
                cost=max(advice.expected[advice.action] - advice.expected[decision.action], 0.0),
                expected=advice.expected,
            )
        )
    return Review(decisions=reviewed)


def _hand_with_advice(call: Call, hand_id: str) -> Hand:
    hand = queries.hand_for(call.player, hand_id)
    table = tables.config_of(hand.deal.table)
    if table is None or not table.advice:
        raise Forbidden("This table gives no advice.")
    return hand
