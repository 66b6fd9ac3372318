"""After a backup is restored, its secret seeds may be ones that players have seen since."""

from dataclasses import replace
from functools import partial

from casino.accounts.actors import Actor, check_reason
from casino.core.alerts import raise_alert
from casino.core.models import Alert
from casino.integrations.wallets import delivery
from casino.journal import sequencer
from casino.journal.forks import RESTORE_SUBJECT
from casino.journal.records import RESTORED
from casino.operations import encryption, recovery
from casino.operations.games import void_hand
from casino.operations.players import rotate_on_record
from fairness.models import SeedPair
from games import live, queries, tables
from games.engine.errors import HandOpen, HandOver
from games.models import TableSummary
from games.projections import table_stream
from games.transactions import run_command

WARNING = (
    "Exclusions, suspensions, limits and payments made after the backup are missing. Run `casino reapply` on a"
    " later export, or on saved journal records, before players return."
)
_MAY_HAVE_ENDED = (
    "Held back after a restore, since its round may have ended after the backup. If the wallet has finished the"
    " round, record this call as settled by other means. If not, send it again."
)


def replace_all_seeds(actor: Actor, *, reason: str) -> tuple[int, int]:
    """With play stopped, end what the stored seeds have dealt, and retire them. Counts voids and seed pairs."""
    actor.require("manage")
    check_reason(reason)
    encryption.check_keys()
    # Before the voids, so that a stream which reconnects at one of their events is told of the fork.
    actor.record(RESTORED, RESTORE_SUBJECT, reason=reason)
    raise_alert(Alert.Kind.AUDIT, f"restore at journal record {sequencer.drain()}", WARNING)
    slugs = list(TableSummary.objects.values_list("slug", flat=True))
    voided = 0
    for slug in slugs:
        if queries.is_out_of_order(slug):
            voided += recovery.clear_table(actor, slug, reason=reason).hand is not None
        else:
            run_command(partial(_release_undealt_bets, slug))
    while hand_ids := queries.hand_ids(status="open", before=None, count=500):
        voided += sum(_void(actor, hand_id, reason) for hand_id in hand_ids)
    delivery.park_unsent(_MAY_HAVE_ENDED)
    table_streams = set(map(table_stream, slugs))
    owners = list(SeedPair.objects.values_list("owner", flat=True))
    for owner in owners:
        subject = owner if owner in table_streams else f"player:{owner}"
        run_command(partial(_retire_pair, actor, owner, subject, reason))
    return voided, len(owners)


def _release_undealt_bets(slug: str) -> None:
    phase = queries.table(slug).table.phase
    if phase == "drawing":
        live.drop_drawing(slug)
    elif phase == "betting":
        before, _ = tables.change(slug, lambda config: replace(config, status="closed"))
        tables.change(slug, lambda _: before)


def _void(actor: Actor, hand_id: str, reason: str) -> bool:
    try:
        void_hand(actor, hand_id, reason=reason)
    except HandOver:
        # Its clock had run out.
        return False
    return True


def _retire_pair(actor: Actor, owner: str, subject: str, reason: str) -> None:
    for _ in ("active", "next"):
        if rotate_on_record(actor, owner=owner, subject=subject, reason=reason) is None:
            raise HandOpen(f"The seed of {subject} is in use. Stop play, and run this again.")
