"""Refusals in the words of the admin: amounts as money, and times in the local zone."""

from functools import partial

from casino.backoffice.display import local_time
from casino.core.money import format_money
from games.engine import errors as engine
from wallet import errors as wallet


def describe(refusal: engine.Refusal | wallet.WalletRefusal, currency: str) -> str:
    """A refusal that holds no amount, time or field name keeps its own words."""
    money = partial(format_money, currency=currency)
    match refusal:
        case wallet.InsufficientFunds():
            return f"This needs {money(refusal.needed)}, and {money(refusal.available)} are available."
        case wallet.LimitReached():
            limit = f"The {refusal.kind} limit of {money(refusal.limit)} a {refusal.period}"
            return f"{limit} has {money(refusal.available)} left, and this needs {money(refusal.needed)}."
        case wallet.Suspended():
            return "This player is suspended."
        case wallet.Excluded():
            return f"This player is excluded until {local_time(refusal.resets_at)}."
        case wallet.StillCoolingOff():
            return f"A looser limit can be confirmed from {local_time(refusal.resets_at)}."
        case wallet.ReferenceReused():
            return "This form has already made a different payment. Open it again from the player's page."
        case wallet.AmountOutOfRange():
            return f"The amount must be from {money(1)} to {money(refusal.maximum)}."
        case wallet.BalanceTooHigh():
            return f"A balance cannot be raised above {money(refusal.maximum)}."
        case engine.StakeOutOfRange():
            return f"The amount must be from {money(refusal.minimum)} to {money(refusal.maximum)}."
        case engine.StakeNotAMultiple():
            return f"The amount must be a multiple of {money(refusal.unit)}."
        case engine.BankBelowRake():
            return f"The minimum bank must be above the highest rake: at least {money(refusal.minimum)}."
        case engine.NumberOutOfRange():
            return f"This must be from {refusal.minimum:,} to {refusal.maximum:,} at such a table."
    return refusal.detail
