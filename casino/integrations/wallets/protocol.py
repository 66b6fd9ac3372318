"""The wire format of a remote wallet: its signature, requests and answers. Nothing else knows them."""

import hmac
import re
import threading
import time
from collections import Counter
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import to_json

from casino.accounts import brands
from casino.accounts.models import Brand, User
from casino.core.money import exponent_of, format_money
from casino.core.waiting import Steps
from casino.integrations import outbound
from casino.integrations.wallets import metrics
from wallet.models import WalletCall

SIGNATURE_HEADER = "X-REQUEST-SIGN"
MAX_IN_FLIGHT = 64

TOO_LITTLE_MONEY = "100"
OVER_A_LIMIT = ("105", "106")
BAD_SIGNATURE = "403"
ALREADY_ROLLED_BACK = "409"

_MAX_SAFE_INTEGER = 2**53 - 1
_DECIMAL = r"^-?[0-9]{1,30}(\.[0-9]{1,30})?$"

# This process's calls that have not ended, by brand.
_in_flight = Counter[str]()
_in_flight_lock = threading.Lock()


@dataclass(frozen=True)
class Accepted:
    balance: int
    remote_ids: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Refused:
    """The wallet plainly did not carry the call out."""

    api_code: str
    balance: int | None = None

    def __str__(self) -> str:
        return f"Refused with code {self.api_code}."


@dataclass(frozen=True)
class Unknown:
    """The call may have taken effect, or may yet."""

    cause: str

    def __str__(self) -> str:
        return self.cause


Outcome = Accepted | Refused | Unknown


def sign(body: bytes, secret: str) -> str:
    return hmac.new(secret.encode(), body, "sha256").hexdigest()


def is_busy(brand: str) -> bool:
    return _in_flight[brand] >= MAX_IN_FLIGHT


@dataclass(frozen=True)
class RemoteAccount:
    """One account in a brand's wallet. Each call ends within its `seconds`."""

    brand: str
    url: str
    secret: str = field(repr=False)
    account_id: str

    @classmethod
    def of(cls, brand: Brand, account_id: str) -> "RemoteAccount":
        wallet = brands.wallet_of(brand)
        assert wallet is not None
        return cls(brand.slug, wallet.url, wallet.secret, account_id)

    @classmethod
    def of_player(cls, player: str) -> "RemoteAccount":
        user = User.objects.select_related("brand").get(id=player)
        return cls.of(user.brand, user.external_id or "")

    def balance(self, *, currency: str, table: str, session: str, seconds: float) -> Steps[Outcome]:
        return self._post("balance", {"currency": currency, "game_id": table, "session_id": session}, seconds)

    def send(self, call: WalletCall, *, seconds: float) -> Steps[Outcome]:
        body: dict[str, Any] = {"currency": call.currency, "session_id": call.session}
        body["round_id_provider" if call.route == WalletCall.Route.ROLLBACK else "round_id"] = call.round
        if call.route != WalletCall.Route.FINISH:
            transactions = [_on_the_wire(each, call.currency) for each in call.transactions]
            body |= {"game_id": call.table, "finished": call.finished, "transactions": transactions}
        return self._post(call.route, body, seconds)

    def _post(self, route: str, fields: dict[str, Any], seconds: float) -> Steps[Outcome]:
        body = to_json({"account_id": self.account_id, **fields})
        url, mark, query = self.url.partition("?")
        headers = {SIGNATURE_HEADER: sign(body, self.secret)}
        future = outbound.post(f"{url.rstrip('/')}/{route}{mark}{query}", body, headers, seconds=seconds)
        self._count(1)
        started, seconds_taken = time.perf_counter(), metrics.CALL_SECONDS.labels(self.brand)
        future.add_done_callback(lambda _: self._count(-1))
        future.add_done_callback(lambda _: seconds_taken.observe(time.perf_counter() - started))
        yield future
        sent = [each["id_provider"] for each in fields.get("transactions", ())]
        outcome = _outcome_of(future.result(), fields["currency"], sent if route == "betwin" else [])
        metrics.CALLS.labels(self.brand, type(outcome).__name__.lower()).inc()
        return outcome

    def _count(self, change: int) -> None:
        with _in_flight_lock:
            _in_flight[self.brand] += change


def _on_the_wire(transaction: dict[str, Any], currency: str) -> dict[str, str]:
    sent = {"id_provider": transaction["id"], "type": transaction["type"]}
    if transaction["type"] == "rollback":
        return sent | {"original_id_provider": transaction["original"]}
    return sent | {"amount": format_money(transaction["amount"], currency).replace(",", "")}


class _Shape(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class _Receipt(_Shape):
    id_provider: str
    id: Annotated[str, Field(max_length=255, pattern=r"^[^\x00-\x1f]*$")] | None = None


class _Success(_Shape):
    balance: Annotated[str, Field(pattern=_DECIMAL)]
    transactions: list[_Receipt] | None = None


class _Meta(_Shape):
    api_code: Annotated[str, Field(pattern=r"^[1-46-9][0-9]{2}$")]
    balance: str | None = None


class _Failure(_Shape):
    meta: _Meta


def _outcome_of(answer: outbound.Answer, currency: str, must_list: list[str]) -> Outcome:
    try:
        if answer.status == 200:
            success = _Success.model_validate_json(answer.body)
            ids = {each.id_provider: each.id or "" for each in success.transactions or ()}
            if ids.keys() >= set(must_list):
                return Accepted(_minor_units(success.balance, currency), ids)
            return Unknown("The answer does not list every transaction.")
        if answer.status == 400:
            meta = _Failure.model_validate_json(answer.body).meta
            has_balance = meta.balance and re.fullmatch(_DECIMAL, meta.balance)
            return Refused(meta.api_code, _minor_units(has_balance[0], currency) if has_balance else None)
    except ValidationError:
        return Unknown(f"The answer, with status {answer.status}, cannot be read.")
    return Unknown(answer.failure or f"The answer has status {answer.status}.")


def _minor_units(decimal: str, currency: str) -> int:
    """Read a balance as what can be bet: finer decimals are dropped, and a debt is nothing."""
    units, _, fraction = decimal.partition(".")
    exponent = exponent_of(currency)
    return max(0, min(int(units + fraction.ljust(exponent, "0")[:exponent]), _MAX_SAFE_INTEGER))
