"""JSON lines as CSV, a stored format. The last column is the line itself, and the others are read off it."""

import codecs
import csv
import io
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic_core import from_json

from casino.compliance.spreadsheet import cell

Fields = dict[str, Any]

# The accounts that are not players'. They are named here because `verify` can import no model.
HOUSE_ACCOUNTS = HOUSE, CASHIER, REMOTE = "house", "cashier", "remote"


@dataclass(frozen=True)
class Sheet:
    name: str
    columns: tuple[str, ...]
    summarise: Callable[[Fields], Fields]

    def file_name(self, format: str) -> str:
        return f"{self.name}.{format}"

    @property
    def header(self) -> bytes:
        # Without the BOM, Excel reads UTF-8 as the system's own code page.
        return codecs.BOM_UTF8 + _encode([[*self.columns, "record"]])

    def rows(self, lines: Iterable[bytes]) -> bytes:
        return _encode(map(self._cells, lines))

    def _cells(self, line: bytes) -> list[str]:
        summary = self.summarise(from_json(line))
        # A line break in a reason would split the row for tools that read line by line.
        cells = (cell(summary.get(column)).replace("\r", " ").replace("\n", " ") for column in self.columns)
        return [*cells, line.decode()]


def _encode(rows: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    # Quoted, a cell stays whole in a spreadsheet that splits at semicolons and tabs as well as commas.
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue().encode()


def _summarise_record(record: Fields) -> Fields:
    data = _object(record.get("data"))
    summary = {**_object(data.get("fairness")), **data, **record}
    players = [stake["player"] for stake in data.get("stakes", ())]
    if player := _object(data.get("bank")).get("player"):
        players.append(player)
    if record["kind"] == "transfer":
        entries = [entry for entry in record["entries"] if entry["account"] not in HOUSE_ACCOUNTS]
        players = [entry["account"] for entry in entries]
        summary["amount"] = sum(entry["amount"] for entry in entries)
    if record["kind"] == "wallet_call":
        summary["amount"] = sum(each["amount"] for each in record["transactions"])
        summary |= {"action": record["route"], "reference": record["round"], "reason": record["outcome"]}
    for field in ("stream", "owner", "purpose", "subject"):
        what, colon, name = record.get(field, "").partition(":")
        if what in ("table", "player") and colon:
            summary[what] = name.removesuffix("/bank")
        elif field == "owner" and what:
            players.append(what)
    if players:
        summary["player"] = " ".join(dict.fromkeys(players))
    return summary


def _summarise_balance(balance: Fields) -> Fields:
    ends = {f"{end}_{name}": value for end in ("opening", "closing") for name, value in balance[end].items()}
    return {**balance, **ends}


def _object(value: object) -> Fields:
    return value if isinstance(value, dict) else {}


EVENTS = Sheet(
    "events",
    (
        *("position", "at", "kind", "type", "id", "hand", "table", "player", "seat", "action"),
        *("currency", "amount", "client_seed", "nonce", "excluded_until", "actor", "reference", "reason"),
    ),
    _summarise_record,
)
BALANCES = Sheet(
    "balances",
    (
        *("player", "currency", "opening_balance", "closing_balance"),
        *("opening_suspended", "closing_suspended", "opening_excluded_until", "closing_excluded_until"),
    ),
    _summarise_balance,
)
