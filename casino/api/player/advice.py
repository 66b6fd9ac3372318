from collections.abc import Sequence

from typing_extensions import TypedDict

from casino.api.routes import Call, route
from casino.core.errors import Forbidden
from games import queries, rulesets, tables
from games.engine.errors import IllegalAction, NotSeated
from games.engine.hand import require_open
from games.engine.rules import Action, StreetName
from games.visibility import see_stored


class Advice(TypedDict):
    """`action` is the best of `actions`, the ones that you can afford.

    `expected` is each legal action's exact net result for the whole hand, in Antes, side bets aside.
    """

    street: StreetName
    action: Action
    actions: Sequence[Action]
    expected: dict[Action, float]


@route("GET", "/hands/{hand_id}/advice", "player")
def get_advice(call: Call, hand_id: str) -> Advice:
    """The best move, from your own cards and the board alone. A table can turn this off."""
    # Imported here so that a process that is never asked for advice never loads numpy.
    from games.analysis.advice import advise, raises_among

    hand = queries.hand_for(call.player, hand_id)
    table = tables.config_of(hand.deal.table)
    if table is None or not table.advice:
        raise Forbidden("This table gives no advice.")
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
        openings=None if hand.board else rulesets.first_decisions(rules),
    )
    return Advice(street=advice.street, action=advice.action, actions=seen.actions, expected=advice.expected)
