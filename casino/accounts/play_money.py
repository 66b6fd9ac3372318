"""Free play money: the balance that a player starts with, and topping up to it again."""

from dataclasses import dataclass

from django.db import transaction

from casino.core.environment import PLAY_MONEY
from casino.core.errors import Forbidden, Refusal
from games import timekeeping
from wallet import cashier
from wallet.purse import Purse, lock_purses

STARTING_BALANCE = 2_500_000
TOP_UP_BELOW = 10_000


@dataclass(eq=False)
class NotOutOfMoney(Refusal):
    code = "not_out_of_money"

    balance: int
    top_up_below: int

    def __str__(self) -> str:
        return f"A top-up needs a balance below {self.top_up_below} minor units, and it is {self.balance}."


def grant_starting_balance(player: str) -> None:
    cashier.move(player, "grant", STARTING_BALANCE, now=timekeeping.now())


def top_up_on_offer(purse: Purse) -> int | None:
    """Return what `top_up` would add, or None if it would be refused."""
    may = purse.currency == PLAY_MONEY and not (purse.remote_wallet or purse.excluded or purse.suspended)
    return STARTING_BALANCE - purse.totals.balance if may and purse.totals.balance < TOP_UP_BELOW else None


@transaction.atomic
def top_up(player: str) -> None:
    """Bring a balance that has run out back to the starting one. Money that is held on a table still counts."""
    purse = lock_purses([player], timekeeping.now())[player]
    if purse.currency != PLAY_MONEY or purse.remote_wallet:
        raise Forbidden("Only play money in the casino's own wallet can be topped up.")
    purse.check_not_blocked()
    amount = top_up_on_offer(purse)
    if amount is None:
        raise NotOutOfMoney(purse.totals.balance, TOP_UP_BELOW)
    cashier.move(player, "grant", amount, now=timekeeping.now())
