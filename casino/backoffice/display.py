"""Values as the admin shows them. Whatever is not made safe here is escaped by the templates."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import urlencode

from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from casino.accounts.models import ApiKey, User
from casino.backoffice.money import in_units

NOTHING = "–"
# The start of an id is its time in microseconds. A search takes it for the whole.
SHORT_ID_LENGTH = 14
_MOST_NAMES = 3


class Number(SafeString):
    """A column of these is aligned to the right."""


@dataclass(frozen=True)
class Panel:
    """A titled table. Without `headings`, each row is a label and its value."""

    title: str
    rows: Sequence[Sequence[object]]
    headings: Sequence[str] = ()
    empty: str = "None."
    note: str = ""
    more: str = ""
    half: bool = False

    @property
    def columns(self) -> list[tuple[str, bool]]:
        """Each heading, and whether it stands over numbers."""
        return [
            (heading, any(isinstance(row[index], Number) for row in self.rows))
            for index, heading in enumerate(self.headings)
        ]


def url(name: str, *arguments: object, **query: object) -> str:
    return reverse(f"admin:{name}", args=arguments) + (f"?{urlencode(query)}" if query else "")


def link(text: object, address: str) -> str:
    return format_html('<a href="{}">{}</a>', address, text)


def number(text: str, *, negative: bool = False) -> str:
    return Number(format_html('<span class="number{}">{}</span>', " negative" if negative else "", text))


def money(cents: int | None, *, signed: bool = False) -> str:
    return number(NOTHING) if cents is None else number(in_units(cents, signed=signed), negative=cents < 0)


def count(value: int | None) -> str:
    return number(NOTHING if value is None else f"{value:,}")


def trouble(value: int) -> str:
    """A count that should be zero."""
    return number(f"{value:,}", negative=value > 0)


def percent(fraction: float | None, *, decimals: int = 4) -> str:
    return number(NOTHING) if fraction is None else number(f"{fraction:.{decimals}%}", negative=fraction < 0)


def when(moment: datetime | None) -> str:
    return format_html("<time>{}</time>", f"{moment:%Y-%m-%d %H:%M:%S}") if moment else NOTHING


def code(text: object) -> str:
    return format_html("<code>{}</code>", text) if text else NOTHING


def document(value: object) -> str:
    if value is None:
        return NOTHING
    return format_html("<pre>{}</pre>", json.dumps(value, indent=2, ensure_ascii=False))


def words(name: str) -> str:
    return name.replace("_", " ").capitalize()


def badge(state: str) -> str:
    return format_html('<span class="badge {}">{}</span>', state, words(state))


def badges(states: Iterable[str]) -> str:
    return format_html_join(" ", "{}", ((badge(state),) for state in states))


def yes_or_no(value: bool) -> str:
    return "Yes" if value else "No"


def short_id(key: str) -> str:
    return code(key[:SHORT_ID_LENGTH])


def hand_link(hand_id: str | None) -> str:
    return link(short_id(hand_id), url("hands_detail", hand_id)) if hand_id else NOTHING


def seed_link(digest: str) -> str:
    return link(code(digest), url("seeds_detail", digest))


def table_link(slug: str | None) -> str:
    return link(slug, url("tables_detail", slug)) if slug else NOTHING


def ruleset_link(slug: str | None) -> str:
    return link(slug, url("rulesets_detail", slug)) if slug else NOTHING


class Names:
    """Links for a page's mentions, read together. A mention is a player's id, or `KIND:ID`."""

    def __init__(self, mentions: Iterable[str]) -> None:
        ids = {mention.rpartition(":")[2] for mention in mentions} | {""}
        users = User.objects.filter(id__in=ids).values_list("id", "username")
        self._names = dict(users.union(ApiKey.objects.filter(id__in=ids).values_list("id", "name"), all=True))

    def text(self, mention: str) -> str:
        return self._names.get(mention.rpartition(":")[2], mention)

    def links(self, mentions: Sequence[str]) -> str:
        shown = format_html_join(", ", "{}", ((self.link(mention),) for mention in mentions[:_MOST_NAMES]))
        more = len(mentions) - _MOST_NAMES
        return format_html("{} and {} more", shown, more) if more > 0 else shown

    def link(self, mention: str) -> str:
        kind, key = mention.split(":", 1) if ":" in mention else ("", mention)
        match kind:
            case "" | "player" if key in self._names:
                return link(self._names[key], url("players_detail", key))
            case "key":
                return f"{self.text(key)} (API key)"
            case "hand":
                return hand_link(key)
            case "table":
                return table_link(key)
            case "ruleset":
                return ruleset_link(key)
            case "staff":
                return self.text(key)
        return mention
