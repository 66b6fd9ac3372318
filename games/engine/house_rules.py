"""An operator's changes to a game: other odds, and side bets that are added, changed or removed."""

import re
from dataclasses import replace
from typing import Annotated, Self

from pydantic import Field

from games.engine.documents import ONE_LINE, Document, Slug
from games.engine.errors import Invalid
from games.engine.paytables import JUDGES, JudgeName
from games.engine.rules import MAX_BETS, Bet, OnFold, RuleSet

MAX_LABEL_LENGTH = 32
BET_NAME = "[a-z][a-z0-9_-]{0,31}"
# Reports total the main bets under the first two, and every JavaScript object already has the third.
_RESERVED_NAMES = ("main", "blind_spot", "constructor")


class SideBetChanges(Document):
    """What is left out stays. A new side bet needs a `judge` and a paytable, and its `label` defaults to its name."""

    label: Annotated[str, Field(min_length=1, max_length=MAX_LABEL_LENGTH, pattern=ONE_LINE)] | None = None
    judge: JudgeName | None = None
    on_fold: OnFold | None = None


class RuleSetChanges(Document):
    """A new rule set. Side bets and lines that are left out are inherited from `based_on`, and null removes one."""

    slug: Slug
    based_on: Slug
    name: Annotated[str, Field(min_length=1, max_length=80, pattern=ONE_LINE)] | None = None
    side_bets: Annotated[dict[str, SideBetChanges | None], Field(max_length=2 * MAX_BETS)] = {}
    paytables: dict[str, dict[str, str | None]] = {}

    @classmethod
    def between(cls, base: RuleSet, rules: RuleSet) -> Self:
        """The changes that give `base` the names, side bets and paytables of `rules`."""
        removed = [name for name in base.bet_names("side") if name not in rules.bet_names("side")]
        changed = {
            bet.name: SideBetChanges(label=bet.label, judge=bet.judge, on_fold=bet.on_fold)
            for bet in rules.bets
            if bet not in base.bets
        }
        paytables = {
            bet.name: {line: rules.lines(bet).get(line) for line in JUDGES[bet.judge].labels}
            for bet in rules.bets
            if bet.judge
        }
        side_bets = {**dict.fromkeys(removed), **changed}
        return cls(
            slug=rules.slug, based_on=base.slug, name=rules.name, side_bets=side_bets, paytables=paytables
        )

    def apply_to(self, base: RuleSet) -> RuleSet:
        """The rule set that these changes make of the one that they are based on."""
        bets = {bet.name: bet for bet in base.bets}
        for name, changes in self.side_bets.items():
            _check_name(base, name, removing=changes is None)
            if changes is None:
                del bets[name]
            else:
                bets[name] = _changed(bets.get(name), name, changes)
        if len(bets) > MAX_BETS:
            room = MAX_BETS - len(base.bet_names("ante", "matching", "raise"))
            raise Invalid("side_bets", f"{base.slug} has room for {room} side bets at most.")
        # A bet that gets another judge keeps only the lines that the new one has.
        inherited = {bet.name: base.lines(bet) for bet in bets.values() if bet.judge}
        rules = replace(base, bets=tuple(bets.values()), paytables=inherited)
        rules = rules.with_paytables(self.slug, self.paytables, self.name)
        for bet in rules.bets:
            if bet.name in self.side_bets:
                _check_side_bet(rules, bet)
        return rules


def _check_name(base: RuleSet, name: str, *, removing: bool) -> None:
    where, side_bets = f"side_bets.{name[:64]}", base.bet_names("side")
    if name in base.bet_names("ante", "matching", "raise"):
        raise Invalid(where, f"The name {name!r} clashes with a main bet of {base.slug}.")
    if removing and name not in side_bets:
        has = ", ".join(side_bets) or "none"
        raise Invalid(where, f"There is no side bet {name[:64]!r} to remove. {base.slug} has: {has}.")
    if name in _RESERVED_NAMES:
        raise Invalid(where, f"The name {name!r} is reserved. Choose another for this side bet.")
    if not re.fullmatch(BET_NAME, name):
        rule = "1 to 32 of a to z, digits, _ and -, starting with a letter"
        raise Invalid(where, f"A side bet's name is {rule}, and {name[:64]!r} is not.")


def _changed(bet: Bet | None, name: str, changes: SideBetChanges) -> Bet:
    if bet is None:
        if changes.judge is None:
            judges = ", ".join(JUDGES)
            raise Invalid(
                f"side_bets.{name}.judge", f"The new side bet {name!r} needs a judge. Use: {judges}."
            )
        bet = Bet(name, re.sub("[_-]", " ", name).title(), "side", judge=changes.judge)
    return replace(
        bet,
        label=" ".join((changes.label or bet.label).split()),
        judge=changes.judge or bet.judge,
        on_fold=changes.on_fold or bet.on_fold,
    )


def _check_side_bet(rules: RuleSet, bet: Bet) -> None:
    where = f"side_bets.{bet.name}.label"
    if not bet.label:
        raise Invalid(where, f"The label of {bet.name!r} is blank.")
    for other in rules.bets:
        if other is not bet and other.label.casefold() == bet.label.casefold():
            raise Invalid(where, f"The label {bet.label!r} clashes with that of the bet {other.name!r}.")
    if not rules.lines(bet):
        raise Invalid(
            f"paytables.{bet.name}", f"The side bet {bet.label} needs a paytable of one line or more."
        )
