"""Launching: an operator vouches for a player, and gets a link that opens the games for them."""

import re
import secrets
import unicodedata
import uuid
from dataclasses import dataclass
from datetime import date

from django.db import transaction

from casino.accounts import brand_fields, brands, guests, names, tokens, users
from casino.accounts.actors import Actor
from casino.accounts.models import Brand, LaunchDetails, User, name_key
from casino.core.currencies import known_or_default
from casino.core.errors import Invalid
from casino.operations import currencies
from games import defaults, tables
from wallet.errors import CurrencyMismatch
from wallet.models import Account

MAX_DISPLAY_NAME_LENGTH = 64

# Controls, line breaks, and the marks that turn the text round a name backwards.
_NOT_IN_A_NAME = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_LOCALE = re.compile(r"[A-Za-z]{2,3}([_-][A-Za-z0-9]{2,8}){0,3}")


@dataclass(frozen=True)
class Launched:
    """`path` is the web client's, with the code in its fragment."""

    player: User
    path: str
    session_id: str


class LaunchCurrencyMismatch(CurrencyMismatch):
    def __str__(self) -> str:
        return f"The player's account is in {self.account_currency} for good, and the launch is in {self.currency}."


@transaction.atomic
def launch(
    actor: Actor,
    *,
    brand: str,
    external_id: str | None = None,
    currency: str | None = None,
    demo: bool = False,
    table: str | None = None,
    locale: str | None = None,
    display_name: str | None = None,
    date_of_birth: date | None = None,
    lobby_url: str | None = None,
    cashier_url: str | None = None,
    session_id: str | None = None,
    reason: str = "",
) -> Launched:
    """Find or create the player, and issue a launch code. A demo makes a new guest, with play money."""
    actor.require("manage")
    site, display_name = brands.find_brand(brand), clean_display_name(display_name)
    if currency is not None:
        currency = known_or_default(currency)
    if date_of_birth:
        brands.require_of_age(site, date_of_birth)
    if demo:
        currency = currencies.ensure_play_money()
        player = guests.create_guest(by="operator", brand=site.slug)
        table = table and _copy_in(currency, table)
    elif not (external_id and external_id.strip()):
        raise Invalid("external_id", "A launch needs the player's external_id, unless it is a demo.")
    elif currency is None:
        raise Invalid("currency", "A launch needs the player's currency, unless it is a demo.")
    else:
        player = _find_or_create(site, external_id, currency, date_of_birth)
    details = LaunchDetails(
        session_id=session_id or str(uuid.uuid4()),
        table=table and _check_table(table, currency),
        locale=locale and _clean_locale(locale),
        lobby_url=brand_fields.clean_link("lobby_url", lobby_url),
        cashier_url=brand_fields.clean_link("cashier_url", cashier_url),
    )
    if display_name and display_name != player.display_name:
        player.display_name = display_name
        player.save(update_fields=["display_name"])
        names.forget(player.id)
    # The operator's own values stay out of the record: they may be personal, and a record is never erased.
    after = {"brand": site.slug, "table": table}
    actor.record("player_launched", f"player:{player.id}", reason=reason, after=after)
    code = tokens.issue_launch_code(player.id, details)
    return Launched(player, f"/?brand={site.slug}#code={code}", details["session_id"])


def _find_or_create(brand: Brand, external_id: str, currency: str, born: date | None) -> User:
    known = brands.players_of(brand.slug).filter(external_id=external_id)
    player = known.first()
    if player is None:
        # Letters alone, so that it cannot look like a numeric id.
        player = users.new_user(
            "player-" + "".join(secrets.choice("bcdfghjkmnpqrstvwxz") for _ in range(10)), None
        )
        player.brand, player.external_id = brand, external_id
        try:
            users.add_player(player, date_of_birth=born, by="operator", currency=currency)
            return player
        except Invalid:
            # A parallel launch may have just created them.
            if (player := known.first()) is None:
                raise
    if (own := Account.objects.get(owner=player.id).currency) != currency:
        raise LaunchCurrencyMismatch(own, currency)
    if born and not player.date_of_birth:
        player.date_of_birth = born
        player.save(update_fields=["date_of_birth"])
    elif player.date_of_birth:
        brands.require_of_age(brand, player.date_of_birth)
    return player


def _copy_in(currency: str, slug: str) -> str:
    """Return the slug of the table's copy in this currency, whichever copy `slug` is, or else `slug`."""
    config = tables.config_of(slug)
    original = slug.removesuffix(f"-{config.currency.lower()}") if config else slug
    return defaults.slug_in(slug, currency) or defaults.slug_in(original, currency) or slug


def _check_table(slug: str, currency: str) -> str:
    config = tables.config_of(slug)
    if config is None:
        raise Invalid("table", f"There is no table {slug}.")
    if config.currency != currency:
        copy = _copy_in(currency, slug)
        hint = f" Its copy in {currency} is {copy}." if copy != slug else ""
        raise Invalid(
            "table", f"The table {slug} is in {config.currency}, and the player in {currency}.{hint}"
        )
    return slug


def _clean_locale(locale: str) -> str:
    if not _LOCALE.fullmatch(locale.strip()):
        raise Invalid("locale", "Give a language, with or without a region, such as de or de-CH.")
    language, *rest = re.split("[_-]", locale.strip())
    return "-".join([language.lower(), *(part.upper() if len(part) == 2 else part for part in rest)])


def clean_display_name(name: str | None) -> str | None:
    if name is None:
        return None
    name = unicodedata.normalize("NFC", name).strip()
    if not name_key(name) or len(name) > MAX_DISPLAY_NAME_LENGTH or _NOT_IN_A_NAME.search(name):
        raise Invalid(
            "display_name",
            f"A display name is 1 to {MAX_DISPLAY_NAME_LENGTH} characters on one line, without control characters.",
        )
    return name
