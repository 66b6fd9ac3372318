"""Builds the bodies of messages from the journal. Each player is named as they are at that moment."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from pydantic_core import to_json

from casino.accounts.models import User
from casino.core.models import Alert
from casino.core.periods import rfc3339
from casino.integrations.webhooks.models import Message
from casino.journal.models import JournalRecord
from games.engine.codec import HAND_STARTS
from games.models import Event, Participation
from wallet.models import Account

Data = dict[str, Any]

# What reading a damaged or missing row raises.
_DAMAGE = (AttributeError, LookupError, TypeError, ValueError)


class _Deal(NamedTuple):
    table: str
    ruleset: str
    currency: str
    bank: str | None
    players: list[str]


class Bodies:
    """Reads what some messages need in a fixed number of queries."""

    def __init__(self, messages: Sequence[Message]) -> None:
        positions = [message.position for message in messages if message.data is None]
        records = JournalRecord.objects.filter(position__in=positions).only(
            "plain_line", "packed_line", "hand"
        )
        self._lines = {record.position: record.line for record in records}
        self._deals = _deals([record.hand for record in records if record.hand])
        players = {message.subject for message in messages if message.subject}
        players.update(player for deal in self._deals.values() for player in deal.players)
        parts = Participation.objects.filter(player__in=players, hand__in=self._deals)
        self._parts = {(part.hand, part.player): part for part in parts}
        users = User.objects.filter(id__in=players).values_list("id", "brand", "external_id")
        self._users = {player: (brand, external_id) for player, brand, external_id in users}
        owners = [message.subject for message in messages if message.type.startswith("player.")]
        self._currencies = dict(Account.objects.filter(owner__in=owners).values_list("owner", "currency"))
        self._alerts = Alert.objects.in_bulk([int(m.subject) for m in messages if m.type == "alert.raised"])

    def of(self, message: Message) -> bytes | None:
        """Return the body, or None if a row that it is made of is damaged or missing."""
        try:
            data = {"position": message.position} | self._data(message)
        except _DAMAGE:
            return None
        return to_json({"type": message.type, "timestamp": rfc3339(message.at), "data": data})

    def _data(self, message: Message) -> Data:
        if message.type == "alert.raised":
            alert = self._alerts[int(message.subject)]
            return {"alert": alert.id, "kind": alert.kind, "subject": alert.subject, "detail": alert.detail}
        if message.data is not None:
            return dict(message.data)
        record: Data = json.loads(self._lines[message.position])
        player = message.subject
        match message.type:
            case "hand.settled":
                return self._hand(record)
            case "hand.voided":
                return self._hand(record) | {"reason": record["data"]["reason"]}
            case "win.large":
                hand = self._hand(record)
                part: Data = {part["player"]: part for part in hand.pop("players")}[player]
                return hand | part | {"net": part["returned"] - part["staked"]}
            case "balance.changed":
                return self._named(player) | _balance_change(record, player)
        about = self._named(player) | {"currency": self._currencies[player]}
        if message.type == "player.limit_reached":
            asked: Data = {name: value for name, value in record["data"].items() if name != "code"}
            return about | {"refused": record["type"].removesuffix("_refused")} | asked
        return about | {name: record[name] for name in ("by", "suspended", "excluded_until", "limits")}

    def _named(self, player: str) -> Data:
        brand, external_id = self._users[player]
        return {"player": player, "brand": brand, "external_id": external_id}

    def _hand(self, record: Data) -> Data:
        hand, deal = record["hand"], self._deals[record["hand"]]
        parts = [self._parts[hand, player] for player in deal.players]
        return {
            "hand": hand,
            "table": deal.table,
            "ruleset": deal.ruleset,
            "currency": deal.currency,
            "bank": deal.bank,
            "players": [
                self._named(part.player) | {"staked": part.staked, "returned": part.staked + part.net}
                for part in parts
            ],
        }


def _deals(hands: list[str]) -> dict[str, _Deal]:
    """Read how each hand started. One whose event is damaged is left out."""
    deals = {}
    for hand, text in Event.objects.filter(hand__in=hands, type__in=HAND_STARTS).values_list("hand", "data"):
        with suppress(*_DAMAGE):
            data = json.loads(text)
            bank = data["bank"] and data["bank"]["player"]
            players = dict.fromkeys([*(stake["player"] for stake in data["stakes"]), *filter(None, [bank])])
            deals[str(hand)] = _Deal(data["table"], data["ruleset"], data["currency"], bank, list(players))
    return deals


def _balance_change(transfer: Data, player: str) -> Data:
    entries = [entry for entry in transfer["entries"] if entry["account"] == player]
    last = max(entries, key=lambda entry: entry["number"])
    return {
        "currency": transfer["currency"],
        "balance": last["balance"],
        "amount": sum(entry["amount"] for entry in entries),
        "kind": transfer["type"],
        "transfer": transfer["id"],
        "hand": transfer["hand"],
        "reference": transfer["reference"],
    }
