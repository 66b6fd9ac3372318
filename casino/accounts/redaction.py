"""Takes players' details out of free text before it becomes a fact, which nobody could erase."""

import calendar
import re
import unicodedata
from collections.abc import Iterable, Iterator
from datetime import date

from django.db.models import Q

from casino.accounts.models import Role, User, name_key

MAX_REASON_LENGTH = 1000
# Anything shorter would too often be an ordinary word or an amount.
MIN_LENGTH = 3
MIN_DIGITS = 5

_MARK = r"\[(?:name|external id|date of birth|player \w+)\]"
_WORD = re.compile(r"\w[\w.@+-]*\w")


def redact(text: str, player: str | None = None, *, others: Iterable[str] = ()) -> str:
    """Replace the details of `player` with marks such as `[name]`, and those of `others` with `[player ID]`.

    Any further player is found only by a name that is plainly no word: someone called "fraud" must not blur every
    reason that staff give.
    """
    if not text.strip():
        return text
    words = {
        word for word in _WORD.findall(text) if re.search(r"[\d_@]", word) and re.search(r"[^\W\d_]", word)
    }
    named = Q(username_key__in=map(name_key, words)) | Q(external_id__in=words)
    found = User.objects.filter(named | Q(id__in=[*others, player or ""]), role=Role.PLAYER, erased_at=None)
    for user in sorted(found, key=lambda user: (user.id != player, user.id)):
        text = _replace(text, user, None if user.id == player else f"[player {user.id}]")
    # A mark may be longer than what it replaces.
    return text[:MAX_REASON_LENGTH]


def mentions(text: str, user: User) -> bool:
    """Whether `redact` would find one of this player's details in the text."""
    return _replace(text, user, None) != text


def details_of(user: User) -> Iterator[tuple[str, str]]:
    """Yield each name and id that is long enough to look for, with its mark."""
    details = {user.external_id: "[external id]", user.username: "[name]", user.display_name: "[name]"}
    for detail, mark in details.items():
        if detail and len(detail.strip()) >= (MIN_DIGITS if detail.strip().isdigit() else MIN_LENGTH):
            yield detail.strip(), mark


def _replace(text: str, user: User, mark: str | None) -> str:
    # The longest first, since an external id may contain the name.
    details = sorted(details_of(user), key=lambda each: -len(each[0]))
    patterns = [(_pattern_for(detail), own) for detail, own in details]
    if user.date_of_birth:
        patterns.append((_pattern_for_day(user.date_of_birth), "[date of birth]"))
    for pattern, own in patterns:
        # An earlier mark is matched first, so that it stays as it is.
        pieces = re.split(f"({_MARK})", text)
        pieces[::2] = [re.sub(pattern, mark or own, piece, flags=re.IGNORECASE) for piece in pieces[::2]]
        text = "".join(pieces)
    return text


def _pattern_for(detail: str) -> str:
    """Match it in either Unicode form, and not inside a longer word. Scripts without case may have no spaces."""
    forms = {unicodedata.normalize("NFC", detail), unicodedata.normalize("NFD", detail)}
    either = "|".join(r"\s+".join(map(re.escape, form.split())) for form in sorted(forms))
    start, end = (edge.isdigit() or edge.lower() != edge.upper() for edge in (detail[0], detail[-1]))
    return (r"(?<![^\W_])" if start else "") + f"(?:{either})" + (r"(?![^\W_])" if end else "")


def _pattern_for_day(born: date) -> str:
    """Match 1990-05-17, 17.5.1990, 05/17/1990, 17 May 1990 and the like."""
    name = calendar.month_name[born.month]
    day, month = f"0?{born.day}(?:st|nd|rd|th)?", f"(?:0?{born.month}|{name}|{name[:3]})"
    orders = [(born.year, month, day), (day, month, born.year), (month, day, born.year)]
    either = "|".join(r"[-./, ]{1,2}".join(map(str, order)) for order in orders)
    return rf"(?<!\d)(?:{either})(?!\d)"
