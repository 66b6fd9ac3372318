"""All that is held on a player, as JSON or as a page to read. It names no other player and no member of staff."""

from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from tempfile import TemporaryFile
from typing import Any, Literal, NamedTuple

from django.db.models import QuerySet
from django.http import FileResponse
from pydantic_core import to_json
from typing_extensions import TypedDict

from casino.accounts.actors import Actor
from casino.accounts.models import PlayerActivity, StaffAction, Token, User
from casino.accounts.users import find_player
from casino.compliance import harm
from casino.core.money import format_money
from casino.operations.models import AccessRecord
from casino.serializers import narration
from casino.serializers.readable import Table, html_document
from fairness import seeds
from fairness.models import Reveal
from games import store, timekeeping
from games.engine.hand_state import Hand
from games.models import Participation
from wallet.limits import Limits
from wallet.models import Account, Entry, HoldChange, ProtectionChange, WalletCall

Row = dict[str, Any]
Format = Literal["json", "html"]

_PAGE = 500
_ABOUT = (
    "This is what the casino's game service holds about you. It uses it to run your account, deal and pay your"
    " hands, apply your limits and look for signs of harm. A sign of harm is reviewed by a person, and decides"
    " nothing by itself.",
    "You can ask the operator to correct your details or to erase them. Records of play and money are kept after an"
    " erasure, under your account's id and without your details.",
)


class PersonalData(TypedDict):
    """All that is held on a player. Each list is oldest first, and amounts are in the currency's minor unit."""

    made_at: datetime
    player: Row
    sessions: list[Row]
    activity: list[Row]
    protection: list[Row]
    signs_of_harm: list[Row]
    staff_actions: list[Row]
    looks: list[Row]
    statement: list[Row]
    hands: list[Row]
    holds: list[Row]
    wallet_calls: list[Row]
    revealed_seeds: list[Row]


class _Worded(NamedTuple):
    """A value for JSON, and the same for a reader."""

    value: Any
    text: str


def response(actor: Actor, player: str, form: Format) -> FileResponse:
    """The file is written first, a page of rows at a time, so that a long history takes little memory."""
    actor.require("export")
    held = _Held(find_player(player))
    file = TemporaryFile()  # noqa: SIM115  (the response closes it)
    file.writelines(_as_json(held) if form == "json" else map(str.encode, _as_html(held)))
    file.seek(0)
    content_type = "application/json" if form == "json" else "text/html; charset=utf-8"
    name = f"personal-data-{player}.{form}"
    return FileResponse(file, as_attachment=True, filename=name, content_type=content_type)


