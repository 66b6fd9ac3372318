"""Checks across the boxes of a table's form. They find every mistake, where the engine stops at the first."""

from typing import Any

from casino.backoffice.forms import ActionForm
from casino.core.currencies import highest_limit
from casino.core.errors import Invalid
from casino.core.money import format_money
from games.engine.errors import BankBelowRake, NumberOutOfRange
from games.engine.rules import RuleSet, dearest_showdown
from games.engine.stakes import Limit, check_wager
from games.engine.table_config import MAX_RAKE_STEPS, TableConfig

RAKE_ROWS = [(f"rake_{step}_from", f"rake_{step}_amount") for step in range(MAX_RAKE_STEPS)]


def check_table_form(form: ActionForm, rules: RuleSet) -> None:
    for bet in rules.bet_names("ante", "side"):
        lowest, highest = f"limits_{bet}_min", f"limits_{bet}_max"
        _check_pair(form, lowest, highest)
        _check_stake(form, rules, lowest, 1)
        _check_stake(form, rules, highest, form.cleaned_data.get(lowest) or rules.wager_unit)
    if form.cleaned_data.get("mode") == "live":
        _check_range(form, "seat_count", 2 if rules.player_banked else 1, rules.max_seats)
    if rules.player_banked:
        _check_bank(form, rules)


def cap_warning(config: TableConfig, rules: RuleSet) -> str:
    """Warn of a payout cap that cuts a win at even money on the largest Ante. Empty if it does not."""
    plain_win = config.limits["ante"].max * (1 + dearest_showdown(rules.streets, ()))
    if config.max_payout is None or config.max_payout >= plain_win:
        return ""
    cap, win = (format_money(amount, config.currency) for amount in (config.max_payout, plain_win))
    return f"Warning: the payout cap of {cap} cuts ordinary wins. The largest Ante, raised, wins {win} at even money."


def _check_bank(form: ActionForm, rules: RuleSet) -> None:
    values, starts = form.cleaned_data, set()
    if values.get("mode") == "solo":
        form.add_error("mode", "This game is banked by a player, so its tables are live.")
    _check_range(form, "max_spots", 1, rules.max_seats if rules.blind_spot_raises else 1)
    for start, amount in RAKE_ROWS:
        _check_pair(form, start, amount)
        if values.get(start) in starts:
            form.add_error(start, "No two rows can start at the same amount.")
        elif values.get(start) is not None:
            starts.add(values[start])
    top_rake = max(values.get(amount) or 0 for _, amount in RAKE_ROWS)
    if values.get("min_bank") and values["min_bank"] <= top_rake:
        form.add_refusal(BankBelowRake("min_bank", "", top_rake + 1))
    _check_stake(form, rules, "min_bank", 1)


def _check_pair(form: ActionForm, *names: str) -> None:
    empty = [name for name in names if form.cleaned_data.get(name) is None and name not in form.errors]
    if len(empty) == 1:
        form.add_error(empty[0], "Fill in both boxes of this row, or neither.")


def _check_stake(form: ActionForm, rules: RuleSet, name: str, lowest: int) -> None:
    try:
        if amount := form.cleaned_data.get(name):
            check_wager(rules, amount, Limit(lowest, highest_limit(form.currency)), "amount", name)
    except Invalid as refusal:
        form.add_refusal(refusal)


def _check_range(form: ActionForm, name: str, lowest: int, highest: int) -> None:
    value: Any = form.cleaned_data.get(name)
    if value is not None and not lowest <= value <= highest:
        form.add_refusal(NumberOutOfRange(name, "", lowest, highest))
