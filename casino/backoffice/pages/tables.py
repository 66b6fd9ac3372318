"""Tables: their settings, who is at them, and opening and closing them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django import forms
from django.http import HttpRequest

from casino.accounts.models import StaffAction
from casino.backoffice import display
from casino.backoffice.actions import Done, Justified
from casino.backoffice.columns import Column
from casino.backoffice.display import NOTHING, Names, Panel, url
from casino.backoffice.listing import Listing, Scope, listing_of
from casino.backoffice.money import in_units
from casino.backoffice.pages.seeds import revealed
from casino.backoffice.pages.table_form import CLOCKS, AddTable, EditTable, override_field
from casino.operations import games
from games import rulesets
from games.engine import codec
from games.engine.stakes import Limit
from games.engine.table_config import TableConfig
from games.models import HandSummary, Seating, TableSummary

_CLOSING = "Open hands finish, undealt bets go back to their players, and a live table's seed is revealed."


def _opened(config: TableConfig) -> TableConfig:
    return replace(config, status="open")


class Open(Justified):
    slug, label = "open", "Open table"

    @classmethod
    def obstacle(cls, target: Any) -> str | None:
        return "This table is open." if target.status == "open" else None

    def prepare(self) -> None:
        self.objection = games.objection_to(rulesets.get(self.target.ruleset))
        if self.objection:
            self.fields["override_reason"] = override_field()

    def context(self) -> dict[str, Any]:
        return {"warning": self.objection}

    def run(self, **values: Any) -> Done:
        games.change_table(self.actor, self.target.slug, _opened, **values)
        return Done(f"{self.target.name} is open.")


class Close(Justified):
    slug, label, is_drastic, explanation = "close", "Close table", True, _CLOSING

    @classmethod
    def obstacle(cls, target: Any) -> str | None:
        return "This table is closed." if target.status == "closed" else None

    def run(self, **values: Any) -> Done:
        games.change_table(
            self.actor, self.target.slug, lambda config: replace(config, status="closed"), **values
        )
        return Done(f"{self.target.name} is closed.")


class CloseAll(Justified):
    slug, label, is_drastic, explanation = "close", "Close all play", True, f"Closes every table. {_CLOSING}"

    def run(self, **values: Any) -> Done:
        return Done(
            f"All play is closed. Tables that were open: {len(games.close_all_tables(self.actor, **values))}."
        )


class OpenSeveral(Justified):
    slug, label = "open", "Open tables"
    explanation = "A table that needs an override is opened from its own page."

    tables = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple({"class": "radiolist"}))

    @classmethod
    def obstacle(cls, target: Any) -> str | None:
        return None if TableSummary.objects.filter(status="closed").exists() else "Every table is open."

    def prepare(self) -> None:
        closed = TableSummary.objects.filter(status="closed").order_by("name")
        choices = [
            (table.slug, table.name)
            for table in closed
            if not games.objection_to(rulesets.get(table.ruleset))
        ]
        self.fields["tables"].choices = choices  # type: ignore[attr-defined]

    def run(self, **values: Any) -> Done:
        for slug in values["tables"]:
            games.change_table(self.actor, slug, _opened, reason=values["reason"])
        return Done(f"Tables opened: {len(values['tables'])}.")


class RevealSeed(Justified):
    slug, label = "reveal", "Reveal seed"
    explanation = (
        "Retires the table's server seed and makes it public. A round that has a bet finishes first."
    )

    @classmethod
    def obstacle(cls, target: Any) -> str | None:
        return None if target.mode == "live" else "A solo table deals from each player's own seed."

    def run(self, **values: Any) -> Done:
        return revealed(games.rotate_table_seed(self.actor, self.target.slug, **values))


def _range(limit: Limit | None) -> str:
    return f"{in_units(limit.min)} to {in_units(limit.max)}" if limit else "Not offered"


def _phase(table: Any) -> str:
    return display.badge(table.phase) if table.mode == "live" else NOTHING


def _seats(table: Any) -> str:
    return f"{table.seated} of {table.settings.seat_count}" if table.mode == "live" else NOTHING


class Tables(Listing):
    slug, title, noun = "tables", "Tables", "Table"
    columns = (
        Column("name"),
        Column("ruleset", display.ruleset_link, "Rule set"),
        Column("mode", display.words),
        Column("settings.limits", lambda limits: _range(limits["ante"]), "Ante"),
        Column("status", display.badge),
        Column("", _phase, "Phase"),
        Column("", _seats, "Seated"),
    )
    order = "slug"
    filters = {"status": ("open", "closed"), "mode": ("live", "solo")}
    scopes = {"table": Scope("slug")}
    list_actions = (AddTable, OpenSeveral, CloseAll)
    row_actions = (EditTable, RevealSeed, Open, Close)

    def complete(self, rows: Sequence[Any]) -> None:
        for table in rows:
            table.settings = codec.from_json(TableConfig, table.config)

    def name_of(self, row: Any) -> str:
        return str(row.name)

    def page(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        histories = {"hands": "Hands", "events": "Events", "seeds": "Seeds", "staff-actions": "Staff actions"}
        return {
            "badge": display.badge(row.status),
            "links": [(title, url(slug, table=row.slug)) for slug, title in histories.items()],
            "panels": [
                *_settings(row.settings),
                *([_seated(row)] if row.mode == "live" else []),
                listing_of(HandSummary).excerpt("Latest hands", without=["Table"], table=row.slug),
                listing_of(StaffAction).excerpt("Staff actions", 5, without=["Subject"], table=row.slug),
            ],
        }


def _settings(config: TableConfig) -> list[Panel]:
    rules = rulesets.get(config.ruleset)
    general = [
        ("Short name", display.code(config.slug)),
        ("Rule set", display.ruleset_link(config.ruleset)),
        ("Mode", display.words(config.mode)),
        ("Advice", display.yes_or_no(config.advice)),
    ]
    money = [
        (bet.label, _range(config.limits.get(bet.name))) for bet in rules.bets if bet.kind in ("ante", "side")
    ]
    money.append(("Payout cap", in_units(config.max_payout) if config.max_payout else "None"))
    if config.min_bank:
        general.append(("Spots a player", str(config.max_spots)))
        money.append(("Minimum bank", in_units(config.min_bank)))
        money += [(f"Rake from {in_units(step.start)}", in_units(step.rake)) for step in config.rake]
    panels = [Panel("Table", general, half=True), Panel(f"Limits, {config.currency}", money, half=True)]
    if config.mode == "solo":
        general.append(("Between deals", f"{config.min_cycle:g} s"))
        return panels
    general += [("Seats", str(config.seat_count)), ("Rounds a seed", str(config.seed_rounds))]
    clocks = [(label, f"{getattr(config.clocks, clock):g} s") for clock, (label, _) in CLOCKS.items()]
    return [*panels, Panel("Clocks", clocks, half=True)]


def _seated(table: Any) -> Panel:
    seats = list(Seating.objects.filter(table=table.slug).order_by("seat"))
    names = Names(seat.player for seat in seats)
    rows = [(f"Seat {seat.seat}", names.link(seat.player)) for seat in seats]
    return Panel("Now", [("Phase", _phase(table)), *rows], half=True)
