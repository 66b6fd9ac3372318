"""Rule sets never change. A new paytable is drafted, solved in the background, and then published."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join

from casino.backoffice import display
from casino.backoffice.columns import column, time_column
from casino.backoffice.display import NOTHING, Panel, percent, url
from casino.backoffice.forms import ActionForm, Outcome, reason_field
from casino.backoffice.model_admin import ReadOnlyAdmin
from casino.backoffice.pages.drafting import (
    ON_FOLD,
    AddSideBet,
    Draft,
    Redraft,
    describe_terms,
    possible_lines,
)
from casino.backoffice.pages.table_form import name_field, slug_field
from casino.operations import games, overrides
from games import rulesets
from games.analysis.figures import published_figures
from games.engine import codec
from games.engine.builtin import BUILT_IN
from games.engine.house_rules import RuleSetChanges
from games.engine.rules import Bet, RuleSet
from games.models import Solution, TableSummary

_REFRESH_SECONDS = 3


class Publish(ActionForm):
    slug, label = "publish", "Publish"
    explanation = (
        "A published rule set never changes, and cannot be removed. No table uses it until you choose it."
    )

    name = name_field()
    short_name = slug_field("ultimate-trips-b")
    reason = reason_field(required=False)

    def set_up_fields(self) -> None:
        self.initial["name"] = self.instance.rules.name

    def get_warning(self) -> str | None:
        return _warning(self.instance)

    def clean_short_name(self) -> Any:
        if rulesets.find(self.cleaned_data["short_name"]):
            raise forms.ValidationError(
                "There is already a rule set with this short name, and rule sets never change."
            )
        return self.cleaned_data["short_name"]

    def save(self) -> Outcome:
        rules, slug = self.instance.rules, self.cleaned_data["short_name"]
        named = replace(rules, slug=slug, name=self.cleaned_data["name"])
        changes = RuleSetChanges.between(rulesets.get(rules.based_on), named)
        games.publish_ruleset(self.actor, changes, reason=self.cleaned_data["reason"])
        return Outcome(f"{slug} is published. To use it, add or edit a table.", url("rulesets_detail", slug))


def _warning(row: Any) -> str | None:
    if row.figures is None:
        return (
            "The exact edge is still being worked out. Until then, a table opens on it only with an override."
        )
    if advantage := overrides.player_advantage(row.rules, row.figures):
        return f"This favours the player: {advantage}. A table opens on it only with an override."
    return None


@admin.display(description="Status")
def _status(row: Any) -> str:
    if row.figures is None:
        return display.badge("solving")
    return display.badge(
        "favours_players" if overrides.player_advantage(row.rules, row.figures) else "solved"
    )


@admin.display(description="House edge")
def house_edge(row: Any) -> str:
    return percent(row.figures and row.figures["house_edge"])


@admin.display(description="Side bets' edges")
def _side_edges(row: Any) -> str:
    edges = row.figures["side_bets"] if row.figures else {}
    shown = [(bet.label, percent(edges[bet.name])) for bet in row.rules.bets if bet.name in edges]
    return format_html_join(", ", "<span>{} {}</span>", shown) or NOTHING


_FIGURES = (_status, house_edge, _side_edges)


def _page(row: Any) -> dict[str, Any]:
    rules, figures = row.rules, row.figures
    base = rulesets.get(rules.based_on) if rules.based_on else None
    tiles = []
    if figures:
        tiles = [
            ("House edge, per Ante", percent(figures["house_edge"]), ""),
            ("Per unit wagered", percent(figures["element_of_risk"]), ""),
            *(
                (f"{bet.label} edge", percent(figures["side_bets"][bet.name]), "")
                for bet in rules.bets
                if bet.kind == "side"
            ),
            ("Standard deviation", display.number(f"{figures['standard_deviation']:.2f} Antes"), ""),
        ]
    return {
        "badge": _status(row),
        "note": " ".join(
            ["Edges are exact, for the best possible play and without a payout cap.", *_caveats(rules, base)]
        ),
        "warning": _warning(row),
        "refresh": None if figures else _REFRESH_SECONDS,
        "tiles": tiles,
        "panels": [_paytable(rules, base, bet, lines) for bet, lines in possible_lines(rules)],
    }


def _caveats(rules: RuleSet, base: RuleSet | None) -> list[str]:
    forfeits = [f"The edge on {bet.label} assumes no fold." for bet in rules.bets if bet.on_fold == "lose"]
    kept = rules.bet_names("side")
    removed = [bet.label for bet in base.bets if bet.kind == "side" and bet.name not in kept] if base else []
    return [*forfeits, *(f"{label} is removed." for label in removed)]


def _paytable(rules: RuleSet, base: RuleSet | None, bet: Bet, lines: dict[str, str]) -> Panel:
    own, earlier = (each.paytables.get(bet.name, {}) for each in (rules, base or rules))
    rows = [
        [
            label,
            own.get(line, NOTHING),
            "" if own.get(line) == earlier.get(line) else f"was {earlier.get(line, 'none')}",
        ]
        for line, label in lines.items()
        if line in own or line in earlier
    ]
    if bet.kind == "side":
        rows.append(["On a fold", ON_FOLD[bet.on_fold], ""])
    headings = ["Hand", "Pays", f"Against {base.slug}" if base else ""]
    return Panel(bet.label, rows, headings, note=describe_terms(bet), half=True)


class RuleSetAdmin(ReadOnlyAdmin):
    slug, title, noun = "rulesets", "Rule sets", "Rule set"
    note = "A rule set is a game with its paytables, and never changes. Open one to draft other odds or side bets."
    list_display = (column("slug", str, "Short name"), column("rules.name", str), *_FIGURES)
    ordering = ("slug",)
    object_forms = (Draft, AddSideBet)

    def prefetch(self, rows: Sequence[Any]) -> None:
        for row in rows:
            row.rules = codec.from_json(RuleSet, row.document)
        digests = {row.slug: rulesets.digest_of(row.rules) for row in rows}
        solved = dict(Solution.objects.filter(digest__in=digests.values()).values_list("digest", "figures"))
        for row in rows:
            row.figures = (
                published_figures(row.slug) if row.slug in BUILT_IN else solved.get(digests[row.slug])
            )

    def get_title(self, row: Any) -> str:
        return f"{row.rules.name} ({row.slug})"

    def get_detail_context(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        tables = TableSummary.objects.filter(ruleset=row.slug).order_by("slug")
        used = [(display.table_link(table.slug), display.badge(table.status)) for table in tables]
        page = _page(row)
        page["panels"].append(Panel("Tables", used, ["Table", "Status"], "No table uses it.", half=True))
        return page


class DraftAdmin(ReadOnlyAdmin):
    slug, title, noun = "drafts", "Paytable drafts", "Draft"
    note = "To start a draft, open the rule set that it should be based on."
    list_display = (
        time_column("asked_at", "Drafted"),
        column("rules.based_on", display.ruleset_link),
        *_FIGURES,
        column("published_as", display.ruleset_link),
    )
    ordering = ("-asked_at",)
    object_forms = (Redraft, AddSideBet, Publish)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        # What is solved to price a table's cap is no draft.
        return (
            super().get_queryset(request).exclude(document__contains='"cap_antes":').defer("first_decisions")
        )

    def prefetch(self, rows: Sequence[Any]) -> None:
        published = {rulesets.digest_of(rules): rules.slug for rules in rulesets.published()}
        for row in rows:
            row.rules, row.published_as = codec.from_json(RuleSet, row.document), published.get(row.digest)

    def get_title(self, row: Any) -> str:
        return f"Draft from {row.rules.based_on}"

    def get_detail_context(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        twin = row.published_as
        return _page(row) | {
            "links": [(f"Published as {twin}", url("rulesets_detail", twin))] if twin else []
        }
