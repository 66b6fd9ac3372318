"""Each kind of fact as a journal record. The fields and their order are a stored format: docs/events.md."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from casino.core.periods import rfc3339
from wallet import sql
from wallet.models import HOUSE_ACCOUNTS

# A fact that was deleted before it reached the journal leaves a record of this kind.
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
    """Facts by kind and key, as their rows are now. One that has no row is left out."""
    keys = defaultdict(list)
    for kind, key in wanted:
        keys[kind].append(key)
    return {
        (kind, fact.key): fact
        for kind, reader in _READERS.items()
        if kind in keys
        for fact in reader(keys[kind])
    }


def lost(kind: str, key: str, at: datetime) -> Fact:
    return _fact(at, LOST, kind, key, {})


def among(column: str, keys: Sequence[object], sql_type: str) -> tuple[str, list[object]]:
    """A condition with one parameter however many keys there are, and that parameter."""
    if sql.on_postgresql():
        return f"{column} = ANY(ARRAY(SELECT json_array_elements_text(%s)::{sql_type}))", [list(keys)]
    return f"{column} IN (SELECT CAST(value AS {sql_type}) FROM json_each(%s))", [list(keys)]


def _rows(table: str, columns: str, keys: Sequence[str], key_type: str = "text") -> list[tuple[Any, ...]]:
    """The first of the columns is the key."""
    if key_type == "bigint":
        keys = [key for key in keys if key.isascii() and key.isdecimal() and len(key) < 19]
    condition, parameters = among(columns.partition(",")[0], keys, key_type)
    return sql.query(f"SELECT {columns} FROM {table} WHERE {condition}", parameters)


def _fact(
    at: datetime | str,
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
    moment, key = sql.moment(at), str(key)
    text = to_json({"at": rfc3339(moment), "kind": kind, "type": type_name, "id": key, **fields})[1:-1]
    if data is not None:
        text += b',"data":' + _one_json_line(data)
    if not text.isascii():
        for character, escaped in _LINE_BREAKS:
            text = text.replace(character, escaped)
    return Fact(moment, kind, type_name, key, hand, player, table, *money, text)


def _one_json_line(data: str) -> bytes:
    """A damaged row is recorded as a string. It must not stop the journal, nor break the lines around it."""
    try:
        from_json(data, allow_inf_nan=False)
    except ValueError:
        return to_json(data)
    return to_json(data) if "\n" in data or "\r" in data else data.encode()


def _sorted(stored: str | None) -> Any:
    """The two databases keep the keys of a JSON column in different orders."""
    return None if stored is None else json.loads(stored, object_pairs_hook=lambda pairs: dict(sorted(pairs)))


def _table_of(owner: str) -> str | None:
    """From the name of a stream, a seed's owner, a hold's purpose or a staff action's subject."""
    return owner[6:].removesuffix("/bank") if owner.startswith("table:") else None


def _text_in(data: str, field: str) -> str | None:
    try:
        value = from_json(data)[field]
    except (ValueError, LookupError, TypeError):
        return None
    return value[:100] if isinstance(value, str) else None


def _events(keys: Sequence[str]) -> Iterator[Fact]:
    columns = "id, at, type, stream, number, version, hand, data"
    for key, at, type_name, stream, number, version, hand, data in _rows(
        "games_event", columns, keys, "bigint"
    ):
        table = _text_in(data, "table") if type_name == "hand_dealt" else None if hand else _table_of(stream)
        player = _text_in(data, "player") if type_name in _ONE_PLAYER_EVENTS else None
        fields = {"stream": stream, "number": number, "version": version, "hand": hand}
        yield _fact(at, "event", type_name, key, fields, data=data, hand=hand, player=player, table=table)


def _transfers(keys: Sequence[str]) -> Iterator[Fact]:
    entries = defaultdict(list)
    columns = f"transfer_id, id, account, kind, amount, {', '.join(_PLAYER_ENTRY_FIELDS)}"
    for transfer, _, account, kind, amount, *rest in sorted(_rows("wallet_entry", columns, keys)):
        given = {
            name: value for name, value in zip(_PLAYER_ENTRY_FIELDS, rest, strict=True) if value is not None
        }
        entries[transfer].append({"account": account, "kind": kind, "amount": amount, **given})

    columns = "id, at, kind, currency, hand, reference, reason"
    for key, at, kind, currency, hand, reference, reason in _rows("wallet_transfer", columns, keys):
        of_players = [entry for entry in entries[key] if entry["account"] not in HOUSE_ACCOUNTS]
        credited = sum(entry["amount"] for entry in of_players if entry["amount"] > 0)
        debited = -sum(entry["amount"] for entry in of_players if entry["amount"] < 0)
        fields = {"currency": currency, "hand": hand, "reference": reference, "reason": reason}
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
    columns = "id, at, kind, hold, account, purpose, amount, exposure, hand"
    for key, at, kind, hold, player, purpose, amount, exposure, hand in _rows(
        "wallet_holdchange", columns, keys, "bigint"
    ):
        fields = {"hold": hold, "player": player, "purpose": purpose, "amount": amount, "exposure": exposure}
        table = None if hand else _table_of(purpose)
        yield _fact(at, "hold", kind, key, {**fields, "hand": hand}, hand=hand, player=player, table=table)


def _protections(keys: Sequence[str]) -> Iterator[Fact]:
    columns = 'id, at, kind, account, "by", limits, suspended, excluded_until'
    for key, at, kind, player, by, limits, suspended, until in _rows(
        "wallet_protectionchange", columns, keys, "bigint"
    ):
        fields = {"player": player, "by": by, "limits": _sorted(limits), "suspended": bool(suspended)}
        fields["excluded_until"] = until and rfc3339(sql.moment(until))
        yield _fact(at, "protection", kind, key, fields, player=player)


def _commitments(keys: Sequence[str]) -> Iterator[Fact]:
    for key, at, owner, number in _rows("fairness_commitment", "server_seed_hash, at, owner, number", keys):
        yield _seed_fact(at, "commitment", "seed_committed", key, owner, {"number": number})


def _reveals(keys: Sequence[str]) -> Iterator[Fact]:
    columns = "server_seed_hash, at, owner, server_seed, hands, reason"
    for key, at, owner, seed, hands, reason in _rows("fairness_reveal", columns, keys):
        fields = {"server_seed": seed, "hands": hands, "reason": reason}
        yield _seed_fact(at, "reveal", "seed_revealed", key, owner, fields)


def _seed_fact(
    at: datetime, kind: str, type_name: str, key: str, owner: str, fields: dict[str, object]
) -> Fact:
    table = _table_of(owner)
    fields = {"owner": owner, **fields}
    return _fact(at, kind, type_name, key, fields, player=None if table else owner, table=table)


def _rulesets(keys: Sequence[str]) -> Iterator[Fact]:
    for key, at, document in _rows("games_publishedruleset", "slug, at, document", keys):
        yield _fact(at, "ruleset", "ruleset_published", key, {}, data=document)


def _staff_actions(keys: Sequence[str]) -> Iterator[Fact]:
    columns = 'id, at, action, actor, role, subject, reason, "before", "after"'
    for key, at, action, actor, role, subject, reason, before, after in _rows(
        "compliance_staffaction", columns, keys, "bigint"
    ):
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
    columns = "id, at, kind, player, data"
    for key, at, kind, player, data in _rows("compliance_playeractivity", columns, keys, "bigint"):
        fields = {"player": player, "data": _sorted(data)}
        yield _fact(at, "activity", kind, key, fields, player=player, table=_text_in(data, "table"))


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
}
