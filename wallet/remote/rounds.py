"""What placing, raising and ending a hold mean for a remote wallet."""

from collections.abc import Callable
from datetime import timedelta

from wallet.models import WalletCall
from wallet.purse import Purse
from wallet.remote.calls import OpenCalls, Route, State, Transaction, id_for, note_acceptance, rollbacks_of
from wallet.remote.intents import DebitNeeded, current_request

# A request delivers its own player's calls before it answers, and the periodic job leaves it this long to start.
_HEAD_START = timedelta(seconds=1)


class Rounds:
    """One locked account's rounds. `move(kind, amount, hand)` posts money into or out of the account."""

    def __init__(self, purse: Purse, move: Callable[[str, int, str | None], object]) -> None:
        request = current_request.get()
        self._request = request if request and request.player == purse.owner else None
        if self._request:
            self._request.is_remote = True
        self._purse, self._move = purse, move
        self.calls = OpenCalls(purse.owner, purse.now, purse.now + _HEAD_START if self._request else None)

    def place(self, purpose: str, *, table: str, stake: int, reserve: int, hand: str | None) -> None:
        """Pay for a new hold. The bets of one that it replaces are rolled back."""
        replaced = self._debits(purpose)
        bets = _bets_of(replaced)
        if [bet["amount"] for bet in bets] == [amount for amount in (stake, reserve) if amount]:
            return
        self._claim(purpose, table, stake, reserve, hand)
        if replaced:
            self._roll_back(replaced[0], bets, finished=False)
            self._close(replaced)

    def add(self, purpose: str, amount: int, *, hand: str) -> None:
        """Pay for a raise that costs more than is held."""
        self._claim(purpose, self._debits(purpose)[0].table, amount, 0, hand)

    def end(self, purpose: str, *, hand: str | None, staked: int = 0, returned: int = 0) -> None:
        """Queue all that is owed for a hold that has ended, and take it out of the account."""
        debits = self._debits(purpose)
        first, bets = debits[0], _bets_of(debits)
        unspent = sum(bet["amount"] for bet in bets) - staked
        unplayed = [bet for bet in bets if unspent and (bet["reserve"] or not staked)]
        if sum(bet["amount"] for bet in unplayed) != unspent:
            raise ValueError(f"no bets of round {first.round} add up to the {unspent} that were not staked")
        WalletCall.objects.filter(round=first.round).update(hand=hand)
        for call in self.calls.find(round=first.round):
            call.hand = hand
        # Now, since nothing may follow the call that finishes the round.
        for intent in self.calls.find(round=first.round, state=State.INTENDED):
            intent.outcome = "Its round ended first."
            self.calls.abandon(intent)
        self._close(debits)
        if unplayed:
            self._roll_back(first, unplayed, finished=not returned)
        if returned:
            self._move("remote_win", -returned, hand)
            win = {"id": id_for("win", first.round), "type": "win", "amount": returned}
            self.calls.queue(first, Route.BETWIN, [win], finished=True)
        elif not unplayed:
            self.calls.queue(first, Route.FINISH, [], finished=True)

    def _debits(self, purpose: str) -> list[WalletCall]:
        return self.calls.find(purpose=purpose, state=State.CLAIMED)

    def _claim(self, purpose: str, table: str, stake: int, reserve: int, hand: str | None) -> None:
        purse, request = self._purse, self._request
        assert purse.remote_wallet
        place = next(((debit.round, purpose) for debit in self._debits(purpose)), ("", ""))
        need = DebitNeeded(purse.remote_wallet, purse.owner, purse.currency, table, *place, stake, reserve)
        accepted = self.calls.find(id=request.debit, state=State.INTENDED) if request else []
        if not (request and accepted and need.is_met_by(intent := accepted[0])):
            raise need
        intent.purpose, intent.hand = purpose, hand
        note_acceptance(intent, request.remote_ids, request.balance)
        if intent.attempts == 1:
            purse.remote_balance = request.balance
        self.calls.change(intent, State.CLAIMED)
        self._move("remote_bet", intent.amount, hand)

    def _roll_back(self, debit: WalletCall, bets: list[Transaction], *, finished: bool) -> None:
        self._move("remote_rollback", -sum(bet["amount"] for bet in bets), debit.hand)
        self.calls.queue(debit, Route.ROLLBACK, rollbacks_of(bets), finished=finished)

    def _close(self, debits: list[WalletCall]) -> None:
        for debit in debits:
            self.calls.change(debit, State.CLOSED)


def _bets_of(debits: list[WalletCall]) -> list[Transaction]:
    return [bet for debit in debits for bet in debit.transactions]