class _Held:
    def __init__(self, user: User) -> None:
        self.user, self.id, self.account = user, user.id, Account.objects.get(owner=user.id)
        self.sections: dict[str, tuple[str, Callable[[], Iterator[Row]]]] = {
            "sessions": ("Sessions and links that are still valid", self.sessions),
            "activity": ("Logins, and bets and deposits that were refused", self.activity),
            "protection": ("Limits and blocks, after each change", self.protection),
            "signs_of_harm": ("Signs of harm", self.signs_of_harm),
            "staff_actions": ("What staff did", self.staff_actions),
            "looks": ("When staff looked at your data", self.looks),
            "statement": ("Statement", self.statement),
            "hands": ("Hands", self.hands),
            "holds": ("Money set aside for bets", self.holds),
            "wallet_calls": ("Calls to the operator's wallet", self.wallet_calls),
            "revealed_seeds": ("Revealed server seeds", self.revealed_seeds),
        }

    def player(self) -> Row:
        user, account, seed = self.user, self.account, seeds.read(self.id)
        return {
            **_fields(user, "id username display_name external_id date_of_birth"),
            "brand": user.brand_id,
            "has_password": user.has_usable_password(),
            **_fields(
                user, "is_guest created_at last_login failed_logins locked_until reality_check_minutes"
            ),
            **_fields(user, "closed_at erased_at"),
            **_fields(account, "suspended excluded_until currency"),
            **{
                name: self._money(getattr(account, name))
                for name in ("balance", "held", "deposited", "wagered")
            },
            "net_result": self._money(-account.lost),
            "limits": self._limits(account.limits),
            **_fields(seed, "client_seed server_seed_hash next_server_seed_hash"),
        }

    def sessions(self) -> Iterator[Row]:
        valid = Token.objects.filter(player=self.id, expires_at__gt=timekeeping.now())
        for token in valid.order_by("created_at"):
            yield _fields(token, "created_at expires_at kind") | {"launch": self._details(token.launch)}

    def activity(self) -> Iterator[Row]:
        for row in _each(PlayerActivity.objects.filter(player=self.id)):
            yield {"at": row.at, "kind": _words(row.kind), "details": self._details(row.data)}

    def protection(self) -> Iterator[Row]:
        for row in _each(ProtectionChange.objects.filter(account=self.id)):
            blocks = _fields(row, "by suspended excluded_until")
            yield {"at": row.at, "kind": _words(row.kind), **blocks, "limits": self._limits(row.limits)}

    def signs_of_harm(self) -> Iterator[Row]:
        for alert in _each(harm.alerts_about(self.id)):
            review = {"reviewed_at": alert.acknowledged_at, "review": alert.note}
            yield {"at": alert.raised_at, "evidence": alert.detail, **review}

    def staff_actions(self) -> Iterator[Row]:
        for row in _each(StaffAction.objects.filter(subject=f"player:{self.id}")):
            yield {"at": row.at, "action": _words(row.action), **_fields(row, "role reason")}

    def looks(self) -> Iterator[Row]:
        for row in _each(AccessRecord.objects.filter(player=self.id)):
            yield {"at": row.at, "action": _words(row.action), "role": row.role}

    def statement(self) -> Iterator[Row]:
        for entry in _each(Entry.objects.filter(account=self.id).select_related("transfer"), "number"):
            amounts = {"amount": self._money(entry.amount), "balance": self._money(entry.balance)}
            source = _fields(entry.transfer, "hand reference reason")
            yield {"at": entry.at, "kind": _words(entry.kind), "bet": entry.bet, **amounts, **source}

    def hands(self) -> Iterator[Row]:
        for page in _pages(Participation.objects.filter(player=self.id), "hand"):
            hands = {hand.id: hand for hand in store.read_hands([part.hand for part in page])}
            for part in page:
                amounts = {"staked": self._money(part.staked), "net": self._money(part.net)}
                play = self._play(hands[part.hand]) if part.hand in hands else {}
                yield {"at": part.dealt_at, "id": part.hand, "status": part.status, **amounts, **play}

    def holds(self) -> Iterator[Row]:
        for row in _each(HoldChange.objects.filter(account=self.id)):
            yield {
                "at": row.at,
                "kind": _words(row.kind),
                "amount": self._money(row.amount),
                "hand": row.hand,
            }

    def wallet_calls(self) -> Iterator[Row]:
        for call in _each(WalletCall.objects.of_account(self.id)) if self.account.remote_wallet else ():
            text = ", ".join(
                f"{each['type']} {self._money(each['amount']).text}" for each in call.transactions
            )
            sent = {"transactions": _Worded(call.transactions, text)}
            yield {"at": call.created_at, **_fields(call, "route state hand session"), **sent}

    def revealed_seeds(self) -> Iterator[Row]:
        for reveal in Reveal.objects.filter(owner=self.id).order_by("at"):
            yield _fields(reveal, "at server_seed_hash server_seed hands")

    def _play(self, hand: Hand) -> Row:
        """The hand's public events hold no hidden card, so an open hand shows what a spectator sees."""
        spots = [spot for spot in hand.spots if spot.player == self.id]
        decisions = [decision for spot in spots for decision in spot.decisions]
        said = "\n".join(
            f"{each.street}: {each.action.replace('_', ' ')}{' (out of time)' * each.timed_out}"
            for each in decisions
        )
        return {
            "table": hand.deal.table,
            "cards": _Worded(
                [spot.cards for spot in spots], "; ".join(narration.cards(s.cards) for s in spots)
            ),
            "board": _Worded(hand.board, narration.cards(hand.board)),
            "dealer": _Worded(hand.dealer, narration.cards(hand.dealer)),
            "decisions": _Worded(decisions, said),
            "client_seed": self._own_seed(hand),
        }

    def _own_seed(self, hand: Hand) -> str | None:
        """A live round lists the client seed of each spot and of the bank, by seat."""
        deal = hand.deal
        if not hand.live:
            return deal.fairness.client_seed
        seats = sorted((part.seat, part.player) for part in (*deal.stakes, deal.bank) if part)
        return dict(zip((player for _, player in seats), deal.fairness.client_seeds, strict=False)).get(
            self.id
        )

    def _money(self, amount: int | None) -> _Worded:
        return _Worded(amount, "" if amount is None else format_money(amount, self.account.currency))

    def _limits(self, stored: object) -> _Worded:
        limits = Limits.from_plain(stored)
        money = partial(format_money, currency=self.account.currency)
        lines = [
            f"{each.kind} {money(each.amount)} a {each.period}, set by the {each.by}"
            for each in limits.active
        ]
        lines += [
            f"the {each.by} asked to {'lift' if each.amount is None else f'raise to {money(each.amount)}'}"
            f" the {each.kind} limit for a {each.period}"
            for each in limits.pending
        ]
        return _Worded(limits.to_plain(), "; ".join(lines))

    def _details(self, data: Row | None) -> _Worded:
        def show(name: str, value: Any) -> str:
            if name == "bets":
                return ", ".join(f"{bet} {self._money(stake).text}" for bet, stake in value.items())
            return f"{name.replace('_', ' ')}: {self._money(value).text if name == 'amount' else value}"

        return _Worded(data, "; ".join(show(*item) for item in (data or {}).items() if item[1] is not None))


