"""A file with one proof, or with one proof a line."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from casino.core.errors import Refusal
from casino.core.files import read_text
from games.engine.proof import Verdict, read_proof, verify_proof

MAX_FILE_BYTES = 16 * 1024 * 1024


class Checked(NamedTuple):
    """Text that is not a proof has no verdict, and `subject` says what is wrong with it."""

    subject: str
    verdict: Verdict | None


def check_file(path: Path) -> Iterator[Checked]:
    for place, text in _documents(read_text(path, max_bytes=MAX_FILE_BYTES)):
        try:
            proof = read_proof(text)
        except Refusal as refusal:
            yield Checked(f"{place} is not a proof. {refusal.detail}", None)
        else:
            yield Checked(f"Hand {proof.hand[:64]}", verify_proof(proof))


def _documents(text: str) -> list[tuple[str, str]]:
    # Not `splitlines`, which would also cut at characters that a client seed may hold.
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    trimmed = (line.lstrip("\ufeff").strip() for line in lines)
    numbered = [(f"Line {number}", line) for number, line in enumerate(trimmed, 1) if line]
    if len(numbered) > 1 and _is_json(numbered[0][1]):
        return numbered
    return [("The file", text.lstrip("\ufeff").strip())]


def _is_json(line: str) -> bool:
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return False
    return True
