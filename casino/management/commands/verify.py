"""`casino verify`: check a proof file or an export, with no database and no settings."""

import sqlite3
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from casino.compliance.checker.faults import Fault
from casino.compliance.export.manifest import FILE_NAME, Manifest
from casino.compliance.verify.export import Report, verify_export
from casino.compliance.verify.source import Source, read_manifest
from casino.core.files import read_text
from casino.management import proofs
from casino.management.base import CasinoCommand, CheckFailed, UsageError
from casino.management.odds import progress_bar
from fairness.beacon import QUICKNET
from fairness.receipts import BadReceipt
from games.engine.proof import Trust

_MAX_MESSAGE_LENGTH = 1000


class Command(CasinoCommand):
    help = "Check a hand's proof, or an export's folder or zip. It needs no database and no settings."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "path",
            type=Path,
            nargs="?",
            metavar="PATH",
            help="a file of proofs, or an export; - or none for standard input",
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

    def handle(self, *args: Any, path: Path | None, **options: Any) -> None:
        earlier, receipt_files = options["earlier"], options["receipt"]
        trust = Trust(
            keys=() if options["public_key"] is None else proofs.read_keys(options["public_key"]),
            chains=[QUICKNET, *map(proofs.read_chain_file, options["beacon_chain"])],
        )
        try:
            if path and path.name in (FILE_NAME, "events.jsonl", "events.csv") and path.is_file():
                path = path.parent
            if path and (path.is_dir() or _is_zip(path)):
                if receipt_files:
                    raise UsageError("--receipt is for a proof, and this is an export.")
                self._verify_export(path, trust, _read_earlier(earlier) if earlier else None)
            elif earlier:
                raise UsageError("--earlier is for an export, and this is a file of proofs.")
            else:
                self._verify_proofs(path, trust, receipt_files)
        except (Fault, BadReceipt) as fault:
            raise CheckFailed(_printable(f"FAILED. {fault}")) from None
        except OSError as error:
            raise UsageError(f"Cannot read {error.filename or path}: {error.strerror}.") from None
        except sqlite3.Error as error:
            raise UsageError(f"The temporary folder cannot be used ({error}). Set TMPDIR.") from None

    def _verify_export(self, path: Path, trust: Trust, earlier: Manifest | None) -> None:
        with progress_bar("Verifying") as progress:
            report = verify_export(path, trust=trust, earlier=earlier, progress=progress)
        key = report.manifest.public_key if trust.keys else None
        self._say(f"No fault found in export {report.manifest.id}.")
        for title, items in (
            ("Verified", _verified(report, key, earlier)),
            ("Not verified", _open(report, key)),
        ):
            if lines := [f"  - {item}" for item in items]:
                self._say(f"{title}:", *lines)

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


def _verified(report: Report, key: str | None, earlier: Manifest | None) -> Iterator[str]:
    manifest = report.manifest
    records = _counted(manifest.records, "record")
    if key:
        yield f"The manifest is signed with the key {key}."
    if manifest.filters.given:
        yield f"{records}, as signed, read through position {manifest.chain.through}."
    else:
        yield f"{records}, in one chain without a gap, to the head {manifest.chain.head}."
    if earlier:
        yield f"The chain extends the earlier manifest's, which ends at position {earlier.chain.through}."
    yield f"{_counted(report.hands.get('verified', 0), 'hand')}: commitments, nonces, cards, decisions and payouts."
    yield "The ledger adds up, and matches the hands."
    whose = f"Player {manifest.filters.player} placed no" if manifest.filters.player else "Nobody placed a"
    yield f"{whose} bet in these records while excluded or suspended."


def _open(report: Report, key: str | None) -> Iterator[str]:
    manifest = report.manifest
    if not key:
        yield f"The signer. Anyone could have made the key {manifest.public_key}; give --public-key."
    if count := report.hands.get("unrevealed"):
        yield f"{_counted(count, 'hand')} whose seed is not revealed yet. The payouts fit the cards as stated."
    if report.lost_seeds:
        yield f"{_counted(report.lost_seeds, 'seed')} that the casino says it lost, and so will never reveal."
    if count := report.hands.get("open"):
        yield f"{_counted(count, 'hand')} still open at the last position."
    if manifest.filters.given:
        given = ", ".join(f"{name} {value}" for name, value in manifest.filters if value is not None)
        yield f"Completeness. The export is filtered ({given}), so it cannot show that nothing was left out."
    if report.other_files:
        yield f"Files that the manifest does not cover: {', '.join(report.other_files[:20])}."


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _read_earlier(path: Path) -> Manifest:
    with ExitStack() as stack:
        try:
            if path.is_dir() or _is_zip(path):
                return Source(path, stack).manifest()
            return read_manifest(stack.enter_context(path.open("rb")), path.name)
        except Fault as fault:
            raise Fault(f"The earlier export: {fault}") from None


def _is_zip(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(2) == b"PK" or path.suffix.lower() == ".zip"


def _printable(text: str) -> str:
    """Messages quote files that anyone may have written, and are shown on terminals."""
    shown = "".join(c if c.isprintable() else "?" for c in text[:_MAX_MESSAGE_LENGTH])
    return shown if len(text) <= _MAX_MESSAGE_LENGTH else f"{shown}..."
