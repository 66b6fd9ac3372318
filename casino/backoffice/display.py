"""Formats values as HTML. The templates escape whatever is not marked safe here."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import urlencode

from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.text import Truncator

from casino.accounts.models import ApiKey, User
from casino.core.money import format_money

NOTHING = "–"
# An id starts with its time in microseconds, so this much of it is enough for a search.
SHORT_ID_LENGTH = 14
_MOST_NAMES = 3


class Number(SafeString):
    """HTML for a number. A column of these is aligned to the right."""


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


def money(amount: int | None, currency: str, *, signed: bool = False) -> str:
    if amount is None:
        return number(NOTHING)
    return number(format_money(amount, currency, signed=signed), negative=amount < 0)


def count(value: int | None) -> str:
    return number(NOTHING if value is None else f"{value:,}")


def percent(fraction: float | None, *, decimals: int = 4) -> str:
    return number(NOTHING) if fraction is None else number(f"{fraction:.{decimals}%}", negative=fraction < 0)


def when(moment: datetime | None) -> str:
    return (
        format_html("<time>{}</time>", f"{timezone.localtime(moment):%Y-%m-%d %H:%M:%S}")
        if moment
        else NOTHING
    )


def local_time(moment: datetime) -> str:
    """A time with its zone, for use in a sentence."""
    return f"{timezone.localtime(moment):%Y-%m-%d %H:%M %Z}"


def excerpt(text: str | None) -> str:
    return Truncator(text).chars(80) if text else NOTHING


def code(text: object) -> str:
    return format_html("<code>{}</code>", text) if text else NOTHING


def document(value: object) -> str:
    if value is None:
        return NOTHING
    return format_html("<pre>{}</pre>", json.dumps(value, indent=2, ensure_ascii=False))


def words(name: str) -> str:
    return name.replace("_", " ").capitalize()


def badge(state: str, *, plain: bool = False) -> str:
    return format_html('<span class="badge {}">{}</span>', "" if plain else state, words(state))


def yes_or_no(value: bool) -> str:
    return "Yes" if value else "No"


def short_id(key: str) -> str:
    return code(key[:SHORT_ID_LENGTH])


def hand_link(hand_id: str | None) -> str:
    return link(short_id(hand_id), url("hands_detail", hand_id)) if hand_id else NOTHING


def table_link(slug: str | None) -> str:
    return link(slug, url("tables_detail", slug)) if slug else NOTHING


def ruleset_link(slug: str | None) -> str:
    return link(slug, url("rulesets_detail", slug)) if slug else NOTHING


class Names:
    """Turns ids into names and links, with one query for a page. A mention is a player's id, or `KIND:ID`."""

    def __init__(self, mentions: Iterable[str]) -> None:
        ids = {mention.rpartition(":")[2] for mention in mentions}
        users = User.objects.filter(id__in=ids).values_list("id", "username")
        self._names = dict(users.union(ApiKey.objects.filter(id__in=ids).values_list("id", "name"), all=True))

    def text(self, mention: str) -> str:
        return self._names.get(mention.rpartition(":")[2], mention)

    def links(self, mentions: Sequence[str]) -> str:
        shown = format_html_join(", ", "{}", ((self.link(mention),) for mention in mentions[:_MOST_NAMES]))
        more = len(mentions) - _MOST_NAMES
        return format_html("{} and {} more", shown, more) if more > 0 else shown

    def link(self, mention: str | None) -> str:
        if not mention:
            return NOTHING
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
            case "brand":
                return link(f"{key} (brand)", url("brands_detail", key))
            case "wallet_call" if key.isdecimal():
                return link(f"Wallet call {key}", url("wallet_calls_detail", key))
            case "staff":
                return self.text(key)
        return mention
