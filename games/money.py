"""What each event means for the wallet."""

from games.affordability import naming_largest_ante
from games.engine.hand_state import DecisionMade, Hand, HandDealt, HandSettled, HandVoided
from games.engine.stakes import Stake
from games.engine.table_state import (
    BankPosted,
    BankReleased,
    BetPlaced,
    BetWithdrawn,
    Event,
    OfferChanged,
    PlayerSat,
)
from games.projections import bank_purpose, stream_of
from games.store import Stream
from wallet.books import Books, SettledBet


def settled_bets(hand: Hand) -> list[SettledBet]:
    """What the ledger must show for a settled hand. The bank counts as one bet, of its whole amount."""
    stream_id = stream_of(hand)
    bets = [
        SettledBet(spot.player, stream_id, spot.seat, name, bet.stake, bet.returned)
        for spot in hand.spots
        if spot.result
        for name, bet in spot.result.bets.items()
    ]
    if (bank := hand.deal.bank) and hand.bank_result:
        returned = bank.amount + hand.bank_result.net
        bets.append(
            SettledBet(bank.player, bank_purpose(stream_id), bank.seat, "bank", bank.amount, returned)
        )
    return bets


def follow(books: Books, stream: Stream, event: Event) -> None:
    """Move the money for an event that was just added to the stream."""
    bank = bank_purpose(stream.id)
    if isinstance(event, PlayerSat | BetPlaced | OfferChanged) and stream.table.terms.min_bank is not None:
        books.purse(event.player).require_built_in("play in the card room")
    match event:
        case HandDealt() if not stream.hand.live:
            (stake,) = event.stakes
            books.hold(
                stake.player,
                stream.id,
                currency=event.currency,
                amount=stake.held,
                exposure=stake.exposure,
                hand=event.hand,
                table=event.table,
                reserve=_reserve(stake),
            )
        case BetPlaced():
            with naming_largest_ante(books, stream.id, stream.table.terms, event.stakes):
                books.hold(
                    event.player,
                    stream.id,
                    currency=stream.table.config.currency,
                    amount=sum(stake.held for stake in event.stakes),
                    exposure=sum(stake.exposure for stake in event.stakes),
                    table=stream.table.config.slug,
                    reserve=sum(map(_reserve, event.stakes)),
                )
        case BetWithdrawn():
            books.release(event.player, stream.id)
        case OfferChanged() if event.offer:
            amount, currency = event.offer.amount, stream.table.config.currency
            books.check_hold(
                event.player, currency=currency, amount=amount, exposure=amount, instead_of=[stream.id, bank]
            )
        case BankPosted():
            amount, currency = event.bank.amount, stream.table.config.currency
            books.hold(event.bank.player, bank, currency=currency, amount=amount, exposure=amount)
        case BankReleased():
            books.release(event.player, bank)
        case DecisionMade() if event.amount:
            spots = stream.hand.spots
            player = next(spot.player for spot in spots if spot.seat == event.seat)
            held = sum(spot.held for spot in spots if spot.player == player)
            books.raise_hold(player, stream.id, amount=held, hand=stream.hand.id)
        case HandSettled():
            hand = stream.hand
            books.settle(
                hand.id, settled_bets(hand), currency=hand.deal.currency, raked=event.bank is not None
            )
        case HandVoided():
            hand = stream.hand
            for player in sorted(hand.players):
                is_bank = hand.deal.bank is not None and hand.deal.bank.player == player
                books.release(player, bank if is_bank else stream.id, hand=hand.id)


def _reserve(stake: Stake) -> int:
    """The part of a hold that is kept for the cheapest raise."""
    return stake.held - sum(stake.bets.values())
