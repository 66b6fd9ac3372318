"""What `edge`, `advise` and `simulate` share: naming a rule set, showing progress and printing figures."""

import re
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from casino.core.errors import Refusal
from casino.core.files import read_text
from casino.management.base import UsageError, ruleset_named
from games.engine.builtin import BUILT_IN
from games.engine.documents import MAX_DOCUMENT_BYTES, read_document
from games.engine.house_rules import RuleSetChanges
from games.engine.rules import RuleSet


def add_shared_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "ruleset",
        metavar="RULESET|FILE",
        help=f"{', '.join(BUILT_IN)}, a published rule set, or a JSON file of changes to one",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def add_strategy_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--strategy",
        default="optimal",
        help="optimal (the default); for Ultimate also simple or simple-exact-river",
    )


def read_ruleset(name: str) -> RuleSet:
    could_be_a_slug = re.fullmatch(r"[\w-]{0,64}", name, re.ASCII)
    if name in BUILT_IN or (could_be_a_slug and not Path(name).is_file()):
        return ruleset_named(name)
    text = read_text(name, max_bytes=MAX_DOCUMENT_BYTES)
    try:
        changes = read_document(RuleSetChanges, text)
        return changes.apply_to(ruleset_named(changes.based_on))
    except (Refusal, UsageError) as mistake:
        raise UsageError(f"{name}: {mistake}") from None


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None] | None]:
    """On a terminal only. It is told the work done and the work in all, and vanishes at the end."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def percent(fraction: float, places: int = 5) -> str:
    return f"{fraction:,.{places}%}"


def columns(rows: Iterable[tuple[str, str, str]]) -> str:
    """Each row is a label, a figure and a note."""
    rows = list(rows)
    labels, figures = (max(len(row[column]) for row in rows) for column in (0, 1))
    return "\n".join(
        f"  {label:<{labels}}  {figure:>{figures}}  {note}".rstrip() for label, figure, note in rows
    )
