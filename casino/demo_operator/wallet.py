"""An operator's wallet, in memory. Yours keeps the same three things in a database, under a lock on the account."""

import hmac
import json
import threading
import uuid
from decimal import Decimal
from typing import Any

Json = dict[str, Any]


class Refusal(Exception):
    def __init__(self, api_code: str, message: str) -> None:
        self.meta = {"api_code": api_code, "api_message": message}


class Wallet:
    def __init__(self, secret: str, currency: str, balances: dict[str, Decimal]) -> None:
        self.secret, self.currency, self.balances = secret, currency, balances
        self._lock = threading.Lock()
        # By `id_provider`: what it added to the balance, our own id for it, and the balance that we answered.
        self._done: dict[str, tuple[Decimal, str, Decimal]] = {}
        self._rolled_back: set[str] = set()

    def deposit(self, account: str, amount: Decimal) -> None:
        with self._lock:
            self.balances[account] += amount

    def answer(self, route: str, body: bytes, signature: str) -> tuple[int, Json]:
        """Return the status and the body of the answer to one of the casino's calls."""
        routes = {"betwin": self._bet_and_win, "rollback": self._roll_back}
        try:
            # The signature is over the bytes as they came, so check it before parsing them.
            expected = hmac.new(self.secret.encode(), body, "sha256").hexdigest()
            if not hmac.compare_digest(signature.encode(), expected.encode()):
                raise Refusal("403", "The signature is wrong.")
            call = json.loads(body)
            if call["account_id"] not in self.balances:
                raise Refusal("101", "There is no such player.")
            if call["currency"] != self.currency:
                raise Refusal("154", f"The account is in {self.currency}.")
            with self._lock:
                if route in routes:
                    return 200, routes[route](call)
                return 200, {"balance": f"{self.balances[call['account_id']]:f}"}
        except Refusal as refusal:
            return 400, {"code": "invalid_argument", "msg": refusal.meta["api_message"], "meta": refusal.meta}

    def _bet_and_win(self, call: Json) -> Json:
        account, changes = call["account_id"], {}
        balance = self.balances[account]
        for each in call["transactions"]:
            if each["id_provider"] in self._rolled_back:
                raise Refusal("409", "This transaction has been rolled back.")
            if each["id_provider"] in self._done:
                continue
            if (amount := Decimal(each["amount"])) <= 0:
                raise Refusal("400", "An amount is above zero.")
            changes[each["id_provider"]] = -amount if each["type"] == "bet" else amount
            if (balance := balance + changes[each["id_provider"]]) < 0:
                refusal = Refusal("100", "There is too little money.")
                refusal.meta["balance"] = f"{self.balances[account]:f}"
                raise refusal
        return self._book(call, changes, call["round_id"])

    def _roll_back(self, call: Json) -> Json:
        changes = {}
        for each in call["transactions"]:
            original = each["original_id_provider"]
            if each["id_provider"] not in self._done:
                # A rollback may overtake its bet. It then moves nothing, and the bet is refused when it comes.
                undoes = original in self._done and original not in self._rolled_back
                changes[each["id_provider"]] = -self._done[original][0] if undoes else Decimal(0)
                self._rolled_back.add(original)
        return self._book(call, changes, call["round_id_provider"])

    def _book(self, call: Json, changes: dict[str, Decimal], round_id: str) -> Json:
        """Apply a whole batch. A repeated call changes nothing, and gets its first answer."""
        account, ids = call["account_id"], [each["id_provider"] for each in call["transactions"]]
        self.balances[account] += sum(changes.values())
        for id_provider, change in changes.items():
            self._done[id_provider] = change, str(uuid.uuid4()), self.balances[account]
        balance = self.balances[account] if changes else self._done[ids[-1]][2]
        receipts = [{"id_provider": each, "id": self._done[each][1], "bonus_amount": "0.00"} for each in ids]
        return {"balance": f"{balance:f}", "round_id": round_id, "transactions": receipts}
