"""Compares the working and derived rows with the checker's state. An export holds none of them."""

from collections.abc import Iterable, Sequence
from typing import Any

from casino.compliance.audit.feed import unsealed
from casino.compliance.audit.findings import Findings, Row, batches, name_of, rows_by_key
from casino.compliance.checker import Checker
from casino.compliance.checker.play import FollowedHand
from casino.compliance.checker.tables import FollowedTable
from fairness.models import Reveal, SeedPair
from fairness.shuffle import check_client_seed, commitment
from games import projections
from games.engine import codec
from games.engine.hand_state import Hand, Spot
from games.engine.stakes import Stake
from games.engine.table_config import TableConfig
from games.engine.table_state import Table
from games.models import HandSummary, Participation, Seating, StreamHead, TableSummary
from wallet.limits import Limits
from wallet.models import Account

_BY_EVENTS = "by the events"
_ACCOUNT_TOTALS = ("entry_count", "balance", "wagered", "lost", "deposited")


class RowChecks:
    """Only an ended hand's rows never change. For the others, the checker must have read all that the snapshot has."""

    def __init__(self, checker: Checker, findings: Findings) -> None:
        self.checker, self.findings = checker, findings

    def hands(self, hands: Iterable[FollowedHand]) -> None:
        for batch in batches(hands):
            ids = [each.hand.id for each in batch]
            self._compare(HandSummary, {each.hand.id: projections.hand_row(each.hand) for each in batch})
            parts = {
                (p["player"], p["hand"]): p
                for each in batch
                for p in projections.participation_rows(each.hand)
            }
            of_players = Participation.objects.filter(player__in={player for player, _ in parts})
            self._compare(Participation, parts, rows_by_key(of_players, ids, "hand"))
            solo = [each for each in batch if not each.hand.live]
            self._compare(
                StreamHead, {s.hand.id: projections.head_row(s.hand.id, s.hand, s.number, 1) for s in solo}
            )

    def open_hands(self, hands: Iterable[FollowedHand]) -> None:
        for batch in batches(hands):
            self.hands(batch)
            for hand in (each.hand for each in batch if not each.hand.live):
                self._check_holds_exist(hand.id, hand)

    def tables(self, streams: Iterable[tuple[str, FollowedTable]]) -> None:
        for batch in batches(streams):
            tables = {stream: each.table for stream, each in batch if each.table}
            heads = {
                s: projections.head_row(s, t.table, t.version, t.replay_from) for s, t in batch if t.table
            }
            self._compare(StreamHead, heads)
            due = {table.config.slug: projections.table_row(table) for table in tables.values()}
            stored = rows_by_key(TableSummary.objects.all(), due)
            for table in tables.values():
                slug = table.config.slug
                with self.findings.about(name_of(TableSummary, slug)):
                    # A later release may write the same settings with more fields.
                    if (
                        slug in stored
                        and codec.from_json(TableConfig, stored[slug]["config"]) == table.config
                    ):
                        del due[slug]["config"]
            self._compare(TableSummary, due, stored)
            seats = {
                row["player"]: row for table in tables.values() for row in projections.seating_rows(table)
            }
            self._compare(Seating, seats, rows_by_key(Seating.objects.all(), due, "table"))
            self.seed_pairs(list(tables))
            for stream, table in tables.items():
                self._check_holds_exist(stream, table)

    def accounts(self, owners: Sequence[str]) -> None:
        """Check these players' accounts and seeds."""
        stored = rows_by_key(Account.objects.all(), owners)
        for owner in owners:
            subject = name_of(Account, owner)
            with self.findings.about(subject):
                self._check_account(subject, owner, stored.get(owner))
        self.seed_pairs(owners)

    def seed_pairs(self, owners: Sequence[str]) -> None:
        stored = rows_by_key(SeedPair.objects.all(), owners)
        for owner in owners:
            subject = name_of(SeedPair, owner)
            with self.findings.about(subject):
                self.findings.compare(subject, stored.get(owner), self._pair_due(owner), "by the records")
                if owner in stored:
                    self._check_pair(subject, stored[owner])

    def _compare(self, model: Any, due: dict[Any, Any], stored: dict[Any, Row] | None = None) -> None:
        stored = rows_by_key(model.objects.all(), due) if stored is None else stored
        for key in stored | due:
            self.findings.compare(name_of(model, key), stored.get(key), due.get(key), _BY_EVENTS)

    def _check_account(self, subject: str, owner: str, row: Row | None) -> None:
        account, compare = self.checker.ledger.account(owner), self.findings.compare
        due: dict[str, object] = dict(zip(_ACCOUNT_TOTALS, account.totals, strict=True))
        due |= {"last_entry_at": account.last_entry_at} | (
            {"currency": account.currency} if account.currency else {}
        )
        compare(subject, row, due, "by the ledger")
        if row is None:
            return
        held = sum(hold["amount"] for hold in account.holds.values())
        compare(subject, row, {"holds": account.holds, "held": held}, "by the changes to its holds")
        last = account.protection
        due = {
            "limits": Limits.from_plain(last.limits if last else {}),
            "suspended": bool(last and last.suspended),
            "excluded_until": last and last.excluded_until,
        }
        stored = {**row, "limits": Limits.from_plain(row["limits"])}
        compare(subject, stored, due, "by its last change of limits or blocks")
        for purpose in account.holds:
            stream = purpose.removesuffix(projections.bank_purpose(""))
            table, hand = self.checker.tables.streams.get(stream), self.checker.play.open_hands.get(stream)
            if (owner, purpose) not in _holds_due(
                stream, table.table if table else hand.hand if hand else None
            ):
                self.findings.add(f"{subject} (hold {purpose})", "is for no open bet or bank")

    def _check_holds_exist(self, stream: str, state: Hand | Table) -> None:
        for (player, purpose), due in _holds_due(stream, state).items():
            hold = self.checker.ledger.account(player).holds.get(purpose)
            self.findings.compare(f"{name_of(Account, player)} (hold {purpose})", hold, due, _BY_EVENTS)

    def _pair_due(self, name: str) -> Row | None:
        owner, followed = self.checker.seeds.owners.get(name), self.checker.tables.streams.get(name)
        if owner is None:
            return None
        active_hash, next_hash = owner.unrevealed
        active = self.checker.seeds.by_hash.get(active_hash)
        assert active is not None
        table = followed.table if followed else None
        return {
            "number": owner.committed - 2,
            "server_seed_hash": active_hash,
            "next_server_seed_hash": next_hash,
            "nonce": active.next_nonce,
            "in_use": table.phase in ("betting", "drawing", "playing")
            if table
            else active.open_hand is not None,
            "active_since": owner.committed_at,
        }

    def _check_pair(self, subject: str, pair: Row) -> None:
        for sealed, hashed in (
            ("sealed_seed", "server_seed_hash"),
            ("sealed_next_seed", "next_server_seed_hash"),
        ):
            if (secret := unsealed(pair[sealed])) is None:
                self.findings.add(subject, f"{sealed} is damaged, or was sealed under a key that is not set")
            elif commitment(secret) != pair[hashed]:
                self.findings.add(subject, f"{sealed} does not hash to its commitment")
        if pair["rotation_asked"] not in ("", *Reveal.Reason.values):
            self.findings.add(subject, "rotation_asked is no known reason")
        check_client_seed(pair["client_seed"])


def _holds_due(stream: str, state: Hand | Table | None) -> dict[tuple[str, str], dict[str, int]]:
    """Return the amount and exposure of each hold that a stream needs, by player and purpose."""
    hand = state.hand if isinstance(state, Table) else state
    stakes: list[Spot | Stake] = list(hand.spots) if hand and hand.status == "open" else []
    due = {}
    if isinstance(state, Table):
        stakes += [stake for seat in state.seats for stake in seat.stakes]
        if bank := state.bank:
            due[bank.player, projections.bank_purpose(stream)] = {
                "amount": bank.amount,
                "exposure": bank.amount,
            }
    for stake in stakes:
        hold = due.setdefault((stake.player, stream), {"amount": 0, "exposure": 0})
        hold["amount"] += stake.held
        hold["exposure"] += stake.exposure
    return due
