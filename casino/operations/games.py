"""What staff do to tables, rule sets and hands."""

from collections.abc import Callable
from dataclasses import replace

from django.db import transaction

from casino.accounts import redaction
from casino.accounts.actors import Actor, check_reason
from casino.operations import overrides, recovery
from casino.operations.players import rotate_on_record
from fairness import seeds
from fairness.models import Reveal
from games import play, queries, rulesets, store, tables
from games.engine import codec
from games.engine.house_rules import RuleSetChanges
from games.engine.rules import RuleSet
from games.engine.table_config import TableConfig
from games.models import Participation
from games.projections import seed_owner, table_stream
from games.transactions import run_command
from games.visibility import SeenHand


def create_table(
    actor: Actor, config: TableConfig, *, reason: str = "", override_reason: str | None = None
) -> None:
    actor.require("manage")

    def work() -> None:
        overrides.approve(actor, None, config, override_reason)
        tables.create(config)
        actor.record("table_created", f"table:{config.slug}", reason=reason, after=codec.to_plain(config))

    run_command(work)


def change_table(
    actor: Actor,
    slug: str,
    edit: Callable[[TableConfig], TableConfig],
    *,
    reason: str = "",
    override_reason: str | None = None,
) -> bool:
    """Apply `edit` to a table under its lock, and return whether it changed. A placed bet keeps its terms.

    A table that is out of order takes one edit, to close it, which also returns its stakes.
    """
    actor.require("manage")

    def approved_edit(before: TableConfig) -> TableConfig:
        after = edit(before)
        overrides.approve(actor, before, after, override_reason)
        return after

    def work() -> bool:
        if queries.is_out_of_order(slug) and _closes(edit, slug):
            recovery.clear_table(actor, slug, reason=reason or "The table was out of order.")
            return True
        before, after = map(codec.to_plain, tables.change(slug, approved_edit))
        if before != after:
            actor.record("table_changed", f"table:{slug}", reason=reason, before=before, after=after)
        return bool(before != after)

    return run_command(work)


def _closes(edit: Callable[[TableConfig], TableConfig], slug: str) -> bool:
    config = tables.config_of(slug)
    return config is not None and edit(replace(config, status="open")) == replace(config, status="closed")


@transaction.atomic
def rotate_table_seed(actor: Actor, slug: str, *, reason: str) -> Reveal | None:
    """Reveal a table's seed. While a round has a bet, return None and reveal it when the round ends."""
    actor.require("investigate")
    store.lock_table(slug)
    return rotate_on_record(actor, owner=table_stream(slug), subject=f"table:{slug}", reason=reason)


@transaction.atomic
def draft_ruleset(actor: Actor, changes: RuleSetChanges) -> str:
    """Have a paytable solved without publishing it. Returns the key of its `Solution`."""
    actor.require("manage")
    rules = rulesets.draft(changes)
    rulesets.ask_for_figures(rules)
    actor.record("paytable_drafted", f"ruleset:{rules.based_on}", after=_changes_made(changes, rules))
    return rulesets.digest_of(rules)


@transaction.atomic
def publish_ruleset(actor: Actor, changes: RuleSetChanges, *, reason: str = "") -> RuleSet:
    actor.require("manage")
    rules = rulesets.draft(changes)
    rulesets.publish(rules)
    after = {"based_on": rules.based_on, **_changes_made(changes, rules)}
    actor.record("ruleset_published", f"ruleset:{rules.slug}", reason=reason, after=after)
    return rules


def _changes_made(changes: RuleSetChanges, rules: RuleSet) -> dict[str, object]:
    return {"paytables": rules.paytables, **changes.model_dump(include={"side_bets"}, exclude_defaults=True)}


def void_hand(actor: Actor, hand_id: str, *, reason: str) -> SeenHand:
    """Cancel an open hand and return its stakes. Its players see the reason."""
    actor.require("manage")
    check_reason(reason)
    reason = redaction.redact(
        reason, others=Participation.objects.filter(hand=hand_id).values_list("player", flat=True)
    )

    def work() -> SeenHand:
        if queries.hand_is_out_of_order(hand_id):
            return SeenHand(recovery.void_hand(actor, hand_id, reason=reason), None, None)
        seen = play.void(hand_id=hand_id, reason=reason)
        before, after = {"status": "open"}, {"status": "void"}
        actor.record("hand_voided", f"hand:{hand_id}", reason=reason, before=before, after=after)
        return seen

    return run_command(work)


@transaction.atomic
def reveal_seed_of_hand(actor: Actor, hand_id: str, *, reason: str) -> Reveal | None:
    """Reveal the seed that dealt a hand, and never a later one. None while that seed is in play."""
    actor.require("investigate")
    check_reason(reason)
    hand = next(iter(store.read_hands([hand_id])), None)
    if hand is None:
        raise store.no_such_hand()
    reason = redaction.redact(reason, others=hand.players if hand.live else ())
    owner, commitment = seed_owner(hand), hand.deal.fairness.server_seed_hash
    if hand.live:
        store.lock_table(hand.deal.table)
    if seeds.lock(owner).server_seed_hash != commitment:
        return Reveal.objects.get(pk=commitment)
    subject = owner if hand.live else f"player:{owner}"
    return rotate_on_record(actor, owner=owner, subject=subject, reason=reason)
