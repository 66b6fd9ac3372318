"""A command's answer that is a hand. For a retry it is built again from the hand's events, and not stored.

Hands are nearly all the answers that are remembered, and a recipe takes a twentieth of the room.
"""

import json
import sys
from typing import Annotated

from pydantic_core import to_json

from casino.core.idempotency import Answer
from casino.serializers.hands import HandDetails, serialize_hand
from games import visibility
from games.visibility import SeenHand

# What a route returns to have its answer remembered in this way.
HandAnswer = Annotated[SeenHand, HandDetails]


def answer_with(seen: SeenHand) -> Answer:
    """Return the hand as JSON, with a recipe that holds what its events do not say."""
    # The balance shows only beside a raise that it does not cover.
    available = seen.unaffordable[0].available if seen.unaffordable else None
    recipe = [seen.hand.id, seen.last_event, available, seen.server_seed is not None]
    return Answer(to_json(serialize_hand(seen)), to_json(recipe).decode())


def from_recipe(recipe: str, player: str) -> bytes:
    """Return the hand as the player saw it then."""
    hand_id, last_event, available, revealed = json.loads(recipe)
    seen = visibility.see_again(
        hand_id,
        player,
        last_event=last_event,
        available=sys.maxsize if available is None else available,
        revealed=revealed,
    )
    return to_json(serialize_hand(seen))
