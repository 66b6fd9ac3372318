"""The half of `casino verify` that checks proofs: reading them, their receipts and the keys, and the report."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from casino.core.errors import Refusal
from casino.core.files import read_text
from casino.management.base import UsageError
from fairness import receipts
from fairness.beacon import Chain, read_chain
from fairness.receipts import Receipt
from games.engine.proof import Check, Proof, Trust, claims, read_proof, verify_proof
from games.engine.proof.verdict import run_check

MAX_FILE_BYTES = 16 * 1024 * 1024

_OUTCOMES = {True: "ok", False: "FAILED", None: "not checked"}
_BLANK = re.compile(r"[\s\ufeff]*")
_BLANK_OR_COMMA = re.compile(r"[\s,]*")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_LINE_BREAK = re.compile(r"\r\n?|\n")


@dataclass
class Report:
    """What to print, and the first problem of each proof or receipt that has one."""

    lines: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    count: int = 0

    @property
    def failure(self) -> str | None:
        if self.count > 1 and self.problems:
            return (
                f"{len(self.problems)} of {self.count} proofs are not verified. The first: {self.problems[0]}"
            )
        return next(iter(self.problems), None)


def check_proofs(text: str, trust: Trust, kept: Sequence[Receipt]) -> Report:
    """Check every proof in a text, each against the kept receipts that are about it."""
    report, compared = Report(), False
    for place, document in _documents(text):
        report.count += 1
        try:
            proof = read_proof(document)
        except Refusal as refusal:
            report.problems.append(f"{place} is not a proof. {refusal.detail}")
            continue
        comparisons = [_compare(each, proof, trust) for each in kept if claims.is_about(each, proof)]
        compared |= bool(comparisons)
        _add(report, f"Hand {proof.hand[:64]}", [*comparisons, *verify_proof(proof, trust).checks])
        if trust.keys and proof.version == 1:
            report.lines.append("A proof of version 1 has no signature, so the key was not used on it.")
    if kept and not compared and not report.problems:
        report.problems.append("No receipt that was given is for this hand, so nothing was compared.")
    return report


def read_keys(given: str) -> list[str]:
    """Read a public key as 64 hex digits, or a file of them, such as `GET /public-key` or the JWKS answers."""
    if re.fullmatch("[0-9a-fA-F]{64}", given.strip()):
        return [given.strip().lower()]
    try:
        text = read_text(given, max_bytes=64 * 1024) if Path(given).is_file() else ""
    except OSError:
        text = ""
    if keys := list(dict.fromkeys(re.findall(r"\b[0-9a-f]{64}\b", text.lower()))):
        return keys
    if re.fullmatch(r"[\w-]{43}", given.strip(), re.ASCII):
        return [receipts.key_of_jwk(given.strip())]
    raise UsageError(
        "--public-key takes the 64 hex digits that `casino public_key` prints, or a file of them."
    )


def read_receipts(path: Path) -> list[Receipt]:
    """Read the receipts in a file, whether they stand alone or inside the API's answers. Raises `BadReceipt`."""
    tokens = dict.fromkeys(receipts.PATTERN.findall(read_text(path, max_bytes=MAX_FILE_BYTES)))
    if not tokens:
        raise UsageError(f"{path} holds no whole receipt. A receipt is one long line that starts with eyJ.")
    return [receipts.read(token) for token in tokens]


def read_chain_file(path: Path) -> Chain:
    try:
        return read_chain(read_text(path, max_bytes=64 * 1024))
    except ValueError as error:
        raise UsageError(f"{path} is not a beacon's chain: {error}.") from None


def _compare(receipt: Receipt, proof: Proof, trust: Trust) -> Check:
    return run_check("kept_receipt", lambda: claims.check_kept_receipt(receipt, proof, trust.keys))


def _add(report: Report, subject: str, checks: Sequence[Check]) -> None:
    unmet = [check for check in checks if check.ok is False] or [check for check in checks if not check.ok]
    report.lines.append(f"{subject}: {'not verified' if unmet else 'valid'}")
    report.lines += [f"  {_OUTCOMES[check.ok]:<12}{check.name:<13}{check.detail}" for check in checks]
    report.problems += [f"{subject}, {check.name}: {check.detail}" for check in unmet[:1]]


def _documents(text: str) -> list[tuple[str, str]]:
    """Return the place and the text of each proof: one alone, a JSON array of them, or one after another."""
    start = _skip(_BLANK, text, 0)
    end = _end_of_value(text, start)
    found: list[tuple[str, str]] = []
    if end and text[start] == "[" and _skip(_BLANK, text, end) == len(text):
        items = _values(text[start + 1 : end - 1], _BLANK_OR_COMMA)
        found = [(f"Item {number}", item) for number, (_, item) in enumerate(items, 1)]
    elif end and _skip(_BLANK, text, end) < len(text):
        found = [(f"Line {line}", value) for line, value in _values(text, _BLANK)]
    return found or [("The file", text[start:end].strip())]


def _values(text: str, separator: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    """Yield each JSON value with the number of its first line. What is not JSON is yielded up to its line's end."""
    line, previous, end = 1, 0, 0
    while (start := _skip(separator, text, end)) < len(text):
        end = _end_of_value(text, start) or _skip(_REST_OF_LINE, text, start)
        line += len(_LINE_BREAK.findall(text, previous, start))
        previous = start
        yield line, text[start:end]


def _end_of_value(text: str, start: int) -> int | None:
    try:
        return json.JSONDecoder().raw_decode(text, start)[1]
    except (ValueError, RecursionError):
        return None


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position
