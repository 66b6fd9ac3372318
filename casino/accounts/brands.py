"""Finding a brand, its players and its wallet."""

import re
from dataclasses import dataclass, field
from datetime import date
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import QuerySet

from casino.accounts.models import Brand, Role, User
from casino.core.errors import Invalid
from fairness import vault
from games import timekeeping

# Short enough for `brand:SLUG` to be a staff action's actor.
SLUG = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")
EARLIEST_BIRTH = date(1900, 1, 1)


@dataclass(frozen=True)
class RemoteWallet:
    """An operator's own wallet. `url` has no trailing slash."""

    url: str
    secret: str = field(repr=False)


def brand_named(slug: str) -> Brand | None:
    return Brand.objects.filter(slug=slug).first() if SLUG.fullmatch(slug) else None


def find_brand(slug: str, field: str = "brand") -> Brand:
    """Return the brand that a field of the input names, or refuse that field."""
    if brand := brand_named(slug):
        return brand
    raise Invalid(field, f"There is no brand {slug[:80]!r}.")


def players_of(slug: str) -> QuerySet[User]:
    return User.objects.filter(brand=slug, role=Role.PLAYER)


def wallet_of(brand: Brand) -> RemoteWallet | None:
    """Return the brand's remote wallet, or None if it uses the built-in one. Its guests always use the built-in one."""
    if brand.wallet_url is None or brand.sealed_wallet_secret is None:
        return None
    return RemoteWallet(brand.wallet_url.rstrip("/"), vault.unseal(brand.sealed_wallet_secret).decode())


def has_fixed_wallet_kind(slug: str) -> bool:
    """Whether the brand has a player whose money is in its wallet."""
    return players_of(slug).filter(is_guest=False).exists()


def brand_for_new_player(slug: str) -> Brand:
    """Return the brand, whose kind of wallet cannot change before this transaction ends.

    Only a brand's first player takes the lock, so later ones do not wait for each other.
    """
    if SLUG.fullmatch(slug) and not has_fixed_wallet_kind(slug):
        Brand.objects.select_for_update(no_key=True).filter(slug=slug).first()
    return find_brand(slug)


def require_of_age(brand: Brand, born: date) -> None:
    """Refuse someone who is under the brand's minimum age, by today's date in its time zone."""
    if born < EARLIEST_BIRTH:
        raise Invalid("date_of_birth", f"A date of birth is {EARLIEST_BIRTH} or later.")
    today = timekeeping.now().astimezone(ZoneInfo(brand.time_zone))
    if (born.year + brand.minimum_age, born.month, born.day) > (today.year, today.month, today.day):
        raise Invalid("date_of_birth", f"Players must be {brand.minimum_age} or over.")


@transaction.atomic
def reseal_all() -> int:
    """Encrypt every wallet's secret under the first key. Return how many there are."""
    remote = Brand.objects.select_for_update(no_key=True).exclude(sealed_wallet_secret=None).order_by("slug")
    for brand in remote:
        brand.sealed_wallet_secret = vault.reseal(brand.sealed_wallet_secret or "")
        brand.save(update_fields=["sealed_wallet_secret"])
    return len(remote)
