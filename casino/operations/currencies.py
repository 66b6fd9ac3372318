"""Adding currencies, each with its own copy of the default tables."""

import iso4217
from django.conf import settings
from django.db import IntegrityError, transaction

from casino.accounts.actors import CONSOLE, Actor
from casino.core.currencies import is_play_money
from casino.core.errors import Invalid, NotFound
from casino.core.models import Currency
from casino.core.money import USUAL_EXPONENT
from games import defaults, tables
from games.engine.stakes import MAX_STAKE
from games.models import LARGE_WIN
from games.transactions import run_command

# One transfer moves at most 10^12 minor units, which must be a whole unit or more.
MAX_EXPONENT = 12
# The card room's minimum bank is the largest amount of the default tables.
MAX_SCALE = MAX_STAKE // defaults.DEFAULT_MIN_BANK
MAX_LARGE_WIN = 10**15

_NAMED_BY_SETTING = "CASINO_CURRENCY names it."
_ISO_EXPONENTS: dict[str, int | None] = {each.code: each.exponent for each in iso4217.Currency}


def add(
    actor: Actor,
    *,
    code: str,
    exponent: int | None = None,
    scale: int = 1,
    large_win: int | None = None,
    reason: str = "",
) -> Currency:
    """Add a currency and its tables. `large_win` is by default the usual threshold times `scale`."""
    actor.require("manage")

    def work() -> Currency:
        currency = Currency(code=code, scale=scale, large_win=large_win or LARGE_WIN * scale)
        if Currency.objects.filter(code=code).exists():
            raise _taken(code)
        currency.exponent = _exponent_for(code, exponent)
        try:
            with transaction.atomic():
                currency.save(force_insert=True)
        except IntegrityError:
            raise _taken(code) from None
        _record_addition(actor, currency, reason)
        for config in defaults.copies_of_default_tables(code, scale):
            if tables.config_of(config.slug):
                raise Invalid("code", f"{code} needs the slug {config.slug}, which another table has.")
            tables.create(config)
        return currency

    return run_command(work)


@transaction.atomic
def set_large_win(actor: Actor, code: str, amount: int, *, reason: str = "") -> Currency:
    actor.require("manage")
    currency = Currency.objects.select_for_update().filter(code=code).first()
    if currency is None:
        raise NotFound("There is no such currency.")
    if currency.large_win != amount:
        before, after = {"large_win": currency.large_win}, {"large_win": amount}
        actor.record("currency_changed", f"currency:{code}", reason=reason, before=before, after=after)
        currency.large_win = amount
        currency.save(update_fields=["large_win"])
    return currency


def ensure_play_money() -> str:
    """Return the code of play money. A real-money casino gets it, with its tables, when it is first needed."""
    code: str = settings.CASINO_PLAY_CURRENCY
    if not Currency.objects.filter(code=code).exists():
        try:
            add(CONSOLE, code=code, reason="The first player with play money needs it.")
        except Invalid:
            # Another request may have added it meanwhile.
            if not Currency.objects.filter(code=code).exists():
                raise
    return code


def install_default() -> None:
    """Add CASINO_CURRENCY and the default tables, where they are missing."""
    code = settings.CASINO_CURRENCY
    exponent = _standard_exponent(code)
    if exponent is None:
        exponent = USUAL_EXPONENT
    if not Currency.objects.exists():
        with transaction.atomic():
            first = Currency.objects.create(code=code, exponent=exponent)
            # To a reader of the journal, a currency without such a record has two decimals, as in release 1.
            if exponent != USUAL_EXPONENT:
                _record_addition(CONSOLE, first, _NAMED_BY_SETTING)
    elif not Currency.objects.filter(code=code).exists():
        add(CONSOLE, code=code, exponent=exponent, reason=_NAMED_BY_SETTING)
    Currency.objects.filter(code=code, set_by_environment=False).update(set_by_environment=True)
    defaults.install_defaults(code)


def _record_addition(actor: Actor, currency: Currency, reason: str) -> None:
    after = {"exponent": currency.exponent, "scale": currency.scale, "large_win": currency.large_win}
    actor.record("currency_added", f"currency:{currency.code}", reason=reason, after=after)


def _standard_exponent(code: str) -> int | None:
    return USUAL_EXPONENT if is_play_money(code) else _ISO_EXPONENTS.get(code)


def _exponent_for(code: str, given: int | None) -> int:
    standard = _standard_exponent(code)
    if standard is None:
        if given is None:
            raise Invalid("exponent", f"ISO 4217 has no exponent for {code}. Give its number of decimals.")
        return given
    if given not in (None, standard):
        raise Invalid("exponent", f"{code} has {standard} decimals, not {given}. Leave the exponent out.")
    return standard


def _taken(code: str) -> Invalid:
    return Invalid("code", f"There is already a currency {code}, and its exponent never changes.")
