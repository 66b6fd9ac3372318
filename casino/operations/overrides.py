"""Objections to opening a table on a rule set, and the overrides that staff give for them."""

from casino.accounts.actors import Actor, check_reason
from casino.accounts.models import StaffAction
from casino.core.currencies import highest_limit
from casino.core.errors import RuleSetUnapproved
from games import rulesets
from games.analysis.figures import Figures
from games.engine.rules import RuleSet
from games.engine.table_config import TableConfig, check_config

UNSOLVED = "This rule set is not solved yet."
_FAVOURS = "favours the player"
_ACTION = "ruleset_overridden"


def objection_to(rules: RuleSet) -> str | None:
    """Say why a table should not open on this rule set, if there is a reason."""
    figures = rulesets.figures(rules)
    if figures is None:
        return UNSOLVED
    advantage = player_advantage(rules, figures)
    return f"This rule set {_FAVOURS}: {advantage}." if advantage else None


def player_advantage(rules: RuleSet, figures: Figures) -> str:
    """Name the bets that favour the player, and by how much. Empty if there are none."""
    edges = {"main game": figures["house_edge"]}
    edges |= {f"{bet.label} bet": figures["side_bets"].get(bet.name, 0) for bet in rules.bets}
    return ", ".join(f"the {name} by {-edge:.3%}" for name, edge in edges.items() if edge < 0)


def is_overridden(table: str, ruleset: str, objection: str) -> bool:
    """Whether the table's last override was for this objection. One for an unsolved rule set ends once it is solved."""
    last = StaffAction.objects.filter(subject=f"table:{table}", action=_ACTION).order_by("id").last()
    given = last.after if last and last.after else {}
    return given.get("ruleset") == ruleset and (objection == UNSOLVED or _FAVOURS in given["objection"])


def approve(
    actor: Actor, before: TableConfig | None, after: TableConfig, override_reason: str | None
) -> None:
    """Check a table's new settings. If they need an override, record it, or else refuse them."""
    rules = rulesets.named_in("ruleset", after.ruleset)
    check_config(after, rules, highest_limit(after.currency))
    if override_reason is not None:
        check_reason(override_reason, field="override_reason")
    if after.status != "open" or (objection := objection_to(rules)) is None:
        return
    stays_open = before is not None and (before.status, before.ruleset) == ("open", after.ruleset)
    if stays_open and is_overridden(after.slug, rules.slug, objection):
        return
    if override_reason is None:
        raise RuleSetUnapproved(f"{objection} To have a table open on it anyway, give an override reason.")
    overridden = {"ruleset": rules.slug, "objection": objection}
    actor.record(_ACTION, f"table:{after.slug}", reason=override_reason, after=overridden)
