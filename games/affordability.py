"""Tells a player who cannot afford a bet or a bank what stands in the way, and what would fit."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from games import rulesets
from games.engine.errors import StakeOutOfRange
from games.engine.stakes import MAX_STAKE, Stake
from games.engine.table_config import TableConfig
from games.engine.table_state import Offer
from wallet.books import Books
from wallet.errors import InsufficientFunds, LimitReached, WalletRefusal
from wallet.purse import Purse


@dataclass(eq=False)
class BetPassesLimit(LimitReached):
    """`largest_ante` fits every limit and the balance, with the same side bets. None if no Ante does."""

    largest_ante: int | None


@dataclass(eq=False)
class BetUnaffordable(InsufficientFunds):
    """`largest_ante` is as in `BetPassesLimit`."""

    largest_ante: int | None


def without_holds(purse: Purse, purposes: Collection[str]) -> Purse:
    """Return a copy of the account as it would be if these holds were released."""
    return replace(purse, holds={name: hold for name, hold in purse.holds.items() if name not in purposes})


@contextmanager
def naming_largest_ante(
    books: Books, purpose: str, terms: TableConfig, stakes: Sequence[Stake]
) -> Iterator[None]:
    """Wrap the placing of one player's hold. A refusal then counts the whole bet, and names an Ante that fits."""
    try:
        yield
    except (LimitReached, InsufficientFunds):
        # The wallet counted only what this bet adds to the one that it replaces.
        _check_bet(without_holds(books.purse(stakes[0].player), [purpose]), terms, stakes)
        raise


def _check_bet(purse: Purse, terms: TableConfig, stakes: Sequence[Stake]) -> None:
    try:
        purse.check_risk(
            extra_held=sum(stake.held for stake in stakes),
            extra_exposure=sum(stake.exposure for stake in stakes),
        )
    except LimitReached as refusal:
        raise BetPassesLimit(**refusal.values, largest_ante=_largest_ante(purse, terms, stakes)) from None
    except InsufficientFunds as refusal:
        raise BetUnaffordable(**refusal.values, largest_ante=_largest_ante(purse, terms, stakes)) from None


def _largest_ante(purse: Purse, terms: TableConfig, stakes: Sequence[Stake]) -> int | None:
    """Every spot gets this Ante. All but the side bets grows in proportion to it."""
    rules, limit = rulesets.get(terms.ruleset), terms.limits["ante"]
    side_bets = antes_held = antes_at_risk = 0
    for stake in stakes:
        side = sum(stake.bets.get(name, 0) for name in rules.bet_names("side"))
        side_bets += side
        antes_held += (stake.held - side) // stake.bets["ante"]
        antes_at_risk += (stake.exposure - side) // stake.bets["ante"]
    limits_left = [left for (kind, _), left in purse.remaining().items() if kind != "deposit"]
    ante = min(
        limit.max,
        (purse.available - side_bets) // antes_held,
        *((left - side_bets) // antes_at_risk for left in limits_left),
    )
    ante -= ante % rules.wager_unit
    return ante if ante >= limit.min else None


def why_offer_is_skipped(purse: Purse, min_bank: int, offer: Offer) -> StakeOutOfRange | WalletRefusal | None:
    """Return the refusal that this offer would meet if it were made again, or None if it can take the button."""
    if offer.amount < min_bank:
        return StakeOutOfRange("amount", "The offer is below the table's smallest bank.", min_bank, MAX_STAKE)
    try:
        purse.check_risk(extra_held=offer.amount, extra_exposure=offer.amount)
    except WalletRefusal as refusal:
        return refusal
    return None
