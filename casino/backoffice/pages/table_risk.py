"""What a table's cap costs its players, and what a round can cost the house."""

from functools import partial

from casino.backoffice.display import Panel
from casino.core.money import format_money
from games import rulesets
from games.analysis import caps
from games.engine.rules import RuleSet
from games.engine.settlement import CapCover
from games.engine.table_config import TableConfig

CAP_COVERS: dict[CapCover, str] = {"main": "The main bets", "all": "All bets, with side bets paid last"}


def risk_panel(config: TableConfig) -> Panel:
    rules, amount = rulesets.get(config.ruleset), partial(format_money, currency=config.currency)
    house_loss = amount(caps.largest_house_loss(rules, config))
    rows = [
        *_cost_of_cap(rules, config),
        ("Most that one spot can win", amount(caps.largest_win(rules, config))),
        (
            "Most that one round can cost the house",
            house_loss + (": a player banks" if rules.player_banked else ""),
        ),
    ]
    note = "The most is a bound: every seat stakes the limits, and every bet wins at its best odds."
    return Panel(f"Risk, {config.currency}", rows, note=note, half=True)


def _cost_of_cap(rules: RuleSet, config: TableConfig) -> list[tuple[str, str]]:
    if config.max_payout is None:
        return []
    ante, cost = config.limits["ante"].max, rulesets.cost_of_cap(rules, config)
    title = f"The cap costs a player, at an Ante of {format_money(ante, config.currency)}"
    if cost is None:
        rows = [(title, "Being worked out. Reload in a minute.")]
    elif cost:
        in_money = format_money(round(100 * cost * ante), config.currency)
        rows = [(title, f"{cost:.4%} of the Ante, or {in_money} in 100 hands")]
    else:
        rows = [(title, "Nothing: the main bets cannot reach it")]
    side_win = caps.largest_side_win(rules, config)
    if (
        config.max_payout_covers == "all"
        and side_win
        and caps.largest_main_win(rules, config) + side_win > config.max_payout
    ):
        rows.append(("The cap can also cut", "Side bets, which that figure leaves out"))
    return rows
