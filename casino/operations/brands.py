"""Adding and changing brands."""

import hashlib
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from django.db import IntegrityError, transaction

from casino.accounts import brand_fields, brands
from casino.accounts.actors import Actor
from casino.accounts.models import Brand
from casino.core.errors import Invalid, NotFound
from casino.integrations import outbound
from fairness import vault

_LINKS = ("lobby_url", "cashier_url", "help_url")


def _clean_name(name: str) -> str:
    if not name.strip():
        raise Invalid("name", "Give the brand a name.")
    return name.strip()


_CLEANERS: dict[str, Callable[[Any], object]] = {
    "name": _clean_name,
    "frame_origins": brand_fields.clean_origins,
    "minimum_age": brand_fields.clean_minimum_age,
    "time_zone": brand_fields.clean_time_zone,
    **{field: partial(brand_fields.clean_link, field) for field in _LINKS},
}


@transaction.atomic
def create(actor: Actor, slug: str, fields: Mapping[str, Any], *, reason: str = "") -> Brand:
    """Add a brand. `fields` are as for `change`, and include its name."""
    actor.require("manage")
    if not brands.SLUG.fullmatch(slug):
        raise Invalid("slug", "Use 1 to 40 of a to z, digits, - and _, starting with a letter or digit.")
    brand = Brand(slug=slug)
    _apply(fields, brand)
    try:
        with transaction.atomic():
            brand.save(force_insert=True)
    except IntegrityError:
        raise Invalid("slug", f"There is already a brand {slug}.") from None
    actor.record("brand_created", f"brand:{slug}", reason=reason, after=_for_the_record(brand))
    return brand


@transaction.atomic
def change(actor: Actor, slug: str, changes: Mapping[str, Any], *, reason: str = "") -> Brand:
    """Change the given fields. Within `theme` and `wallet` too, what is left out keeps its value."""
    actor.require("manage")
    brand = Brand.objects.select_for_update(no_key=True).filter(slug=slug).first()
    if brand is None:
        raise NotFound("There is no such brand.")
    before, was_remote, sealed = _for_the_record(brand), brand.is_remote, brand.sealed_wallet_secret
    _apply(changes, brand)
    if brand.is_remote != was_remote and brands.has_fixed_wallet_kind(slug):
        raise Invalid(
            "wallet", "This brand has players, so its kind of wallet cannot change. Add another brand."
        )
    brand.save()
    after = _for_the_record(brand) | {"wallet_secret_changed": brand.sealed_wallet_secret != sealed}
    actor.record("brand_changed", f"brand:{slug}", reason=reason, before=before, after=after)
    return brand


def _apply(changes: Mapping[str, Any], brand: Brand) -> None:
    for field, value in changes.items():
        if field == "wallet":
            _set_wallet(brand, value)
        elif field == "theme":
            brand.theme = {} if value is None else brand_fields.clean_theme(brand.theme | value)
        elif value is None and field not in _LINKS:
            raise Invalid(field, f"{field} cannot be null. Leave it out to keep it.")
        else:
            setattr(brand, field, _CLEANERS[field](value))


def _set_wallet(brand: Brand, wallet: Mapping[str, str | None] | None) -> None:
    if wallet is None:
        brand.wallet_url = brand.sealed_wallet_secret = None
        return
    if url := (wallet.get("url") or "").strip():
        outbound.check_url("wallet.url", url)
        if "?" in url:
            raise Invalid("wallet.url", "A wallet's address has no query, since routes are added to its end.")
        brand.wallet_url = url
    if secret := wallet.get("secret"):
        if secret != secret.strip():
            raise Invalid(
                "wallet.secret", "The secret starts or ends with a space, which would be signed with too."
            )
        brand.sealed_wallet_secret = vault.seal(secret.encode())
    if not brand.wallet_url:
        raise Invalid("wallet.url", "Give the wallet's address.")
    if not brand.sealed_wallet_secret:
        raise Invalid("wallet.secret", "Give the secret that calls to the wallet are signed with.")


def _for_the_record(brand: Brand) -> dict[str, object]:
    """The brand as the journal keeps it: without the wallet's secret, and with a hash for the logo."""
    theme = dict(brand.theme)
    if "logo" in theme:
        theme["logo"] = "sha256:" + hashlib.sha256(theme["logo"].encode()).hexdigest()
    return {field: getattr(brand, field) for field in _CLEANERS} | {
        "theme": theme,
        "wallet_url": brand.wallet_url,
    }
