"""Each kind of fact as a journal record. The fields and their order are a stored format: docs/journal.md."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from casino.accounts.models import PlayerActivity, StaffAction
from casino.core.db.damage import readable
from casino.core.periods import rfc3339
from fairness.models import Commitment, Reveal
from games.engine.codec import HAND_STARTS
from games.models import Event, PublishedRuleSet
from wallet.models import HOUSE_ACCOUNTS, Entry, HoldChange, ProtectionChange, Transfer, WalletCallChange

# The kind of record for a fact that was deleted, or made unreadable, before it reached the journal.
LOST = "lost"

_PLAYER_ENTRY_FIELDS = ("seat", "bet", "number", "balance", "wagered", "lost", "deposited")
_ONE_PLAYER_EVENTS = (
    "player_sat",
    "player_left",
    "bet_placed",
    "bet_withdrawn",
    "offer_changed",
    "bank_released",
)
# Some readers end a line at these, and JSON allows them unescaped.
_LINE_BREAKS = [(character.encode(), b"\\u%04x" % ord(character)) for character in "\x85\u2028\u2029"]


class Fact(NamedTuple):
    """A `JournalRecord` without its place in the chain. `fields` is its JSON, without the braces."""

    at: datetime
    kind: str
    type: str
    key: str
    hand: str | None
    player: str | None
    table: str | None
    currency: str | None
    credited: int | None
    debited: int | None
    fields: bytes


def read(wanted: Iterable[tuple[str, str]]) -> dict[tuple[str, str], Fact]:
    """Return facts by kind and key, as their rows are now. One that has no readable row is left out."""
    keys = defaultdict(list)
    for kind, key in wanted:
        keys[kind].append(key)
    return {
        (kind, fact.key): fact
        for kind, reader in _READERS.items()
        if kind in keys
        for fact in readable(reader, keys[kind])
    }


def lost(kind: str, key: str, at: datetime) -> Fact:
    return _fact(at, LOST, kind, key, {})


def _rows(model: Any, keys: Sequence[str], columns: str) -> Iterable[tuple[Any, ...]]:
    """Read each row's key, its time and these columns."""
    rows: Iterable[tuple[Any, ...]] = model.objects.filter(pk__in=keys).values_list(
        "pk", "at", *columns.split()
    )
    return rows


def _fact(
    at: datetime,
    kind: str,
    type_name: str,
    key: object,
    fields: dict[str, object],
    *,
    data: str | None = None,
    hand: str | None = None,
    player: str | None = None,
    table: str | None = None,
    money: tuple[str | None, int | None, int | None] = (None, None, None),
) -> Fact:
    """`data` is stored JSON, which goes into the line byte for byte."""
    key = str(key)
    text = to_json({"at": rfc3339(at), "kind": kind, "type": type_name, "id": key, **fields})[1:-1]
    if data is not None:
        text += b',"data":' + _one_json_line(data)
    if not text.isascii():
        for character, escaped in _LINE_BREAKS:
            text = text.replace(character, escaped)
    return Fact(at, kind, type_name, key, hand, player, table, *money, text)


def _one_json_line(data: str) -> bytes:
    """A damaged row is recorded as a string. It must not stop the journal, nor break the lines around it."""
    try:
        from_json(data, allow_inf_nan=False)
    except ValueError:
        return to_json(data)
    return to_json(data) if "\n" in data or "\r" in data else data.encode()


def _sorted(value: Any) -> Any:
    """Sort the keys of a JSON column's value, since the two databases keep them in different orders."""
    if isinstance(value, dict):
        return {key: _sorted(value[key]) for key in sorted(value)}
    return [_sorted(item) for item in value] if isinstance(value, list) else value


def _table_of(owner: str) -> str | None:
    """Return the slug in the name of a stream, a seed's owner, a hold's purpose or a staff action's subject."""
    return owner[6:].removesuffix("/bank") if owner.startswith("table:") else None


def _text_in(data: str | bytes, field: str) -> str | None:
    try:
        value = from_json(data)[field]
    except (ValueError, LookupError, TypeError):
        return None
    return value[:100] if isinstance(value, str) else None


def _events(keys: Sequence[str]) -> Iterator[Fact]:
    columns = "type stream number version hand data"
    for key, at, type_name, stream, number, version, hand, data in _rows(Event, keys, columns):
        table = _text_in(data, "table") if type_name in HAND_STARTS else None if hand else _table_of(stream)
        player = _text_in(data, "player") if type_name in _ONE_PLAYER_EVENTS else None
        fields = {"stream": stream, "number": number, "version": version, "hand": hand}
        yield _fact(at, "event", type_name, key, fields, data=data, hand=hand, player=player, table=table)


