"""What the outside world tells the engine about a table."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from fairness.beacon import Chain
from games.engine.cards import Deck
from games.engine.rules import RuleSet


class Funds(Protocol):
    """What one player can afford."""

    @property
    def available(self) -> int:
        """Cents beyond what is held."""

    def allows(self, extra: int) -> bool:
        """Whether their balance, limits and blocks let them keep their holds and risk `extra` cents more."""


@dataclass(frozen=True)
class Facts:
    """`deck(client_seed, nonce)` shuffles with the table's active seed, whose next nonce is `nonce`.

    `beacon_chain(currency)` is the chain that a table may draw from, if any. `beacon_signature(chain, round)` is a
    round's checked signature, once it has arrived.
    """

    now: datetime
    new_hand_id: str
    server_seed_hash: str
    nonce: int
    deck: Callable[[str, int], Deck]
    rules: Callable[[str], RuleSet]
    funds: Callable[[str], Funds]
    beacon_chain: Callable[[str], Chain | None] = lambda currency: None
    beacon_signature: Callable[[str, int], str | None] = lambda chain, number: None
