"""Periods as people type them: from `since` up to but not including `until`, in UTC."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime

from casino.core.errors import Invalid

_DAY = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
_TIME = r"[0-9]{2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]{1,9})?"
# A query string turns an unescaped + into a space.
_MOMENT = re.compile(f"({_DAY})(?:[T ]({_TIME})(Z|[-+ ][0-9]{{2}}:[0-5][0-9])?)?")
_FORMS = "Write a day as 2026-12-31, or a time as 2026-12-31T18:00:00Z."


@dataclass(frozen=True)
class Period:
    """An end that is None is open."""

    since: datetime | None = None
    until: datetime | None = None


def parse_period(since: str | None, until: str | None) -> Period:
    start = None if since is None else parse_moment("since", since)
    end = None if until is None else parse_moment("until", until)
    if start and end and start > end:
        raise Invalid("until", f"The period is reversed: until ({until}) is before since ({since}).")
    return Period(start, end)


def parse_moment(field: str, text: str) -> datetime:
    """A day means its start in UTC."""
    quoted = f"{field} ({text[:40]!r})"
    match = _MOMENT.fullmatch(text.strip().upper())
    if match is None:
        raise Invalid(field, f"{quoted} is ambiguous or not a date. {_FORMS}")
    day, time, offset = match.groups()
    if time and not offset:
        raise Invalid(
            field, f"{quoted} is ambiguous without a zone. End it with Z or an offset such as +01:00."
        )
    try:
        moment = datetime.fromisoformat(f"{day}T{time or '00:00:00'}{(offset or 'Z').replace(' ', '+')}")
        return moment.astimezone(UTC)
    except (ValueError, OverflowError):
        raise Invalid(field, f"{quoted} does not exist. {_FORMS}") from None


def rfc3339(moment: datetime) -> str:
    """Always in UTC with six decimals, so that the order of the texts is the order of the times."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds")[:-6] + "Z"
