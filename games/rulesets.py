"""Published rule sets, which never change, and their exact figures."""

import hashlib
import json
from contextlib import suppress
from dataclasses import replace
from typing import Any

from django.db import IntegrityError, transaction

from games import timekeeping
from games.analysis import caps
from games.analysis.figures import Figures, published_figures
from games.engine import codec
from games.engine.builtin import BUILT_IN
from games.engine.errors import Invalid, NotFound
from games.engine.house_rules import RuleSetChanges
from games.engine.rules import RuleSet
from games.engine.table_config import TableConfig
from games.models import PublishedRuleSet, Solution, TableSummary

_known = dict(BUILT_IN)
_plain: dict[str, tuple[RuleSet, dict[str, Any]]] = {}


def find(slug: str) -> RuleSet | None:
    if slug in _known:
        return _known[slug]
    stored = PublishedRuleSet.objects.filter(slug=slug).first()
    if stored is None:
        return None
    rules = codec.from_json(RuleSet, stored.document)
    # A rule set that is still being published could be rolled back, and its slug used for another.
    transaction.on_commit(lambda: _known.setdefault(slug, rules))
    return rules


def get(slug: str) -> RuleSet:
    if rules := find(slug):
        return rules
    raise NotFound(f"There is no rule set {slug}.")


def as_plain(slug: str) -> dict[str, Any]:
    """Return a rule set as JSON's own types. Every receipt needs it, so it is shared: do not change it."""
    rules = get(slug)
    if slug not in _plain or _plain[slug][0] is not rules:
        _plain[slug] = rules, codec.to_plain(rules)
    return _plain[slug][1]


def named_in(field: str, slug: str) -> RuleSet:
    """As `get`, for a slug that came in a request's field."""
    if rules := find(slug):
        return rules
    raise Invalid(field, f"There is no rule set {slug}.")


def published() -> list[RuleSet]:
    documents = PublishedRuleSet.objects.order_by("slug").values_list("document", flat=True)
    return [codec.from_json(RuleSet, document) for document in documents]


def draft(changes: RuleSetChanges) -> RuleSet:
    return changes.apply_to(named_in("based_on", changes.based_on))


@transaction.atomic
def publish(rules: RuleSet) -> None:
    try:
        PublishedRuleSet.objects.create(slug=rules.slug, document=codec.to_json(rules), at=timekeeping.now())
    except IntegrityError:
        raise Invalid(
            "slug", f"There is already a rule set {rules.slug}, and rule sets never change."
        ) from None
    ask_for_figures(rules)


def publish_built_in() -> None:
    stored = set(PublishedRuleSet.objects.values_list("slug", flat=True))
    for rules in BUILT_IN.values():
        if rules.slug not in stored:
            publish(rules)


def ask_for_figures(rules: RuleSet) -> None:
    """Have the background solver take on a rule set, published or not."""
    if rules not in caps.PUBLISHED_GAMES.values():
        wish = Solution(digest=digest_of(rules), document=codec.to_json(rules), asked_at=timekeeping.now())
        Solution.objects.bulk_create([wish], ignore_conflicts=True)


def ask_for_costs_of_caps() -> None:
    """Have the background solver take on each table's game under its cap, where that is not done yet."""
    for document in TableSummary.objects.values_list("config", flat=True):
        # A damaged row must not stop the solver. The audit reports it.
        with suppress(ValueError, NotFound):
            config = codec.from_json(TableConfig, document)
            capped = config.max_payout and caps.at_largest_ante(get(config.ruleset), config)
            if capped and figures(capped) is None:
                ask_for_figures(capped)


def figures(rules: RuleSet) -> Figures | None:
    for name, game in caps.PUBLISHED_GAMES.items():
        if rules == game:
            return published_figures(name)
    solved: Figures | None = _solved(rules, "figures")
    return solved


def cost_of_cap(rules: RuleSet, config: TableConfig) -> float | None:
    """What a table's cap adds to the house edge at its largest Ante. None until it is solved."""
    capped = caps.at_largest_ante(rules, config)
    if capped is None:
        return 0
    with_cap, without = figures(capped), figures(rules)
    return with_cap["house_edge"] - without["house_edge"] if with_cap and without else None


def first_decisions(rules: RuleSet) -> Any:
    """What the solver kept for first-street advice, or None."""
    return _solved(rules, "first_decisions")


def unsolved() -> list[RuleSet]:
    waiting = Solution.objects.filter(figures__isnull=True).order_by("asked_at")
    return [caps.read_game(document) for document in waiting.values_list("document", flat=True)]


def save_figures(rules: RuleSet, figures: Figures, first_decisions: Any = None) -> None:
    Solution.objects.filter(digest=digest_of(rules)).update(figures=figures, first_decisions=first_decisions)


def _solved(rules: RuleSet, column: str) -> Any:
    return Solution.objects.filter(digest=digest_of(rules)).values_list(column, flat=True).first()


def digest_of(rules: RuleSet) -> str:
    """Equal for rule sets that differ only in their names."""
    nameless = codec.to_plain(replace(rules, slug="", name="", based_on=None))
    return hashlib.sha256(json.dumps(nameless, sort_keys=True).encode()).hexdigest()
