from typing import Annotated, Any

from pydantic import Field
from typing_extensions import TypedDict

from casino.accounts import brand_fields
from casino.accounts.brands import brand_named
from casino.accounts.models import Brand
from casino.api.inputs import Day, Line, Name, ReasonOptional
from casino.api.paging import CursorQuery, Page, next_url
from casino.api.routes import Call, route
from casino.core.errors import Invalid, NotFound
from casino.operations import brands, launches
from casino.serializers.accounts import PlayerDetails, serialize_player_details
from casino.serializers.brands import BrandDetails, serialize_brand
from games.engine.documents import ONE_LINE, Document, Slug

Colour = Annotated[str, Field(examples=["#0f5139"])]
Link = Annotated[
    str,
    Field(max_length=brand_fields.MAX_LINK_LENGTH, pattern=ONE_LINE, examples=["https://www.example.com/"]),
]


class ThemeChanges(Document):
    """Colours in hex, and a PNG, JPEG, GIF or WebP `logo` of up to 40 KiB as a `data:` URL. Null removes one."""

    background: Colour | None = None
    surface: Colour | None = None
    text: Colour | None = None
    accent: Colour | None = None
    felt: Colour | None = None
    logo: str | None = None


class WalletChanges(Document):
    """Your own wallet. A new one needs both fields, and its host must be in `CASINO_OUTBOUND_HOSTS`."""

    url: Link | None = None
    secret: Line | None = None


class BrandChanges(ReasonOptional):
    """Changes to a brand. A field that is left out keeps its value, also within `theme` and `wallet`.

    A null `wallet` is the built-in one. Its kind cannot change once the brand has players.
    """

    slug: Slug | None = None
    name: Name | None = None
    frame_origins: Annotated[list[Line], Field(max_length=brand_fields.MAX_ORIGINS)] | None = None
    theme: ThemeChanges | None = None
    lobby_url: Link | None = None
    cashier_url: Link | None = None
    help_url: Link | None = None
    minimum_age: int | None = None
    time_zone: Name | None = None
    wallet: WalletChanges | None = None

    def sent(self) -> dict[str, Any]:
        return self.model_dump(exclude_unset=True, exclude={"slug", "reason"})


class NewBrand(BrandChanges):
    """A new brand. By default nobody may frame it, its players are 18 or over by UTC, and its wallet is built in."""

    slug: Slug
    name: Name


class NewLaunch(ReasonOptional):
    """A player's visit. It needs `external_id` and `currency`, unless it is a `demo`, which is for play money.

    `session_id` is sent to your wallet with each call. The two links replace the brand's for this visit.
    """

    brand: Line
    external_id: Line | None = None
    currency: Line | None = None
    demo: bool = False
    table: Slug | None = None
    locale: Annotated[Name, Field(examples=["de-CH"])] | None = None
    display_name: Line | None = None
    date_of_birth: Day | None = None
    lobby_url: Link | None = None
    cashier_url: Link | None = None
    session_id: Line | None = None


class Launch(TypedDict):
    """`launch_url` opens the web client, logged in. The `code` in its fragment works once, within ten minutes."""

    player: PlayerDetails
    launch_url: str
    session_id: str


@route("POST", "/operator/brands", "manage", status=201)
def create_brand(call: Call, body: NewBrand) -> BrandDetails:
    """Add a brand."""
    return serialize_brand(brands.create(call.actor, body.slug, body.sent(), reason=body.reason))


@route("GET", "/operator/brands", "read")
def list_brands(call: Call, query: CursorQuery) -> Page[BrandDetails]:
    """Brands, by slug."""
    rows = list(Brand.objects.filter(slug__gt=query.cursor or "").order_by("slug")[: query.limit + 1])
    return Page(
        results=[serialize_brand(brand) for brand in rows[: query.limit]],
        next=next_url(call, [brand.slug for brand in rows], query.limit),
    )


@route("GET", "/operator/brands/{slug}", "read")
def get_brand(call: Call, slug: str) -> BrandDetails:
    """A brand."""
    if brand := brand_named(slug):
        return serialize_brand(brand)
    raise NotFound("There is no such brand.")


@route("PATCH", "/operator/brands/{slug}", "manage")
def change_brand(call: Call, slug: str, body: BrandChanges) -> BrandDetails:
    """Change a brand."""
    if body.slug not in (None, slug):
        raise Invalid("slug", "A brand's slug never changes.")
    return serialize_brand(brands.change(call.actor, slug, body.sent(), reason=body.reason))


@route("POST", "/operator/launches", "manage", status=201)
def create_launch(call: Call, body: NewLaunch) -> Launch:
    """Find or create a player, and give a link that opens the games for them, alone or in your iframe."""
    made = launches.launch(call.actor, **dict(body))
    return Launch(
        player=serialize_player_details(made.player),
        launch_url=call.url(made.path),
        session_id=made.session_id,
    )
