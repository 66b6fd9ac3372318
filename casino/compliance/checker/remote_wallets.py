"""Rules for calls to remote wallets. They tie each call to the ledger, and each round to its hand."""

from dataclasses import dataclass, field

from casino.compliance.checker.faults import Obligations, expect, require
from casino.compliance.checker.state import State
from casino.journal.records import EventRecord, TransferRecord, WalletCallRecord
from games.engine.hand_state import Hand

# What may follow each state of a call. A state that is not listed is final.
_NEXT = {
    "new": ("intended", "queued"),
    "intended": ("intended", "claimed", "refused", "abandoned"),
    "claimed": ("closed",),
    "queued": ("failed", "delivered", "parked"),
    "parked": ("queued", "delivered", "settled_otherwise"),
}


@dataclass
class Call:
    """`content` is what the wallet is sent, which must be the same at each attempt."""

    state: str
    content: str


@dataclass
class Round:
    """The amounts, by id, of the bets that stand and of the abandoned ones that are still to be rolled back."""

    player: str
    bets: dict[str, int] = field(default_factory=dict)
    abandoned: dict[str, int] = field(default_factory=dict)
    won: int = 0


@dataclass
class Result:
    staked: int = 0
    returned: int = 0


class RemoteWallets:
    def __init__(self, state: State, obligations: Obligations) -> None:
        self._calls = state.map("wallet_calls", Call)
        self._rounds = state.map("wallet_rounds", Round)
        self._results = state.map("wallet_results", Result)
        self._players = state.map("remote_players", bool)
        # What the ledger has moved and no call has accounted for yet, by kind and player.
        self._uncalled = state.map("uncalled_money", int)
        self._obligations = obligations
        self._is_new = False

    def move(self, record: TransferRecord) -> None:
        if record.type == "settlement":
            return
        player, amount = record.entries[0].account, abs(record.entries[0].amount)
        if not record.type.startswith("remote_"):
            require(not self._players.get(player), f"Player {player}'s money is in a remote wallet.")
            return
        key = f"{record.type} {player}"
        self._players.put(player, True)
        self._uncalled.put(key, (self._uncalled.get(key) or 0) + amount)
        self._obligations.add(key, record, f"No call to player {player}'s wallet matches this transfer.")

    def expect_rounds_to_finish(self, hand: Hand, ending: EventRecord) -> None:
        for player in filter(self._players.get, hand.players):
            results = [spot.result for spot in hand.spots if spot.player == player and spot.result]
            bets = [bet for result in results for bet in result.bets.values()]
            key = f"round {player} {hand.id}"
            self._results.put(key, Result(sum(b.stake for b in bets), sum(b.returned for b in bets)))
            self._obligations.add(
                key, ending, f"Hand {hand.id} ended, and {player}'s round was not finished."
            )

    def follow_call(self, record: WalletCallRecord) -> None:
        """Check that a call moves between its states as it may, and keeps its ids and amounts."""
        transactions = [(each.id, each.type, each.amount, each.original) for each in record.transactions]
        content = repr(
            (record.player, record.currency, record.round, record.route, record.finished, transactions)
        )
        before = self._calls.pop(str(record.call)) or Call("new", content)
        self._is_new = before.state == "new"
        if (state := "queued" if record.type == "failed" else record.type) in _NEXT:
            self._calls.put(str(record.call), Call(state, content))
        require(
            record.type in _NEXT[before.state], f"A call that is {before.state} cannot become {record.type}."
        )
        require(content == before.content, "The call's round, ids or amounts have changed.")

    def follow_round(self, record: WalletCallRecord) -> None:
        """Run it after `follow_call`."""
        amounts = {each.id: each.amount for each in record.transactions}
        if record.type in ("claimed", "abandoned"):
            round_ = self._rounds.get(record.round) or self._rounds.put(record.round, Round(record.player))
            if record.type == "claimed":
                round_.bets |= amounts
                self._match("remote_bet", record, sum(amounts.values()))
            else:
                round_.abandoned |= amounts
                for bet in amounts:
                    self._obligations.add(
                        f"rollback {bet}", record, "The abandoned debit was not rolled back."
                    )
        elif record.type == "queued" and self._is_new:
            self._queue(record)

    def _queue(self, record: WalletCallRecord) -> None:
        round_ = self._rounds.pop(record.round) if record.finished else self._rounds.get(record.round)
        require(round_, f"Round {record.round} has no bet, or was finished before.")
        assert round_ is not None
        expect("The round's player", record.player, round_.player)
        for each in record.transactions:
            if each.type == "win":
                round_.won += each.amount
                self._match("remote_win", record, each.amount)
            elif each.original in round_.abandoned:
                self._obligations.meet(f"rollback {each.original}")
                expect("The rollback", each.amount, round_.abandoned.pop(each.original))
            else:
                require(each.original in round_.bets, "It rolls back no standing bet of its round.")
                expect("The rollback", each.amount, round_.bets.pop(each.original or ""))
                self._match("remote_rollback", record, each.amount)
        if record.finished:
            key = f"round {record.player} {record.hand}"
            self._obligations.meet(key)
            due = self._results.pop(key) or Result()
            expect(f"The sum of round {record.round}'s standing bets", sum(round_.bets.values()), due.staked)
            expect(f"The sum of round {record.round}'s wins", round_.won, due.returned)

    def _match(self, kind: str, record: WalletCallRecord, amount: int) -> None:
        key = f"{kind} {record.player}"
        left = (self._uncalled.pop(key) or 0) - amount
        if left > 0:
            self._uncalled.put(key, left)
        else:
            self._obligations.meet(key)
        require(left >= 0, f"The ledger has no {kind} of {amount} for this call.")
