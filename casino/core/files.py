"""Reading the files that people hand to commands, as editors and shells save them."""

import codecs
import sys
from contextlib import nullcontext
from pathlib import Path

from casino.core.errors import Invalid, TooLarge


def read_text(path: str | Path, *, max_bytes: int) -> str:
    """Read a whole small file, or standard input for `-`. Windows tools add a BOM, and some write UTF-16."""
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else Path(path).open("rb") as file:
            data = file.read(2 * max_bytes + 3)
    except OSError as error:
        raise Invalid("file", f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > (2 * max_bytes + 2 if encoding_of(data) == "utf-16" else max_bytes):
        raise TooLarge(f"{path} is over {max_bytes // 1024} KiB.")
    return decode(data, str(path))


def decode(data: bytes, name: str) -> str:
    try:
        return data.decode(encoding_of(data))
    except UnicodeDecodeError:
        raise Invalid("file", f"{name} is not UTF-8 text.") from None


def encoding_of(first_bytes: bytes) -> str:
    return "utf-16" if first_bytes.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
