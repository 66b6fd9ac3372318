"""Takes an erased player out of the answers that are remembered for retries. They are kept, so that none runs twice."""

import json
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from pydantic_core import to_json

from casino.accounts.models import ERASED_NAME, PendingErasure, User
from casino.core.models import RememberedAnswer
from fairness import vault
from fairness.errors import WrongKey
from games import timekeeping

# By then no request in flight, and no process's cache of names, can put the name into another answer.
_SETTLING_TIME = timedelta(minutes=2)
_PAGE = 500

# The names that each erased player had, by id.
_Erased = dict[str, list[str]]


def queue(user: User) -> None:
    """Call it before the user's details are erased."""
    names = [name for name in (user.username, user.display_name) if name]
    PendingErasure.objects.create(
        player=user.id, sealed_names=vault.seal(to_json(names)), at=timekeeping.now()
    )


def for_replay(answer: bytes) -> bytes:
    """Return a remembered answer as it will be once it has been swept."""
    return _cleaned(answer, _opened(PendingErasure.objects.all()))


def sweep() -> None:
    """Rewrite the answers that name a player who has been erased. They are encrypted, so this reads them all."""
    erased = _opened(PendingErasure.objects.filter(at__lte=timekeeping.now() - _SETTLING_TIME))
    answers, last = RememberedAnswer.objects.filter(recipe=None).order_by("id"), ""
    while erased and (page := list(answers.filter(id__gt=last)[:_PAGE])):
        last = page[-1].id
        for row in page:
            try:
                answer = row.answer
            except WrongKey:
                # It is damaged, and nobody can read it.
                continue
            if (cleaned := _cleaned(answer, erased)) != answer:
                answers.filter(id=row.id).update(sealed_answer=RememberedAnswer.seal(cleaned))
    PendingErasure.objects.filter(player__in=erased).delete()


@transaction.atomic
def reseal_all() -> int:
    """Encrypt the names that wait for the sweep under the first key."""
    pending = list(PendingErasure.objects.select_for_update().order_by("player"))
    for row in pending:
        row.sealed_names = vault.reseal(row.sealed_names)
        row.save()
    return len(pending)


def _opened(pending: QuerySet[PendingErasure]) -> _Erased:
    return {row.player: json.loads(vault.unseal(row.sealed_names)) for row in pending}


def _cleaned(answer: bytes, erased: _Erased) -> bytes:
    names = {name for each in erased.values() for name in each}
    if not any(to_json(text) in answer for text in (*erased, *names)):
        return answer

    def clean(item: dict[str, Any]) -> dict[str, Any]:
        if "username" in item and item.get("id") in erased:
            blank = User.erased_details(item["id"])
            return item | {field: value for field, value in blank.items() if field in item}
        # Hands, tables and events name a player without their id.
        return (
            item | {"player": ERASED_NAME}
            if isinstance(name := item.get("player"), str) and name in names
            else item
        )

    return to_json(json.loads(answer, object_hook=clean))
