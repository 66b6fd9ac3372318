"""The geometry of the dashboard's bar chart, which a template draws as SVG."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from casino.core.money import exponent_of, format_money

WIDTH, HEIGHT = 1040, 200
_LEFT, _TOP, _BOTTOM = 90, 12, 24
_MOST_STEPS = 5
_DAYS_A_LABEL = 3


def takings_chart(
    days: Sequence[date], takings: Mapping[date, Mapping[str, Any]], currency: str
) -> dict[str, Any]:
    amounts = [0, *(row[name] for row in takings.values() for name in ("turnover", "revenue"))]
    step = _round_step(max(amounts) - min(amounts), exponent_of(currency))
    low, high = min(amounts) // step * step, max(-(-max(amounts) // step), 1) * step
    slot = (WIDTH - _LEFT) / len(days)

    def y(amount: int) -> float:
        return round(_TOP + (high - amount) / (high - low) * (HEIGHT - _TOP - _BOTTOM), 1)

    bars, labels = [], []
    for index, day in enumerate(days):
        left = _LEFT + index * slot
        if (len(days) - 1 - index) % _DAYS_A_LABEL == 0:
            labels.append({"x": round(left + slot / 2, 1), "text": f"{day.day} {day:%b}"})
        for place, name in enumerate(("turnover", "revenue") if day in takings else ()):
            amount = takings[day][name]
            bars.append(
                {
                    "kind": "loss" if amount < 0 else name,
                    "x": round(left + slot * (0.1 + 0.4 * place), 1),
                    "y": y(max(amount, 0)),
                    "width": round(slot * 0.4, 1),
                    "height": max(round(abs(y(amount) - y(0)), 1), 1),
                    "title": f"{day}: {name} {format_money(amount, currency)}",
                }
            )
    lines = [{"y": y(amount), "text": _label(amount, currency)} for amount in range(low, high + 1, step)]
    return {"width": WIDTH, "height": HEIGHT, "left": _LEFT, "bars": bars, "labels": labels, "lines": lines}


def _round_step(span: int, exponent: int) -> int:
    """An empty chart steps by a whole unit. Any other may need less: a day's play is a fraction of a bitcoin."""
    steps = (digit * int(10**power) for power in range(0 if span else exponent, 30) for digit in (1, 2, 5))
    return next(step for step in steps if step * _MOST_STEPS >= span)


def _label(amount: int, currency: str) -> str:
    units, _, fraction = format_money(amount, currency).partition(".")
    return f"{units}.{fraction.rstrip('0')}".rstrip(".")
