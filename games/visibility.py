"""What one reader may see of a hand. Hidden cards leave the seed only here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from fairness import seeds
from fairness.errors import WrongKey
from games import damage, rulesets, store, timekeeping
from games.damage import UNREADABLE_SEED, OutOfOrder
from games.engine.cards import Card, Deck, seat_cards
from games.engine.hand import action_costs
from games.engine.hand_state import Hand
from games.engine.rules import Action
from games.projections import seed_owner, stream_of
from wallet.purse import read_purse


@dataclass(frozen=True)
class UnaffordableRaise:
    """A raise that is not on offer, because it needs more than the player has available."""

    action: Action
    needed: int
    available: int


@dataclass(frozen=True)
class SeenHand:
    """`hand` is public. `hole` and the raises are of the viewer's own spot; staff and spectators have none.

    After a command, `last_event` is the number that its stream had reached.
    """

    hand: Hand
    viewer: str | None
    server_seed: str | None
    hole: tuple[Card, Card] | None = None
    actions: Sequence[Action] = ()
    unaffordable: Sequence[UnaffordableRaise] = ()
    last_event: int | None = None


def see(
    hand: Hand,
    viewer: str | None,
    *,
    server_seed: str | None,
    deck: Callable[[], Deck],
    available: Callable[[str], int],
) -> SeenHand:
    spot = hand.own_spot(viewer)
    if spot is None or hand.status == "settled" or hand.dropped:
        return SeenHand(hand, viewer, server_seed)
    costs, funds = action_costs(rulesets.get(hand.deal.ruleset), hand, spot), available(spot.player)
    actions = [action for action, cost in costs.items() if cost <= funds]
    unaffordable = [UnaffordableRaise(action, cost, funds) for action, cost in costs.items() if cost > funds]
    try:
        hole = seat_cards(deck(), spot.seat)
    except (WrongKey, ValueError):
        # A wrong key is an error. One seed that is damaged or lost must not keep its hand from being listed.
        seeds.check_key()
        return SeenHand(hand, viewer, server_seed)
    return SeenHand(hand, viewer, server_seed, hole, actions, unaffordable)


def see_stored(hands: Sequence[Hand], viewer: str | None) -> list[SeenHand]:
    """Look at hands outside a command."""
    revealed = seeds.revealed(hand.deal.fairness.server_seed_hash for hand in hands if hand.status != "open")

    def look(hand: Hand) -> SeenHand:
        seen = see(
            hand,
            viewer,
            server_seed=None if hand.status == "open" else revealed.get(hand.deal.fairness.server_seed_hash),
            deck=lambda: _stored_deck(hand),
            available=lambda player: read_purse(player, timekeeping.roughly_now()).available,
        )
        if hand.status == "open" and hand.own_spot(viewer) and not (seen.hole or hand.dropped):
            damage.report(OutOfOrder(stream_of(hand) if hand.live else f"hand:{hand.id}", UNREADABLE_SEED))
        return seen

    return [look(hand) for hand in hands]


def see_again(hand_id: str, viewer: str, *, last_event: int, available: int, revealed: bool) -> SeenHand:
    """Look at a hand as it was after one of the viewer's commands, which may have `revealed` its seed."""
    hand = store.read_hand_as_of(hand_id, last_event)
    commitment = hand.deal.fairness.server_seed_hash
    return see(
        hand,
        viewer,
        server_seed=seeds.revealed([commitment]).get(commitment) if revealed else None,
        deck=lambda: _stored_deck(hand),
        available=lambda _: available,
    )


def _stored_deck(hand: Hand) -> Deck:
    source = hand.deal.fairness
    return seeds.deck_of(seed_owner(hand), source.server_seed_hash, source.client_seed, source.nonce)
