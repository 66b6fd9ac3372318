from datetime import datetime
from typing import Annotated

from django.conf import settings
from pydantic import Field
from typing_extensions import TypedDict

from casino.accounts import guests, passwords, play_money, protection, throttling, tokens, users
from casino.accounts.brands import find_brand
from casino.accounts.models import DEFAULT_BRAND, LaunchDetails, PlayerActivity, User
from casino.api.inputs import Day, Line
from casino.api.routes import Call, route
from casino.core.errors import InvalidFields
from casino.serializers.accounts import Player, Wallet, purse_of, serialize_player, wallet_of
from casino.serializers.brands import help_url_of
from games import live, timekeeping
from games.engine.documents import Document
from wallet.purse import totals_before

Password = Annotated[str, Field(max_length=passwords.MAX_LENGTH, pattern=r"^[^\x00]+$")]


class Registration(Document):
    username: Line
    password: Annotated[Password, Field(min_length=passwords.MIN_LENGTH)]
    date_of_birth: Day


class Credentials(Document):
    """A login: either `username` and `password`, or the `code` of a launch URL."""

    username: Line | None = None
    password: Password | None = None
    code: Line | None = None


class LoggedIn(TypedDict):
    token: str
    expires_at: datetime
    player: Player


class LoggedOut(TypedDict):
    logged_out: bool


class PlaySession(TypedDict):
    """The time played since this token was issued, and the net result in that time, for a reality check."""

    started_at: datetime
    expires_at: datetime
    seconds_played: int
    net: int


class SeatLocation(TypedDict):
    table: str
    seat: int


class Me(Player):
    """The logged-in player. Their fields are also under `player`, as in the answer to a login.

    `top_up` is what a top-up would add, or null if none is on offer. `launch` is null unless this token came from one.
    `wallet` is as last known: only `GET /wallet` asks an operator's own wallet.
    """

    player: Player
    session: PlaySession
    seated_at: SeatLocation | None
    help_url: str
    guest: bool
    has_password: bool
    reality_check_minutes: int
    top_up: int | None
    launch: LaunchDetails | None
    wallet: Wallet


class CasinoInfo(TypedDict):
    """`guests` is whether a visitor can play without registering."""

    currency: str
    play_money: bool
    registration: bool
    guests: bool
    minimum_age: int
    help_url: str
    reality_check_minutes: int
    server_time: datetime


@route("GET", "/casino", "anonymous")
def get_casino(call: Call) -> CasinoInfo:
    """What a client needs before anyone logs in."""
    brand = find_brand(DEFAULT_BRAND)
    return CasinoInfo(
        currency=settings.CASINO_CURRENCY,
        play_money=settings.CASINO_PLAY_MONEY,
        registration=users.is_registration_open(),
        guests=guests.are_admitted(),
        minimum_age=brand.minimum_age,
        help_url=help_url_of(brand),
        reality_check_minutes=settings.CASINO_REALITY_CHECK_MINUTES,
        server_time=timekeeping.now(),
    )


@route("POST", "/register", "anonymous", status=201)
def register(call: Call, body: Registration) -> LoggedIn:
    """Open an account. With play money it starts with 25,000.00."""
    return logged_in(*users.register(**dict(body)))


@route("POST", "/guests", "anonymous", status=201)
def join_as_guest(call: Call) -> LoggedIn:
    """Play with play money, without registering. A guest has no password, so this token is their only one."""
    return logged_in(*guests.admit_visitor(throttling.address_of(call.request)))


@route("POST", "/login", "anonymous")
def log_in(call: Call, body: Credentials) -> LoggedIn:
    """Get a token. Five wrong passwords in a row lock the account for 15 minutes."""
    match body:
        case Credentials(username=str(username), password=str(password), code=None):
            return logged_in(*users.log_in(username=username, password=password))
        case Credentials(username=None, password=None, code=str(code)):
            return logged_in(*users.log_in_with_code(code))
    fields = ["code"] if body.code else [name for name in ("username", "password") if not getattr(body, name)]
    raise InvalidFields({field: ["Send a username and a password, or a code alone."] for field in fields})


@route("POST", "/logout", "player")
def log_out(call: Call) -> LoggedOut:
    """Revoke this token."""
    tokens.end_session(call.session)
    PlayerActivity.record(call.player, PlayerActivity.Kind.LOGGED_OUT)
    return LoggedOut(logged_out=True)


@route("GET", "/me", "player")
def get_me(call: Call) -> Me:
    """Who you are, where you sit, and your time played and net result."""
    user, purse = users.find_player(call.player), purse_of(call.player)
    player, started_at = serialize_player(user), call.session.started_at
    (at_start,), seating = totals_before(call.player, [started_at]), live.seat_of(call.player)
    return Me(
        **player,
        player=player,
        session=PlaySession(
            started_at=started_at,
            expires_at=call.session.expires_at,
            seconds_played=int((timekeeping.now() - started_at).total_seconds()),
            net=at_start.lost - purse.totals.lost,
        ),
        seated_at=SeatLocation(table=seating.table, seat=seating.seat) if seating else None,
        help_url=help_url_of(user.brand),
        guest=user.is_guest,
        has_password=user.has_usable_password(),
        reality_check_minutes=protection.reality_check_minutes(user),
        top_up=play_money.top_up_on_offer(purse),
        launch=tokens.launch_of(call.session),
        wallet=wallet_of(call.player),
    )


def logged_in(user: User, token: str, expires_at: datetime) -> LoggedIn:
    return LoggedIn(token=token, expires_at=expires_at, player=serialize_player(user))
