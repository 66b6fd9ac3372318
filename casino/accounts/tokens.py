"""Player tokens, launch and reset codes, and API keys: random, shown once, and stored as hashes."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from django.conf import settings
from django.db import connection, transaction
from django.db.models import QuerySet

from casino.accounts.models import ApiKey, LaunchDetails, Token, User
from casino.core.errors import AccountClosed
from games import timekeeping

KEY_PREFIX = "key_"
LAUNCH_CODE_LIFE = timedelta(minutes=10)
RESET_CODE_LIFE = timedelta(minutes=30)


@dataclass(frozen=True)
class Session:
    """A player's login, as found by its token."""

    player: str
    digest: str
    started_at: datetime
    expires_at: datetime


def issue(player: str, launch: LaunchDetails | None = None) -> tuple[str, datetime]:
    return _issue(player, Token.Kind.BEARER, "player_", timedelta(hours=settings.CASINO_TOKEN_HOURS), launch)


def issue_launch_code(player: str, launch: LaunchDetails | None = None) -> str:
    return _issue(player, Token.Kind.LAUNCH, "launch_", LAUNCH_CODE_LIFE, launch)[0]


def issue_reset_code(player: str) -> tuple[str, datetime]:
    return _issue(player, Token.Kind.RESET, "reset_", RESET_CODE_LIFE)


def unexpired(code: str, kind: Token.Kind) -> QuerySet[Token]:
    """Return the code's row, unless it is used or has expired. Deleting the row uses the code up."""
    return Token.objects.filter(digest=digest_of(code), kind=kind, expires_at__gt=timekeeping.now())


def redeem_launch_code(code: str) -> Token | None:
    """Use up a launch code, and return its row with its player. Of parallel callers, only one succeeds."""
    unused = unexpired(code, Token.Kind.LAUNCH)
    row = unused.select_related("player").first()
    return row if unused.delete()[0] else None


def launch_of(session: Session) -> LaunchDetails | None:
    launch: LaunchDetails | None = (
        Token.objects.filter(digest=session.digest).values_list("launch", flat=True).first()
    )
    return launch


def find_session(token: str) -> Session | None:
    digest = digest_of(token)
    # Plain SQL, since every request runs it.
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT player_id, created_at, expires_at FROM players_token WHERE digest = %s AND kind = 'bearer'",
            [digest],
        )
        row = cursor.fetchone()
    session = row and Session(row[0], digest, row[1].replace(tzinfo=UTC), row[2].replace(tzinfo=UTC))
    return session if session and session.expires_at > timekeeping.roughly_now() else None


def end_session(session: Session) -> None:
    Token.objects.filter(digest=session.digest).delete()


def revoke_all(player: str) -> int:
    return Token.objects.filter(player=player).delete()[0]


def delete_expired() -> None:
    Token.objects.filter(expires_at__lte=timekeeping.now()).delete()


def new_key(name: str, role: str) -> tuple[ApiKey, str]:
    secret = KEY_PREFIX + secrets.token_hex(32)
    return ApiKey.objects.create(name=name, role=role, digest=digest_of(secret)), secret


def find_key(secret: str) -> ApiKey | None:
    return ApiKey.objects.filter(digest=digest_of(secret), revoked_at=None).first()


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


@transaction.atomic
def _issue(
    player: str, kind: str, prefix: str, life: timedelta, launch: LaunchDetails | None = None
) -> tuple[str, datetime]:
    # Under the lock that closing takes, so that no token is left behind.
    user = User.objects.select_for_update(no_key=True).only("closed_at", "erased_at").get(id=player)
    if user.closed_at:
        raise AccountClosed(erased=user.erased_at is not None)
    secret, now = prefix + secrets.token_hex(32), timekeeping.now()
    Token.objects.create(
        digest=digest_of(secret),
        player_id=player,
        kind=kind,
        created_at=now,
        expires_at=now + life,
        launch=launch,
    )
    return secret, now + life
