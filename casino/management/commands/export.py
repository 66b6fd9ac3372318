"""`casino export`: write the journal, or a part of it, to a folder."""

from argparse import ArgumentParser
from pathlib import Path
from typing import IO, Any

from casino.accounts.actors import CONSOLE, check_reason
from casino.compliance.export import writer
from casino.compliance.models import Export
from casino.journal import sequencer
from casino.management.base import CasinoCommand, UsageError
from casino.management.odds import progress_bar
from casino.operations import exports, setup

_ASKED = ("format", "since", "until", "player", "table", "brand", "time_zone", "through")


class Command(CasinoCommand):
    help = "Export the journal with a signed manifest, for `casino verify` to check on another machine."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="a new or empty folder")
        parser.add_argument("--format", choices=Export.Format.values, default="jsonl")
        parser.add_argument("--since", metavar="T", help="a day (2026-12-31) or an RFC 3339 time")
        parser.add_argument("--until", metavar="T", help="up to but not including this day or time")
        parser.add_argument("--player", metavar="P", help="a player's id, username or external id")
        parser.add_argument("--table", metavar="T", help="a table's slug")
        parser.add_argument("--brand", metavar="B", help="a brand's slug")
        parser.add_argument(
            "--time-zone", metavar="ZONE", help="where the days start; by default, CASINO_TIME_ZONE"
        )
        parser.add_argument("--through", type=int, metavar="POSITION", help="the last position to read")
        parser.add_argument("--reason", default="", help="why, for the journal")

    def handle(self, *args: Any, out: Path, reason: str, **options: Any) -> None:
        setup.require_prepared()
        export = exports.describe(**{name: options[name] for name in _ASKED})
        check_reason(reason, required=False)
        try:
            out.mkdir(parents=True, exist_ok=True)
            if any(out.iterdir()):
                raise UsageError(f"{out} is not empty. Give a new or empty folder.")
            exports.record(CONSOLE, export, reason=reason)
            manifest = _write(export, out)
        except OSError as error:
            raise UsageError(f"Cannot write to {out}: {error.strerror}.") from None
        self.stdout.write(
            f"Exported {manifest['records']:,} records to {out}, through position {manifest['chain']['through']}.\n"
            f"Signed with the key {manifest['public_key']}."
        )


def _write(export: Export, folder: Path) -> dict[str, Any]:
    """Half an export is not left behind."""
    made: list[Path] = []

    def open_file(name: str) -> IO[bytes]:
        file = (folder / name).open("xb")
        made.append(folder / name)
        return file

    try:
        with progress_bar("Exporting") as progress:
            through = sequencer.drain() if export.through is None else export.through
            return writer.write(export, through, open_file, progress)
    except BaseException:
        for path in made:
            path.unlink(missing_ok=True)
        raise
