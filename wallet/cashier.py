"""Accounts, and money that moves outside a game."""

from datetime import datetime
from typing import Literal

from django.db import IntegrityError, transaction

from wallet.books import Books, Posting
from wallet.errors import AmountOutOfRange, BalanceTooHigh, ReferenceReused
from wallet.models import CASHIER, HOUSE, Account, Entry
from wallet.purse import Purse

MAX_TRANSFER = 10**12
# Far below the largest integer that JavaScript holds exactly, which leaves room for winnings.
MAX_BALANCE = 10**15

Kind = Literal["grant", "deposit", "withdrawal", "adjustment"]


def open_account(owner: str, currency: str, *, remote_wallet: str | None = None) -> None:
    Account.objects.create(owner=owner, currency=currency, remote_wallet=remote_wallet)


@transaction.atomic
def move(
    owner: str,
    kind: Kind,
    amount: int,
    *,
    now: datetime,
    reference: str | None = None,
    brand: str = "",
    reason: str = "",
    hand: str | None = None,
) -> tuple[Entry, bool]:
    """Add a signed amount to an account. Returns the player's entry, and whether it is new.

    A reference is good for one transfer of its brand for ever: given again, it returns that transfer's entry.
    """
    books = Books([owner], now)
    own_entries = Entry.objects.select_related("transfer").filter(account=owner)
    if reference is not None and (earlier := own_entries.filter(transfer__reference=reference).first()):
        if (earlier.kind, earlier.amount) != (kind, amount):
            raise ReferenceReused
        return earlier, False

    purse = books.purse(owner)
    _check(purse, kind, amount)
    other_side = CASHIER if kind in ("deposit", "withdrawal") else HOUSE
    postings = [Posting(owner, kind, amount), Posting(other_side, kind, -amount)]
    books.transfer(
        kind, postings, currency=purse.currency, hand=hand, reference=reference, brand=brand, reason=reason
    )
    try:
        books.save()
    except IntegrityError as error:
        if "reference" in str(error):
            raise ReferenceReused from error
        raise
    return own_entries.get(number=purse.entry_count), True


def _check(purse: Purse, kind: Kind, amount: int) -> None:
    purse.require_built_in("be paid or charged here")
    wrong_sign = amount > 0 if kind == "withdrawal" else amount < 0 and kind != "adjustment"
    if wrong_sign or not 0 < abs(amount) <= MAX_TRANSFER:
        raise AmountOutOfRange(MAX_TRANSFER)
    if kind == "deposit":
        purse.check_not_blocked()
        purse.check_limits(["deposit"], amount)
        purse.check_countable()
    if amount < 0:
        purse.check_available(-amount)
    elif purse.totals.balance + amount > MAX_BALANCE:
        raise BalanceTooHigh(MAX_BALANCE)