def _as_json(held: _Held) -> Iterator[bytes]:
    def plain(row: Row) -> bytes:
        return to_json(
            {name: each.value if isinstance(each, _Worded) else each for name, each in row.items()}
        )

    yield b'{"made_at":%b,\n"player":%b' % (to_json(timekeeping.now()), plain(held.player()))
    for name, (_, rows) in held.sections.items():
        yield b',\n"%b":[' % name.encode()
        for index, row in enumerate(rows()):
            yield (b",\n" if index else b"\n") + plain(row)
        yield b"]"
    yield b"}\n"


def _as_html(held: _Held) -> Iterator[str]:
    def worded(row: Row) -> list[object]:
        return [each.text if isinstance(each, _Worded) else each for each in row.values()]

    def tables() -> Iterator[Table]:
        player = held.player()
        yield Table("You and your account", zip(map(_heading, player), worded(player), strict=True))
        for title, rows in held.sections.values():
            yield Table(title, map(worded, rows()), [_heading(name) for name in next(rows(), {})])

    about = [*_ABOUT, f"Amounts are in {held.account.currency}."]
    return html_document(f"Personal data of {held.user.username}", about, tables())


def _heading(name: str) -> str:
    return "Time" if name == "at" else _words(name.removesuffix("_at").removeprefix("is_")).text


def _words(name: str) -> _Worded:
    return _Worded(name, name.replace("_", " ").capitalize())


def _fields(row: object, names: str) -> Row:
    return {name: getattr(row, name) for name in names.split()}


def _pages(rows: QuerySet[Any], key: str) -> Iterator[list[Any]]:
    rest = rows = rows.order_by(key)
    while page := list(rest[:_PAGE]):
        yield page
        rest = rows.filter(**{f"{key}__gt": getattr(page[-1], key)})


def _each(rows: QuerySet[Any], key: str = "id") -> Iterator[Any]:
    for page in _pages(rows, key):
        yield from page
