"""Whose play a report covers, and where."""

from dataclasses import dataclass

from casino.compliance.totals import brand_of
from games.engine.hand_state import Hand


@dataclass(frozen=True)
class Scope:
    """A player's id, a table's slug and a brand's slug. One that is None does not narrow the report."""

    player: str | None = None
    table: str | None = None
    brand: str | None = None

    def players_in(self, hand: Hand) -> set[str]:
        """Return the players of a hand whose part in it counts."""
        if self.table not in (None, hand.deal.table):
            return set()
        return {
            player
            for player in hand.players
            if self.player in (None, player) and (self.brand is None or brand_of(player) == self.brand)
        }
