"""`Idempotency-Key`. The answer is stored in the command's own transaction, so both happen or neither."""

import hashlib
import hmac
import json
import re
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import NamedTuple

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

_FINGERPRINT_VERSION = "2:"
_RELEASED_SECRET_ROW = "the secret of release 1"
# The IETF draft sends a key in quotes. One that is quoted twice is left alone, or it would be stored as another's.
_QUOTED = re.compile(r'"(?!\\".*\\""$)((?:[^"\\]|\\["\\])+)"')
_with_sorted_keys = json.JSONEncoder(sort_keys=True).encode


class Answer(NamedTuple):
    """What a command answers. If it has a `recipe`, that is remembered in place of the `content`."""

    content: bytes
    recipe: str | None = None


def key_of(request: HttpRequest, *, required: bool) -> str | None:
    """Return the request's key, without any quotes round it."""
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
    if quoted := _QUOTED.fullmatch(key):
        key = re.sub(r"\\(.)", r"\1", quoted[1])
    if not (0 < len(key) <= MAX_KEY_LENGTH and key.isprintable()):
        raise Invalid(HEADER, f"An {HEADER} is 1 to {MAX_KEY_LENGTH} printable characters.")
    return key


def stored_forms(key: str) -> list[str]:
    """The key, and the same in quotes: release 1 stored a key as it was sent."""
    return [key, json.dumps(key, ensure_ascii=False)]


def canonical_request(request: HttpRequest, body: bytes) -> bytes:
    """The request as text, which is the same however its JSON is spaced or ordered."""
    return _with_sorted_keys([request.method, request.path_info, json.loads(body)]).encode()


def once(
    scope: str,
    key: str,
    request: bytes,
    command: Callable[[], Answer],
    is_its_answer: Callable[[bytes], bool] = lambda answer: False,
) -> tuple[Answer, bool]:
    """Run the command in a transaction, unless it has run before. Return the answer, and whether it is an old one.

    A parallel request with the same key waits on the new row until this one commits or is refused.
    `is_its_answer` judges an answer of release 1, whose fingerprint depends on a secret that may have changed.
    """
    row_ids = _row_ids(scope, key)
    fingerprint = _FINGERPRINT_VERSION + _sign(key, request)[:32]
    try:
        return run_command(partial(_claim_and_run, row_ids, fingerprint, command)), False
    except _Taken:
        rows = list(RememberedAnswer.objects.filter(id__in=row_ids).order_by("at"))
    if not rows:
        # It expired between the two statements.
        return once(scope, key, request, command, is_its_answer)
    for row in rows:
        if row.fingerprint == fingerprint:
            return Answer(b"", row.recipe) if row.recipe else Answer(row.answer), True
    for row in (row for row in rows if not row.fingerprint.startswith(_FINGERPRINT_VERSION)):
        answer = row.answer
        if row.fingerprint in (_sign(secret, request) for secret in _released_secrets()) or is_its_answer(
            answer
        ):
            return Answer(answer), True
    raise IdempotencyKeyReused(
        f"A request with this {HEADER} was carried out, and this one does not match it."
        " Check what the first did before you ask for the same thing again."
    )


def claim(scope: str, key: str) -> bool:
    """Use up a key without storing an answer, and return whether it was new. Call it first in the transaction."""
    return _claim(_row_ids(scope, key), "", vault.seal(b""))


def keep_released_secret() -> None:
    """Keep the secret of release 1's fingerprints, so that it can be changed. The row expires as an answer does."""
    answers = RememberedAnswer.objects.order_by("at").values_list("fingerprint", flat=True)
    # That release's answers are older than any other, so the oldest tells whether there are any.
    oldest = answers.exclude(fingerprint="").first()
    if oldest and not oldest.startswith(_FINGERPRINT_VERSION):
        sealed = vault.seal(settings.SECRET_KEY.encode())
        row = RememberedAnswer(
            id=_RELEASED_SECRET_ROW, fingerprint="", sealed_answer=sealed, at=timekeeping.now()
        )
        RememberedAnswer.objects.bulk_create([row], ignore_conflicts=True)


def _released_secrets() -> list[str]:
    kept = RememberedAnswer.objects.filter(id=_RELEASED_SECRET_ROW).values_list("sealed_answer", flat=True)
    return [settings.SECRET_KEY, *(vault.unseal(sealed).decode() for sealed in kept)]


class _Taken(Exception):
    """The key has been used."""


def _claim_and_run(row_ids: list[str], fingerprint: str, command: Callable[[], Answer]) -> Answer:
    if not _claim(row_ids, fingerprint, ""):
        raise _Taken
    answer = command()
    sealed = "" if answer.recipe else RememberedAnswer.seal(answer.content)
    with connection.cursor() as cursor:
        cursor.execute(
            "UPDATE api_rememberedanswer SET sealed_answer = %s, recipe = %s WHERE id = %s",
            [sealed, answer.recipe, row_ids[0]],
        )
    return answer


def _claim(row_ids: list[str], fingerprint: str, sealed_answer: str) -> bool:
    """Insert the key's row, and return whether it is new. The ORM's `ignore_conflicts` would not tell."""
    now = connection.ops.adapt_datetimefield_value(timekeeping.roughly_now())
    # With both ids in one look-up, PostgreSQL plans a scan of the new table, and keeps that plan as it grows.
    unused = "NOT EXISTS (SELECT 1 FROM api_rememberedanswer WHERE id = %s)"
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO api_rememberedanswer (id, fingerprint, sealed_answer, at) SELECT %s, %s, %s, %s"
            f" WHERE {unused} AND {unused} ON CONFLICT (id) DO NOTHING",
            [row_ids[0], fingerprint, sealed_answer, now, *row_ids[1:]],
        )
        return bool(cursor.rowcount)


def _sign(key: str, request: bytes) -> str:
    return hmac.new(key.encode(), request, "sha256").hexdigest()


def _row_ids(scope: str, key: str) -> list[str]:
    """Return the id of the key's row, and then the two longer ones that release 1 may have given it."""
    released = [hashlib.sha256(f"{scope}\n{form}".encode()).hexdigest() for form in stored_forms(key)]
    return [released[0][:32], *released]


def delete_expired() -> None:
    expired = RememberedAnswer.objects.filter(at__lt=timekeeping.now() - KEPT_FOR)
    # In small steps, so that play never waits long behind it.
    while RememberedAnswer.objects.filter(id__in=expired.values("id")[:1000]).delete()[0]:
        pass


def reseal_all() -> int:
    """Encrypt every remembered answer under the first key."""
    count, last = 0, ""
    while rows := list(RememberedAnswer.objects.filter(id__gt=last, recipe=None).order_by("id")[:500]):
        for row in rows:
            row.sealed_answer = vault.reseal(row.sealed_answer)
        RememberedAnswer.objects.bulk_update(rows, ["sealed_answer"])
        count, last = count + len(rows), rows[-1].id
    return count
