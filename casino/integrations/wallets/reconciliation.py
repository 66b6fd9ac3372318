"""A period's transactions with a remote wallet, and how they differ from the operator's own list."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import NamedTuple

from django.db.models import QuerySet
from typing_extensions import TypedDict

from casino.accounts.models import User
from casino.core.errors import Invalid
from casino.core.money import exponent_of
from casino.core.periods import Period
from wallet.models import WalletCall

State = WalletCall.State

MAX_CALLS = 200_000
MAX_FILE_BYTES = 64 * 1024 * 1024
COLUMNS = ("id_provider", "type", "amount")

_ACCEPTED = (State.CLAIMED, State.CLOSED, State.DELIVERED)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class WalletTransactionRow(TypedDict):
    """A bet, win or rollback. `id_provider` is our id, and `remote_id` the wallet's, once it has accepted it."""

    at: datetime
    brand: str
    player: str
    external_id: str | None
    currency: str
    hand: str | None
    round: str
    call: str
    id_provider: str
    remote_id: str | None
    type: str
    amount: int
    original_id_provider: str | None
    state: str


class Difference(NamedTuple):
    id_provider: str
    detail: str


class Booked(NamedTuple):
    """A line of the operator's list. The amount is in the main unit, and a rollback may have none."""

    id_provider: str
    type: str
    amount: Decimal | None


def wallet_transactions(
    period: Period, *, brand: str | None = None, player: str | None = None, table: str | None = None
) -> list[WalletTransactionRow]:
    lookups = {
        "created_at__gte": period.since,
        "created_at__lt": period.until,
        "wallet": brand,
        "account": player,
        "table": table,
    }
    calls = WalletCall.objects.filter(**{name: value for name, value in lookups.items() if value})
    if calls.order_by()[MAX_CALLS : MAX_CALLS + 1].exists():
        raise Invalid("since", f"The period has more than {MAX_CALLS:,} calls. Give a shorter one.")
    return [row | {"at": row["at"].astimezone(period.zone)} for row in _rows(calls)]


def _rows(calls: QuerySet[WalletCall]) -> list[WalletTransactionRow]:
    external_ids = dict(User.objects.filter(id__in=calls.values("account")).values_list("id", "external_id"))
    return [
        WalletTransactionRow(
            at=call.created_at,
            brand=call.wallet,
            player=call.account,
            external_id=external_ids.get(call.account),
            currency=call.currency,
            hand=call.hand,
            round=call.round,
            call=str(call.id),
            id_provider=each["id"],
            remote_id=each.get("remote_id") or None,
            type=each["type"],
            amount=each["amount"],
            original_id_provider=each.get("original"),
            state=call.state,
        )
        for call in calls.order_by("id").iterator()
        for each in call.transactions
    ]


def undelivered(brand: str) -> list[WalletTransactionRow]:
    """Return what the wallet has still not accepted, whatever its date."""
    return _rows(WalletCall.objects.in_state(*WalletCall.UNDELIVERED).filter(wallet=brand))


def differences(
    brand: str, rows: Iterable[WalletTransactionRow], theirs: Iterable[Booked]
) -> Iterator[Difference]:
    """Compare a period's rows with the operator's list. A line of theirs from outside the period is looked up."""
    ours, booked = {row["id_provider"]: row for row in rows}, set[str]()
    for line in theirs:
        if line.id_provider in booked:
            yield Difference(line.id_provider, "The operator lists it more than once.")
        elif detail := _difference(ours.get(line.id_provider) or _look_up(brand, line.id_provider), line):
            yield Difference(line.id_provider, detail)
        booked.add(line.id_provider)
    for key, row in ours.items():
        original = row["original_id_provider"]
        # A wallet need not book the rollback of a bet that never reached it.
        had_effect = not original or original in booked or original not in ours
        if row["state"] in _ACCEPTED and had_effect and key not in booked:
            yield Difference(
                key, f"The wallet accepted this {row['type']}, but the operator does not list it."
            )


def read_booked(text: str) -> list[Booked]:
    """Read the operator's CSV. Its cells are separated by commas, semicolons or tabs."""
    text = re.sub(r"\Asep=.\r?\n", "", text.lstrip())
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        header = [name.strip().lower().replace(" ", "_") for name in next(reader, [])]
        if any(header.count(name) != 1 for name in COLUMNS):
            raise Invalid(
                "file", f"The first line must name each of these columns once: {', '.join(COLUMNS)}."
            )
        return [_booked(header, cells, delimiter) for cells in reader if "".join(cells).strip()]
    except (csv.Error, ValueError) as error:
        raise Invalid("file", f"Line {reader.line_num} cannot be read: {error}.") from None


def _booked(header: list[str], cells: list[str], delimiter: str) -> Booked:
    if "".join(cells[len(header) :]).strip():
        raise ValueError("it has more cells than the first line")
    row = dict(zip(header, cells, strict=False))
    key, kind, amount = (row.get(name, "").strip().lower() for name in COLUMNS)
    if not key or kind not in ("bet", "win", "rollback"):
        raise ValueError("it needs an id_provider, and a type of bet, win or rollback")
    return Booked(key, kind, None if kind == "rollback" and not amount else _decimal(amount, delimiter))


def _decimal(text: str, delimiter: str) -> Decimal:
    """Read an amount without its sign, since some books write a bet as negative."""
    digits = "".join(text.lstrip("+-−").split())
    if re.fullmatch(r"[0-9]{1,3}(,[0-9]{3})+\.[0-9]+", digits):
        digits = digits.replace(",", "")
    elif re.fullmatch(r"[0-9]{1,3}(\.[0-9]{3})+,[0-9]+", digits):
        digits = digits.replace(".", "").replace(",", ".")
    elif delimiter == ";":
        # Spreadsheets separate by semicolons where the comma is the decimal mark.
        digits = digits.replace(",", ".")
    if not re.fullmatch(r"[0-9]{1,20}(\.[0-9]{1,20})?(e[-+]?[0-9]{1,2})?", digits):
        raise ValueError(f"{text[:40]!r} is ambiguous or not an amount. Write it like 1250.50")
    return Decimal(digits)


def _look_up(brand: str, key: str) -> WalletTransactionRow | None:
    if not re.fullmatch("0[0-9a-f]{31}", key):
        return None
    # Each id starts with the time of a debit in its round.
    debits = WalletCall.objects.filter(created_at=_EPOCH + timedelta(microseconds=int(key[:14], 16)))
    calls = WalletCall.objects.filter(wallet=brand, round__in=debits.values("round"))
    return next((row for row in _rows(calls) if row["id_provider"] == key), None)


def _difference(row: WalletTransactionRow | None, line: Booked) -> str | None:
    if row is None:
        return "The operator lists it, but it was never sent."
    amount = Decimal(row["amount"]).scaleb(-exponent_of(row["currency"]))
    if row["type"] != line.type:
        return f"It is a {row['type']} here, and a {line.type} for the operator."
    if line.amount not in (None, amount):
        return f"It is {amount:f} {row['currency']} here, and {line.amount:f} for the operator."
    if row["state"] in (State.REFUSED, State.PARKED):
        return "The wallet refused it, but the operator lists it."
    return None
