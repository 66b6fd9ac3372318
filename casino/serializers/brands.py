"""Brands, as operators and as the web client see them."""

from typing import cast

from django.conf import settings
from typing_extensions import TypedDict

from casino.accounts.models import Brand


class BrandTheme(TypedDict, total=False):
    """The client's colours, and its logo as a `data:` URL. What is absent has the client's own look."""

    background: str
    surface: str
    text: str
    accent: str
    felt: str
    logo: str


class PublicBrand(TypedDict):
    slug: str
    name: str
    frame_origins: list[str]
    theme: BrandTheme
    lobby_url: str | None
    cashier_url: str | None
    help_url: str | None
    minimum_age: int


class BrandWallet(TypedDict):
    """An operator's own wallet. Its secret is never shown."""

    url: str


class BrandDetails(PublicBrand):
    """A brand. `wallet` is null for the built-in wallet."""

    time_zone: str
    wallet: BrandWallet | None


def serialize_public_brand(brand: Brand) -> PublicBrand:
    return PublicBrand(
        slug=brand.slug,
        name=brand.name,
        frame_origins=brand.frame_origins,
        theme=cast(BrandTheme, brand.theme),
        lobby_url=brand.lobby_url,
        cashier_url=brand.cashier_url,
        help_url=brand.help_url,
        minimum_age=brand.minimum_age,
    )


def serialize_brand(brand: Brand) -> BrandDetails:
    return BrandDetails(
        **serialize_public_brand(brand),
        time_zone=brand.time_zone,
        wallet=BrandWallet(url=brand.wallet_url) if brand.wallet_url else None,
    )


def help_url_of(brand: Brand) -> str:
    return brand.help_url or str(settings.CASINO_HELP_URL)
