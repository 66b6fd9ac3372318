"""Rows that nothing accounts for. The other checks start from facts, and so would never reach these."""

from casino.accounts.models import User
from casino.compliance.audit import rows
from casino.compliance.audit.findings import Findings
from fairness.models import Reveal
from games.models import HandSummary, Participation, Seating, StreamHead, TableSummary
from wallet.models import Account, Entry, HoldChange, ProtectionChange


def _no(source: str) -> str:
    return f"NOT EXISTS (SELECT 1 FROM {source})"


_NO_ACCOUNT = _no("wallet_account WHERE owner = t.account")
_NO_DEAL = _no(
    "games_event AS e WHERE e.hand = t.hand AND e.type = 'hand_dealt'"
    """ AND replace(e.data, '"player":"' || t.player || '"', '') <> e.data"""
)
_STRAYS: tuple[tuple[rows.Model, str, str, str], ...] = (
    (StreamHead, "id", _no("games_event WHERE stream = t.id"), "has no events"),
    (HandSummary, "id", _no("games_event WHERE hand = t.id"), "has no events"),
    (Participation, "player hand", _NO_DEAL, "is of a player who was not dealt in"),
    (TableSummary, "slug", _no("games_event WHERE stream = 'table:' || t.slug"), "has no events"),
    (Seating, "player", _no("""games_event WHERE stream = 'table:' || t."table\""""), "is at no table"),
    (Entry, "id", _no("wallet_transfer WHERE id = t.transfer_id"), "belongs to no transfer"),
    (HoldChange, "id", _NO_ACCOUNT, "belongs to no account"),
    (ProtectionChange, "id", _NO_ACCOUNT, "belongs to no account"),
    (
        Reveal,
        "server_seed_hash",
        _no("fairness_commitment WHERE server_seed_hash = t.server_seed_hash"),
        "was never committed to",
    ),
    (Account, "owner", _no("fairness_seedpair WHERE owner = t.owner"), "has no seeds"),
    (Account, "owner", _no(f"{User._meta.db_table} WHERE id = t.owner"), "belongs to no player"),
    (User, "id", "t.role = 'player' AND " + _no("wallet_account WHERE owner = t.id"), "has no account"),
)


def check(findings: Findings) -> None:
    for model, key, where, detail in _STRAYS:
        for row in rows.scan(model, where):
            findings.add(" ".join([model._meta.db_table, *(str(row[name]) for name in key.split())]), detail)
