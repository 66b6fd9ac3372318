"""`Idempotency-Key`: the answer is stored in the command's own transaction, so both happen or neither."""

import hashlib
import hmac
import json
from collections.abc import Callable
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.db import connection
from django.http import HttpRequest

from casino.core.errors import IdempotencyKeyReused, Invalid
from casino.core.models import RememberedAnswer
from fairness import vault
from games import timekeeping
from games.transactions import run_command

HEADER = "Idempotency-Key"
MAX_KEY_LENGTH = 255
KEPT_FOR = timedelta(days=31)

_with_sorted_keys = json.JSONEncoder(sort_keys=True).encode


def key_of(request: HttpRequest, *, required: bool) -> str | None:
    header: str | None = request.META.get("HTTP_IDEMPOTENCY_KEY")
    if header is None:
        if required:
            raise Invalid(
                HEADER, f"This route needs an {HEADER} header, which becomes the transfer's reference."
            )
        return None
    try:
        key = header.encode("latin-1").decode()
    except UnicodeError:
        key = header
    if not (0 < len(key) <= MAX_KEY_LENGTH and key.isprintable()):
        raise Invalid(HEADER, f"An {HEADER} is 1 to {MAX_KEY_LENGTH} printable characters.")
    return key


def fingerprint_of(request: HttpRequest, body: bytes) -> str:
    """The same for the same JSON, however it is spaced or ordered."""
    message = _with_sorted_keys([request.method, request.path, json.loads(body)])
    return hmac.new(settings.SECRET_KEY.encode(), message.encode(), "sha256").hexdigest()


def once(scope: str, key: str, fingerprint: str, command: Callable[[], bytes]) -> tuple[bytes, bool]:
    """Run the command in a transaction, unless it has run before. Returns the answer, and whether it is an old one.

    A twin request waits on the new row until this one commits or is refused.
    """
    row_id = _row_id(scope, key)
    try:
        return run_command(partial(_claim_and_run, row_id, fingerprint, command)), False
    except _Taken:
        first = RememberedAnswer.objects.filter(id=row_id).first()
    if first is None:
        # It expired between the two statements.
        return once(scope, key, fingerprint, command)
    if first.fingerprint != fingerprint:
        raise IdempotencyKeyReused(f"This {HEADER} was used for a different request. Send a new one.")
    return vault.unseal(first.sealed_answer), True


def claim(scope: str, key: str) -> bool:
    """Whether the key is new, where no answer may be remembered. Call it first in the transaction."""
    return _claim(_row_id(scope, key), "", vault.seal(b""))


class _Taken(Exception):
    """The key has been used."""


def _claim_and_run(row_id: str, fingerprint: str, command: Callable[[], bytes]) -> bytes:
    if not _claim(row_id, fingerprint, ""):
        raise _Taken
    answer = command()
    with connection.cursor() as cursor:
        cursor.execute(
            "UPDATE api_rememberedanswer SET sealed_answer = %s WHERE id = %s", [vault.seal(answer), row_id]
        )
    return answer


def _claim(row_id: str, fingerprint: str, sealed_answer: str) -> bool:
    """Insert the key's row, and return whether it is new. The ORM's `ignore_conflicts` would not tell."""
    now = connection.ops.adapt_datetimefield_value(timekeeping.roughly_now())
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO api_rememberedanswer (id, fingerprint, sealed_answer, at) VALUES (%s, %s, %s, %s)"
            " ON CONFLICT (id) DO NOTHING",
            [row_id, fingerprint, sealed_answer, now],
        )
        return bool(cursor.rowcount)


def _row_id(scope: str, key: str) -> str:
    return hashlib.sha256(f"{scope}\n{key}".encode()).hexdigest()


def delete_expired() -> None:
    expired = RememberedAnswer.objects.filter(at__lt=timekeeping.now() - KEPT_FOR)
    # In small steps, so that play never waits long behind it.
    while RememberedAnswer.objects.filter(id__in=expired.values("id")[:1000]).delete()[0]:
        pass


def reseal_all() -> int:
    """Encrypt every remembered answer under the first key."""
    count, last = 0, ""
    while rows := list(RememberedAnswer.objects.filter(id__gt=last).order_by("id")[:500]):
        for row in rows:
            row.sealed_answer = vault.reseal(row.sealed_answer)
        RememberedAnswer.objects.bulk_update(rows, ["sealed_answer"])
        count, last = count + len(rows), rows[-1].id
    return count
