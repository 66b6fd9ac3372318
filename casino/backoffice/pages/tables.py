"""Tables: their settings, who is at them, and opening and closing them."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from casino.accounts.models import StaffAction
from casino.backoffice import display
from casino.backoffice.columns import CURRENCY, column
from casino.backoffice.display import NOTHING, Names, Panel, url
from casino.backoffice.filters import CurrencyFilter
from casino.backoffice.forms import ActionForm, Outcome
from casino.backoffice.model_admin import ReadOnlyAdmin, preview
from casino.backoffice.pages.overrides import OverrideForm
from casino.backoffice.pages.seeds import reveal_outcome
from casino.backoffice.pages.table_form import CLOCKS, AddTable, EditTable, warnings_about
from casino.backoffice.pages.table_risk import CAP_COVERS, risk_panel
from casino.core.money import format_money
from casino.operations import closing, games, overrides, recovery
from games import queries, rulesets
from games.engine import codec
from games.engine.table_config import TableConfig
from games.models import HandSummary, Seating, TableSummary

_CLOSING = "Open hands finish, undealt bets go back to their players, and a live table's seed is revealed."


class Open(OverrideForm):
    slug, label = "open", "Open table"

    @classmethod
    def why_unavailable(cls, instance: Any) -> str | None:
        return "This table is open." if instance.status == "open" else None

    def set_up_fields(self) -> None:
        self.find_objections([rulesets.get(self.instance.ruleset)])
        if not self.objections[self.instance.ruleset]:
            self.fields["override_reason"].widget = forms.HiddenInput()

    def get_warning(self) -> str:
        return warnings_about(self.instance.settings)

    def clean(self) -> None:
        super().clean()
        self.check_override(self.instance.ruleset)

    def save(self) -> Outcome:
        games.change_table(self.actor, self.instance.slug, closing.opened, **self.reasons())
        return Outcome(f"{self.instance.name} is open.")


class Close(ActionForm):
    slug, label, is_drastic, explanation = "close", "Close table", True, _CLOSING

    @classmethod
    def why_unavailable(cls, instance: Any) -> str | None:
        return "This table is closed." if instance.status == "closed" else None

    def save(self) -> Outcome:
        games.change_table(self.actor, self.instance.slug, closing.closed, **self.cleaned_data)
        return Outcome(f"{self.instance.name} is closed.")


class Clear(ActionForm):
    slug, label, is_drastic = "clear", "Return stakes and close", True
    explanation = (
        "Voids the open hand, returns every bet and bank, frees the seats and retires the seed."
        " The table can then be opened again."
    )

    @classmethod
    def why_unavailable(cls, instance: Any) -> str | None:
        return None if queries.is_out_of_order(instance.slug) else "This table is in order."

    def save(self) -> Outcome:
        returned = recovery.clear_table(self.actor, self.instance.slug, **self.cleaned_data)
        return Outcome(
            f"{self.instance.name} is closed. Players whose stakes went back: {len(returned.held)}."
        )


class CloseAll(ActionForm):
    slug, label, is_drastic, explanation = "close", "Close all play", True, f"Closes every table. {_CLOSING}"

    def save(self) -> Outcome:
        closed = closing.close_all_tables(self.actor, **self.cleaned_data)
        return Outcome(f"All play is closed. Tables that were open: {len(closed)}.")


class ReopenAll(ActionForm):
    slug, label = "reopen", "Reopen play"
    explanation = "Opens the tables that were last closed by Close all play, and no others."

    @classmethod
    def why_unavailable(cls, instance: Any) -> str | None:
        return None if closing.tables_to_reopen() else "No table is still closed by Close all play."

    def get_warning(self) -> str:
        return f"This opens: {', '.join(table.name for table in closing.tables_to_reopen())}."

    def save(self) -> Outcome:
        names = ", ".join(table.name for table in closing.reopen_tables(self.actor, **self.cleaned_data))
        return Outcome.unless(
            names and f"Still closed: {names}. Each needs a new override, or is out of order.",
            "Play is reopened.",
        )


class OpenSeveral(ActionForm):
    slug, label = "open", "Open tables"
    explanation = "A table that needs an override is opened from its own page."

    tables = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple({"class": "radiolist"}))

    @classmethod
    def why_unavailable(cls, instance: Any) -> str | None:
        return None if TableSummary.objects.filter(status="closed").exists() else "Every table is open."

    def set_up_fields(self) -> None:
        closed = TableSummary.objects.filter(status="closed").order_by("name")
        choices = [
            (table.slug, f"{table.name} ({table.slug})")
            for table in closed
            if not overrides.objection_to(rulesets.get(table.ruleset))
        ]
        self.fields["tables"].choices = choices  # type: ignore[attr-defined]

    def save(self) -> Outcome:
        for slug in self.cleaned_data["tables"]:
            games.change_table(self.actor, slug, closing.opened, reason=self.cleaned_data["reason"])
        return Outcome(f"Tables opened: {len(self.cleaned_data['tables'])}.")


class RevealSeed(ActionForm):
    slug, label, right = "reveal", "Reveal seed", "investigate"
    explanation = (
        "Retires the table's server seed and makes it public. A round that has a bet finishes first."
    )

    @classmethod
    def why_unavailable(cls, instance: Any) -> str | None:
        return None if instance.mode == "live" else "A solo table deals from each player's own seed."

    def save(self) -> Outcome:
        return reveal_outcome(games.rotate_table_seed(self.actor, self.instance.slug, **self.cleaned_data))


def _range(config: TableConfig, bet: str = "ante") -> str:
    if limit := config.limits.get(bet):
        return f"{format_money(limit.min, config.currency)} to {format_money(limit.max, config.currency)}"
    return "Not offered"


@admin.display(description="Phase")
def _phase(table: Any) -> str:
    return display.badge(table.phase) if table.mode == "live" else NOTHING


@admin.display(description="Seated", ordering="seated")
def _seats(table: Any) -> str:
    return f"{table.seated} of {table.settings.seat_count}" if table.mode == "live" else NOTHING


class TableAdmin(ReadOnlyAdmin):
    slug, title, noun = "tables", "Tables", "Table"
    list_display = (
        "name",
        column("ruleset", display.ruleset_link, "Rule set"),
        column("mode", display.words),
        CURRENCY,
        column("settings", _range, "Ante"),
        column("standing", display.badge, "Status"),
        _phase,
        _seats,
    )
    ordering = ("slug",)
    list_filter = ("status", "mode", CurrencyFilter)
    search_fields = ("name", "slug")
    list_forms = (AddTable, ReopenAll, OpenSeveral, CloseAll)
    object_forms = (EditTable, RevealSeed, Open, Close, Clear)

    def prefetch(self, rows: Sequence[Any]) -> None:
        damaged = queries.out_of_order([table.slug for table in rows])
        for table in rows:
            table.standing = "out_of_order" if table.slug in damaged else table.status
            table.settings = codec.from_json(TableConfig, table.config)
            table.currency = table.settings.currency

    def get_title(self, row: Any) -> str:
        return str(row.name)

    def get_detail_context(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        histories = {
            "hands": "Hands",
            "events": "Events",
            "seeds": "Seeds",
            "staff-actions": "Staff actions",
            "journal": "Journal",
        }
        return {
            "badge": display.badge(row.standing),
            "warning": warnings_about(row.settings),
            "links": [(title, url(slug, table=row.slug)) for slug, title in histories.items()],
            "panels": [
                *_settings(row.settings),
                risk_panel(row.settings),
                *([_seated(row)] if row.mode == "live" else []),
                preview(HandSummary, request, "Latest hands", without=["Table"], table=row.slug),
                preview(StaffAction, request, "Staff actions", 5, without=["Subject"], table=row.slug),
            ],
        }


def _settings(config: TableConfig) -> list[Panel]:
    rules, amount = rulesets.get(config.ruleset), partial(format_money, currency=config.currency)
    general = [
        ("Short name", display.code(config.slug)),
        ("Rule set", display.ruleset_link(config.ruleset)),
        ("Mode", display.words(config.mode)),
        ("Advice", display.yes_or_no(config.advice)),
        ("Beacon", display.yes_or_no(config.beacon)),
    ]
    money = [(bet.label, _range(config, bet.name)) for bet in rules.bets if bet.kind in ("ante", "side")]
    money.append(("Payout cap", amount(config.max_payout) if config.max_payout else "None"))
    if config.max_payout:
        money.append(("The cap covers", CAP_COVERS[config.max_payout_covers]))
    if config.min_bank:
        general.append(("Spots a player", str(config.max_spots)))
        money.append(("Minimum bank", amount(config.min_bank)))
        money += [(f"Rake from {amount(step.start)}", amount(step.rake)) for step in config.rake]
    panels = [Panel("Table", general, half=True), Panel(f"Limits, {config.currency}", money, half=True)]
    if config.mode == "solo":
        general.append(("Between deals", f"{config.min_cycle:g} s"))
        return panels
    general += [("Seats", str(config.seat_count)), ("Rounds a seed", str(config.seed_rounds))]
    general.append(("Players may show cards", display.yes_or_no(config.may_show and rules.may_show)))
    clocks = [(label, f"{getattr(config.clocks, clock):g} s") for clock, (label, _) in CLOCKS.items()]
    return [*panels, Panel("Clocks", clocks, half=True)]


def _seated(table: Any) -> Panel:
    seats = list(Seating.objects.filter(table=table.slug).order_by("seat"))
    names = Names(seat.player for seat in seats)
    rows = [(f"Seat {seat.seat}", names.link(seat.player)) for seat in seats]
    return Panel("Now", [("Phase", _phase(table)), *rows], half=True)
