"""`casino verify`: check a proof file or an export, with no database and no settings."""

import re
import sqlite3
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from casino.compliance.checker.faults import Fault
from casino.compliance.export.manifest import FILE_NAME, Manifest
from casino.compliance.verify import proofs
from casino.compliance.verify.export import Report, verify_export
from casino.compliance.verify.source import Source, read_manifest
from casino.core.files import read_text
from casino.management.base import CasinoCommand, CheckFailed, UsageError
from casino.management.odds import progress_bar

_MAX_MESSAGE_LENGTH = 1000
_OUTCOMES = {True: "ok", False: "FAILED", None: "not checked"}


class Command(CasinoCommand):
    help = "Check a hand's proof, or an export's folder or zip. It needs no database and no settings."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="PATH", help="a proof file, or an export")
        parser.add_argument(
            "--public-key", metavar="K", help="the casino's key: 64 hex digits, or a file of them"
        )
        parser.add_argument(
            "--earlier",
            type=Path,
            metavar="MANIFEST",
            help="an earlier export, whose chain this one must extend",
        )

    def handle(
        self, *args: Any, path: Path, public_key: str | None, earlier: Path | None, **options: Any
    ) -> None:
        key = None if public_key is None else _read_key(public_key)
        try:
            if path.name in (FILE_NAME, "events.jsonl", "events.csv") and path.is_file():
                path = path.parent
            if path.is_dir() or _is_zip(path):
                self._verify_export(path, key, _read_earlier(earlier) if earlier else None)
            elif earlier:
                raise UsageError("--earlier is for an export, and this is a file of proofs.")
            else:
                self._verify_proofs(path, key)
        except Fault as fault:
            raise CheckFailed(_printable(f"FAILED. {fault}")) from None
        except OSError as error:
            raise UsageError(f"Cannot read {error.filename or path}: {error.strerror}.") from None
        except sqlite3.Error as error:
            raise UsageError(f"The temporary folder cannot be used ({error}). Set TMPDIR.") from None

    def _verify_export(self, path: Path, key: str | None, earlier: Manifest | None) -> None:
        with progress_bar("Verifying") as progress:
            report = verify_export(path, public_key=key, earlier=earlier, progress=progress)
        self._say(f"No fault found in export {report.manifest.id}.")
        for title, items in (
            ("Verified", _verified(report, key, earlier)),
            ("Not verified", _open(report, key)),
        ):
            if lines := [f"  - {item}" for item in items]:
                self._say(f"{title}:", *lines)

    def _verify_proofs(self, path: Path, key: str | None) -> None:
        problems, count = [], 0
        for subject, verdict in proofs.check_file(path):
            count += 1
            if verdict is None:
                problems.append(subject)
                continue
            self._say(f"{subject}: {'valid' if verdict.valid else 'not verified'}")
            self._say(*(f"  {_OUTCOMES[c.ok]:<12}{c.name:<13}{c.detail}" for c in verdict.checks))
            unmet = [c for c in verdict.checks if c.ok is False] or [c for c in verdict.checks if not c.ok]
            problems += [f"{subject}, {check.name}: {check.detail}" for check in unmet[:1]]
        if key:
            self._say("A proof has no signature, so the public key was not used.")
        if problems:
            tally = f"{len(problems)} of {count} proofs are not verified. The first: " if count > 1 else ""
            raise CheckFailed(_printable(tally + problems[0]))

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


def _read_key(given: str) -> str:
    """The key itself, or a file that holds it alone or as `GET /public-key` answers."""
    if re.fullmatch("[0-9a-fA-F]{64}", given.strip()):
        return given.strip().lower()
    try:
        text = read_text(given, max_bytes=4096) if Path(given).is_file() else ""
    except OSError:
        text = ""
    keys: list[str] = re.findall(r"\b[0-9a-f]{64}\b", text.lower())
    if len(keys) != 1:
        raise UsageError(
            "--public-key takes the 64 hex digits that `casino public_key` prints, or a file of them."
        )
    return keys[0]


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
