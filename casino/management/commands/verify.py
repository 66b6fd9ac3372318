"""`casino verify`: check a proof file, an export or a series, with no database and no settings."""

import gc
import sqlite3
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import date
from pathlib import Path
from typing import Any

from casino.compliance.checker.faults import Fault
from casino.compliance.export.manifest import FILE_NAME, SCHEDULED_FOLDER, Manifest
from casino.compliance.verify.export import verify_export
from casino.compliance.verify.series import exports_in, verify_series
from casino.compliance.verify.source import Source, read_manifest
from casino.core.files import read_text
from casino.management import export_checks, proofs
from casino.management.base import CasinoCommand, CheckFailed, UsageError
from casino.management.odds import progress_bar
from fairness.beacon import QUICKNET
from fairness.receipts import BadReceipt
from games.engine.proof import Trust

_MAX_MESSAGE_LENGTH = 1000


class Command(CasinoCommand):
    help = "Check a hand's proof, an export, or a series of exports. It needs no database and no settings."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "paths",
            type=Path,
            nargs="*",
            metavar="PATH",
            help="proofs, an export, or scheduled exports or their folder; - or none for standard input",
        )
        parser.add_argument(
            "--public-key",
            metavar="K",
            help="the casino's key: 64 hex digits, or a file of them, such as jwks.json",
        )
        for flag, meaning in (
            ("--receipt", "a receipt that you kept, to compare with the proof"),
            ("--beacon-chain", "a beacon to trust besides drand's quicknet, in the form of a relay's /info"),
        ):
            parser.add_argument(flag, type=Path, action="append", default=[], metavar="FILE", help=meaning)
        parser.add_argument(
            "--earlier",
            type=Path,
            metavar="MANIFEST",
            help="an earlier export, whose chain this one must extend",
        )
        for flag, meaning in (("--since", "start by"), ("--until", "reach up to")):
            parser.add_argument(flag, type=day, metavar="DAY", help=f"a day that a series must {meaning}")

    def handle(self, *args: Any, paths: list[Path], **options: Any) -> None:
        earlier, receipt_files = options["earlier"], options["receipt"]
        trust = Trust(
            keys=() if options["public_key"] is None else proofs.read_keys(options["public_key"]),
            chains=[QUICKNET, *map(proofs.read_chain_file, options["beacon_chain"])],
        )
        days, path = (options["since"], options["until"]), paths[0] if paths else None
        try:
            exports, is_series = _find_exports(paths)
            if exports and receipt_files:
                raise UsageError("--receipt is for a proof, and this is an export.")
            if any(days) and not is_series:
                raise UsageError("--since and --until are for a series of scheduled exports.")
            if earlier and not exports:
                raise UsageError("--earlier is for an export, and this is a file of proofs.")
            kept = _read_manifest(earlier, "The earlier export: ") if earlier else None
            if is_series:
                self._verify_series(exports, trust, kept, *days)
            elif exports:
                self._verify_export(exports[0], trust, kept)
            else:
                self._verify_proofs(path, trust, receipt_files)
        except (Fault, BadReceipt) as fault:
            raise CheckFailed(_printable(f"FAILED. {fault}")) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            raise UsageError(f"Cannot read {error.filename or path}: {error.strerror}.") from None
        except sqlite3.Error as error:
            raise UsageError(f"The temporary folder cannot be used ({error}). Set TMPDIR.") from None

    def _verify_export(self, path: Path, trust: Trust, earlier: Manifest | None) -> None:
        with progress_bar("Verifying") as progress, _collecting_less_often():
            report = verify_export(path, trust=trust, earlier=earlier, progress=progress)
        self._say(*export_checks.describe_export(report, earlier, knows_key=bool(trust.keys)))

    def _verify_series(
        self,
        paths: list[Path],
        trust: Trust,
        earlier: Manifest | None,
        since: date | None,
        until: date | None,
    ) -> None:
        with progress_bar("Verifying") as progress, _collecting_less_often():
            report = verify_series(paths, trust=trust, earlier=earlier, progress=progress)
        export_checks.require_days(report, since, until)
        self._say(*export_checks.describe_series(report, earlier, knows_key=bool(trust.keys)))

    def _verify_proofs(self, path: Path | None, trust: Trust, receipt_files: list[Path]) -> None:
        kept = [receipt for file in receipt_files for receipt in proofs.read_receipts(file)]
        text = (
            ""
            if path is None and sys.stdin.isatty()
            else read_text(path or "-", max_bytes=proofs.MAX_FILE_BYTES)
        )
        if path is None and not text:
            raise UsageError("Give a PATH, or proofs on standard input. See --help.")
        report = proofs.check_proofs(text, trust, kept)
        self._say(*report.lines)
        if report.failure:
            raise CheckFailed(_printable(report.failure))

    def _say(self, *lines: str) -> None:
        for line in lines:
            self.stdout.write(_printable(line))


def day(text: str) -> date:
    """argparse names this function when it refuses a value."""
    return date.fromisoformat(text.strip())


def _find_exports(paths: list[Path]) -> tuple[list[Path], bool]:
    """Return the exports that the paths stand for, and whether they are to be a series. Proofs give none."""
    found: list[Path] = []
    for path in paths:
        if path.name in (FILE_NAME, "events.jsonl", "events.csv") and path.is_file():
            found.append(path.parent)
        elif path.is_dir():
            folder = path / SCHEDULED_FOLDER if (path / SCHEDULED_FOLDER).is_dir() else path
            found += exports_in(folder) or [folder]
        elif _is_zip(path):
            found.append(path)
        elif len(paths) > 1:
            path.stat()
            raise UsageError(f"{path} is not an export. Only scheduled exports can be verified together.")
    return found, len(found) > 1 or bool(found and _read_manifest(found[0]).series)


def _read_manifest(path: Path, prefix: str = "") -> Manifest:
    with ExitStack() as stack:
        try:
            if path.is_dir() or _is_zip(path):
                return Source(path, stack).manifest()
            return read_manifest(stack.enter_context(path.open("rb")), path.name)
        except Fault as fault:
            raise Fault(f"{prefix}{fault}") from None


def _is_zip(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(2) == b"PK" or path.suffix.lower() == ".zip"


@contextmanager
def _collecting_less_often() -> Iterator[None]:
    """Records make many objects and no cycles, so the garbage collector's usual pace only costs time."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _printable(text: str) -> str:
    """Messages quote files that anyone may have written, and are shown on terminals."""
    shown = "".join(c if c.isprintable() else "?" for c in text[:_MAX_MESSAGE_LENGTH])
    return shown if len(text) <= _MAX_MESSAGE_LENGTH else f"{shown}..."