def _transfers(keys: Sequence[str]) -> Iterator[Fact]:
    entries = defaultdict(list)
    rows = Entry.objects.filter(transfer__in=keys).order_by("id")
    for transfer, account, kind, amount, *rest in rows.values_list(
        "transfer", "account", "kind", "amount", *_PLAYER_ENTRY_FIELDS
    ):
        given = {
            name: value for name, value in zip(_PLAYER_ENTRY_FIELDS, rest, strict=True) if value is not None
        }
        entries[transfer].append({"account": account, "kind": kind, "amount": amount, **given})

    columns = "kind currency hand reference reason brand"
    for key, at, kind, currency, hand, reference, reason, brand in _rows(Transfer, keys, columns):
        of_players = [entry for entry in entries[key] if entry["account"] not in HOUSE_ACCOUNTS]
        credited = sum(entry["amount"] for entry in of_players if entry["amount"] > 0)
        debited = -sum(entry["amount"] for entry in of_players if entry["amount"] < 0)
        fields = {"currency": currency, "hand": hand, "reference": reference, "reason": reason}
        if brand:
            fields["brand"] = brand
        yield _fact(
            at,
            "transfer",
            kind,
            key,
            {**fields, "entries": entries[key]},
            # An adjustment may name a hand, but is no part of it.
            hand=hand if kind == "settlement" else None,
            player=of_players[0]["account"] if of_players and kind != "settlement" else None,
            money=(currency, credited, debited),
        )


def _holds(keys: Sequence[str]) -> Iterator[Fact]:
    columns = "kind hold account purpose amount exposure hand"
    for key, at, kind, hold, player, purpose, amount, exposure, hand in _rows(HoldChange, keys, columns):
        fields = {"hold": hold, "player": player, "purpose": purpose, "amount": amount, "exposure": exposure}
        table = None if hand else _table_of(purpose)
        yield _fact(at, "hold", kind, key, {**fields, "hand": hand}, hand=hand, player=player, table=table)


def _protections(keys: Sequence[str]) -> Iterator[Fact]:
    columns = "kind account by limits suspended excluded_until"
    for key, at, kind, player, by, limits, suspended, until in _rows(ProtectionChange, keys, columns):
        fields = {"player": player, "by": by, "limits": _sorted(limits), "suspended": suspended}
        fields["excluded_until"] = until and rfc3339(until)
        yield _fact(at, "protection", kind, key, fields, player=player)


def _wallet_calls(keys: Sequence[str]) -> Iterator[Fact]:
    names = ("call", "player", "currency", "round", "hand", "route", "transactions", "finished", "outcome")
    columns = "kind call account currency round hand route transactions finished outcome"
    for key, at, kind, *values in _rows(WalletCallChange, keys, columns):
        fields = dict(zip(names, map(_sorted, values), strict=True))
        yield _fact(at, "wallet_call", kind, key, fields, hand=fields["hand"], player=fields["player"])


def _commitments(keys: Sequence[str]) -> Iterator[Fact]:
    for key, at, owner, number in _rows(Commitment, keys, "owner number"):
        yield _seed_fact(at, "commitment", "seed_committed", key, owner, {"number": number})


def _reveals(keys: Sequence[str]) -> Iterator[Fact]:
    for key, at, owner, seed, hands, reason in _rows(Reveal, keys, "owner server_seed hands reason"):
        fields = {"server_seed": seed, "hands": hands, "reason": reason}
        yield _seed_fact(at, "reveal", "seed_revealed", key, owner, fields)


def _seed_fact(
    at: datetime, kind: str, type_name: str, key: str, owner: str, fields: dict[str, object]
) -> Fact:
    table = _table_of(owner)
    fields = {"owner": owner, **fields}
    return _fact(at, kind, type_name, key, fields, player=None if table else owner, table=table)


def _rulesets(keys: Sequence[str]) -> Iterator[Fact]:
    for key, at, document in _rows(PublishedRuleSet, keys, "document"):
        yield _fact(at, "ruleset", "ruleset_published", key, {}, data=document)


def _staff_actions(keys: Sequence[str]) -> Iterator[Fact]:
    columns = "action actor role subject reason before after"
    for key, at, action, actor, role, subject, reason, before, after in _rows(StaffAction, keys, columns):
        fields = {"actor": actor, "role": role, "subject": subject, "reason": reason}
        what, _, name = subject.partition(":")
        yield _fact(
            at,
            "staff_action",
            action,
            key,
            {**fields, "before": _sorted(before), "after": _sorted(after)},
            hand=name if action == "hand_voided" else None,
            player=name if what == "player" else None,
            table=_table_of(subject),
        )


def _activities(keys: Sequence[str]) -> Iterator[Fact]:
    for key, at, kind, player, data in _rows(PlayerActivity, keys, "kind player data"):
        fields = {"player": player, "data": _sorted(data)}
        yield _fact(at, "activity", kind, key, fields, player=player, table=_text_in(to_json(data), "table"))


_READERS: dict[str, Callable[[Sequence[str]], Iterator[Fact]]] = {
    "event": _events,
    "transfer": _transfers,
    "hold": _holds,
    "protection": _protections,
    "commitment": _commitments,
    "reveal": _reveals,
    "ruleset": _rulesets,
    "staff_action": _staff_actions,
    "activity": _activities,
    "wallet_call": _wallet_calls,
}
