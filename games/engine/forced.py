"""Play a hand whose cards and decisions are already known, through the same engine as real play."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from games.engine import hand as hands
from games.engine.cards import Deck
from games.engine.errors import IllegalAction, Invalid
from games.engine.hand_state import DeckSource, Hand, evolve
from games.engine.rules import RuleSet
from games.engine.settlement import Bank, CapCover, RakeStep
from games.engine.stakes import MAX_STAKE, Limit, check_wager, open_stake
from games.engine.table_config import check_rake_chart

_ANY_TIME = datetime(2000, 1, 1, tzinfo=UTC)
_NO_SOURCE = DeckSource(scheme="forced", server_seed_hash="", client_seed="", nonce=0)
_ENDLESS_FUNDS = 100 * MAX_STAKE


@dataclass(frozen=True)
class ForcedSeat:
    """`bets` are those placed before the deal; a raise among them makes the spot a blind one."""

    seat: int
    bets: Mapping[str, int]
    actions: Sequence[str] = ()


def play_forced(
    rules: RuleSet,
    deck: Deck,
    seats: Sequence[ForcedSeat],
    *,
    max_payout: int | None = None,
    max_payout_covers: CapCover = "main",
    bank: Bank | None = None,
    rake: Sequence[RakeStep] = (),
    to_the_end: bool = True,
) -> Hand:
    """The settled hand. With `to_the_end` off, it stays open where the actions run out."""
    _check_seating(rules, seats, bank)
    _check_rake(rules, rake)
    dealing = hands.Dealing(rules, deck, _ANY_TIME)
    stakes = [
        open_stake(
            rules,
            seat=seat.seat,
            player=str(seat.seat),
            bets=seat.bets,
            blind=bool(rules.blind_spot_raises) and rules.streets[-1].bet in seat.bets,
        )
        for seat in seats
    ]
    dealt = hands.deal(
        dealing,
        hand_id="",
        table="",
        currency="",
        source=_NO_SOURCE,
        stakes=stakes,
        max_payout=max_payout,
        max_payout_covers=max_payout_covers,
        bank=bank,
        rake=tuple(rake),
    )
    hand = evolve(None, dealt, _ANY_TIME)
    unplayed = {seat.seat: list(seat.actions) for seat in seats}
    while hand.status == "open":
        waiting = hands.waiting_on(rules, hand)
        if spot := next((spot for spot in waiting if unplayed[spot.seat]), None):
            action = unplayed[spot.seat].pop(0)
            events = hands.act(
                dealing, hand, player=spot.player, street=hand.street, action=action, available=_ENDLESS_FUNDS
            )
        elif not waiting:
            events = hands.time_out(dealing, hand)
        elif to_the_end:
            raise IllegalAction(f"Seat {waiting[0].seat} has no action for the {hand.street} street.")
        else:
            break
        hand = hands.after(hand, events, _ANY_TIME)
    for seat, actions in unplayed.items():
        if actions:
            raise IllegalAction(f"Seat {seat} has an extra action: {actions[0][:20]!r}.")
    return hand


def _check_rake(rules: RuleSet, rake: Sequence[RakeStep]) -> None:
    if rake and not rules.player_banked:
        raise Invalid("rake", f"{rules.slug} takes no rake.")
    check_rake_chart(tuple(rake))


def _check_seating(rules: RuleSet, seats: Sequence[ForcedSeat], bank: Bank | None) -> None:
    if not seats:
        raise Invalid("seats", "A hand needs at least one seat.")
    if rules.player_banked != (bank is not None):
        raise Invalid("bank", f"{rules.slug} {'needs a' if rules.player_banked else 'takes no'} bank.")
    if bank:
        check_wager(rules, bank.amount, Limit(1, MAX_STAKE), "bank", "bank.amount")
    numbers = [seat.seat for seat in seats] + ([bank.seat] if bank else [])
    for number in numbers:
        if not 1 <= number <= rules.max_seats:
            raise Invalid(
                "seats", f"Seat {number} does not exist: {rules.slug} has seats 1 to {rules.max_seats}."
            )
        if numbers.count(number) > 1:
            raise Invalid("seats", f"Seat {number} is used twice.")
