"""Periods as people type them: from `since` up to but not including `until`, with days in a time zone."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.conf import settings

from casino.core.errors import Invalid

_DAY = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
_TIME = r"[0-9]{2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]{1,9})?"
# A query string turns an unescaped + into a space.
_MOMENT = re.compile(f"({_DAY})(?:[T ]({_TIME})(Z|[-+ ][0-9]{{2}}:[0-5][0-9])?)?")
_FORMS = "Write a day as 2026-12-31, or a time as 2026-12-31T18:00:00Z."


@dataclass(frozen=True)
class Period:
    """An end that is None is open. `zone` says where its days start."""

    since: datetime | None = None
    until: datetime | None = None
    zone: tzinfo = UTC


def parse_period(since: str | None, until: str | None, zone: tzinfo = UTC) -> Period:
    start = None if since is None else parse_moment("since", since, zone)
    end = None if until is None else parse_moment("until", until, zone)
    if start and end and start > end:
        raise Invalid("until", f"The period is reversed: until ({until}) is before since ({since}).")
    return Period(start, end, zone)


def parse_moment(field: str, text: str, zone: tzinfo = UTC) -> datetime:
    """Return the moment in UTC. A day means its start in `zone`."""
    quoted = f"{field} ({text[:40]!r})"
    match = _MOMENT.fullmatch(text.strip().upper())
    if match is None:
        raise Invalid(field, f"{quoted} is ambiguous or not a date. {_FORMS}")
    day, clock, offset = match.groups()
    if clock and not offset:
        raise Invalid(
            field, f"{quoted} is ambiguous without a zone. End it with Z or an offset such as +01:00."
        )
    try:
        if not clock:
            return start_of(date.fromisoformat(day), zone)
        return datetime.fromisoformat(f"{day}T{clock}{offset.replace(' ', '+')}").astimezone(UTC)
    except (ValueError, OverflowError):
        raise Invalid(field, f"{quoted} does not exist. {_FORMS}") from None


def find_zone(name: str | None = None) -> ZoneInfo:
    """Return the time zone with this name, in any case of letters. Without a name, return the reporting zone."""
    name = settings.CASINO_TIME_ZONE if name is None else name
    if found := _zone_names().get(_zone_key(name)):
        return ZoneInfo(found)
    raise Invalid(
        "time_zone", f"There is no time zone {name[:64]!r}. Give a name such as Europe/Berlin or UTC."
    )


def day_of(moment: datetime, zone: tzinfo = UTC) -> date:
    return moment.astimezone(zone).date()


def start_of(day: date, zone: tzinfo = UTC) -> datetime:
    """Return a day's first moment, in UTC. Where the clocks skip midnight, that is when they jump."""
    return datetime.combine(day, time(), zone).astimezone(UTC)


def rfc3339(moment: datetime) -> str:
    """Always in UTC with six decimals, so that the order of the texts is the order of the times."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds")[:-6] + "Z"


@cache
def _zone_names() -> dict[str, str]:
    # `localtime` would mean another zone on each server.
    return {_zone_key(name): name for name in available_timezones() - {"localtime", "Factory"}}


def _zone_key(name: str) -> str:
    """A space may stand for an underscore, or for a + that a query string did not escape."""
    return re.sub("[ +]", "_", name.strip().lower())
