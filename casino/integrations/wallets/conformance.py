"""The protocol's cases, played against a test account. A wallet that gets them right ends with its first balance."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from casino.core.money import format_money
from casino.core.waiting import finish
from casino.integrations.wallets import protocol
from casino.integrations.wallets.commands import CALL_SECONDS
from casino.integrations.wallets.protocol import Accepted, Outcome, Refused, RemoteAccount
from wallet.ids import new_id
from wallet.models import WalletCall

# A bet, in minor units. No case has more than two at stake.
AMOUNT = 100


class Wrong(Exception):
    """What the wallet did, which it should not have."""


@dataclass
class Trial:
    """The calls of one case, which are all in one round."""

    remote: RemoteAccount
    currency: str
    table: str
    session: str
    round: str = ""
    opening: int = 0

    def balance(self) -> int:
        steps = self.remote.balance(
            currency=self.currency, table=self.table, session=self.session, seconds=CALL_SECONDS
        )
        return accepted(finish(steps), "The request for the balance").balance

    def send(self, route: str, *transactions: dict[str, Any], finished: bool = False) -> Outcome:
        call = WalletCall(
            route=route,
            transactions=transactions,
            finished=finished,
            round=self.round,
            currency=self.currency,
            table=self.table,
            session=self.session,
        )
        return finish(self.remote.send(call, seconds=CALL_SECONDS))

    def expect_change(self, change: int, after: str) -> None:
        if (found := self.balance() - self.opening) != change:
            was, due = (format_money(each, self.currency, signed=True) for each in (found, change))
            raise Wrong(f"After {after}, the balance has changed by {was}, and not by {due}.")


def accepted(outcome: Outcome, what: str) -> Accepted:
    if not isinstance(outcome, Accepted):
        raise Wrong(f"{what} was not accepted. {outcome}")
    return outcome


def refused(outcome: Outcome, what: str, code: str | None = None) -> None:
    if not isinstance(outcome, Refused) or code not in (None, outcome.api_code):
        got = "It was accepted." if isinstance(outcome, Accepted) else outcome
        raise Wrong(f"{what} should be refused with status 400{f' and code {code}' if code else ''}. {got}")


def _new(kind: str, amount: int = AMOUNT) -> dict[str, Any]:
    return {"id": new_id(), "type": kind, "amount": amount}


def _rollback_of(bet: dict[str, Any]) -> dict[str, Any]:
    return _new("rollback") | {"original": bet["id"]}


def _bet_and_win(trial: Trial) -> None:
    answer = accepted(trial.send("betwin", _new("bet"), _new("bet")), "A call with two bets")
    if answer.balance != trial.opening - 2 * AMOUNT:
        raise Wrong("The answer to a call with two bets does not have the balance after both.")
    accepted(trial.send("betwin", _new("win", 2 * AMOUNT), finished=True), "The win")
    trial.expect_change(0, "two bets and a win of their sum")


def _repeats(trial: Trial) -> None:
    bet, win = _new("bet"), _new("win")
    first = accepted(trial.send("betwin", bet), "The bet")
    if accepted(trial.send("betwin", bet), "The repeated bet").remote_ids != first.remote_ids:
        raise Wrong("The repeated bet was given another id than the first time.")
    trial.expect_change(-AMOUNT, "a bet that was sent twice")
    for what in ("The win", "The repeated win"):
        accepted(trial.send("betwin", win, finished=True), what)
    trial.expect_change(0, "a bet and an equal win that was sent twice")


def _partial_rollback(trial: Trial) -> None:
    bets = _new("bet"), _new("bet")
    accepted(trial.send("betwin", *bets), "A call with two bets")
    rollback = _rollback_of(bets[1])
    for what in ("The rollback", "The repeated rollback"):
        accepted(trial.send("rollback", rollback), what)
        trial.expect_change(-AMOUNT, f"two bets and {what.lower()} of one")
    accepted(trial.send("rollback", _rollback_of(bets[0]), finished=True), "The rollback of the other bet")
    trial.expect_change(0, "the rollback of both bets")


def _rollback_first(trial: Trial) -> None:
    bet = _new("bet")
    accepted(
        trial.send("rollback", _rollback_of(bet), finished=True), "The rollback of a bet that never came"
    )
    refused(trial.send("betwin", bet), "A bet that comes after its rollback", protocol.ALREADY_ROLLED_BACK)
    trial.expect_change(0, "a rollback and then its bet")


def _too_little_money(trial: Trial) -> None:
    outcome = trial.send("betwin", _new("bet"), _new("bet", trial.opening))
    refused(outcome, "A call whose bets add up to more than the balance", protocol.TOO_LITTLE_MONEY)
    trial.expect_change(0, "a refused call whose first bet was affordable")


def _finish(trial: Trial) -> None:
    accepted(trial.send("betwin", _new("bet"), _new("win")), "A call with a bet and a win")
    for what in ("The finish", "The repeated finish"):
        accepted(trial.send("finish"), what)
    trial.expect_change(0, "a bet, an equal win and a finish")


def _zero(trial: Trial) -> None:
    refused(trial.send("betwin", _new("bet", 0)), "A bet of nothing")


def _bad_signature(trial: Trial) -> None:
    other_secret = replace(trial, remote=replace(trial.remote, secret=new_id()))
    refused(other_secret.send("betwin", _new("bet")), "A bet with a wrong signature", protocol.BAD_SIGNATURE)
    trial.expect_change(0, "a bet with a wrong signature")


CASES: dict[str, Callable[[Trial], None]] = {
    "Bets and a win": _bet_and_win,
    "A repeated bet and win": _repeats,
    "A rollback of one bet of two, repeated": _partial_rollback,
    "A rollback before its bet": _rollback_first,
    "Too little money": _too_little_money,
    "A finish, repeated": _finish,
    "An amount of zero": _zero,
    "A bad signature": _bad_signature,
}


def run(trial: Trial) -> Iterator[tuple[str, str | None]]:
    """Yield each case's name, and what the wallet got wrong in it."""
    for name, case in CASES.items():
        try:
            case(replace(trial, round=new_id(), opening=trial.balance()))
            yield name, None
        except Wrong as wrong:
            yield name, str(wrong)
