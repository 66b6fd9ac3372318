"""The hash chain, a stored format. It needs no Django, since `verify` reads it too.

A line ends with `,"previous":"…","hash":"…"}`. Its hash is the SHA-256 of all its bytes before `,"hash"`.
"""

import hashlib
import re

GENESIS = "0" * 64

_HASH_LENGTH = len(f',"hash":"{GENESIS}"}}')


def link(position: int, fields: bytes, previous: str) -> tuple[bytes, str]:
    """The line and its hash. `fields` is a JSON object without its braces."""
    line = with_hash(b'{"position":%d,%b,"previous":"%b"' % (position, fields, previous.encode()))
    return line, stated_hash(line)


def with_hash(covered: bytes) -> bytes:
    """End a line with the hash of what comes before."""
    return b'%b,"hash":"%b"}' % (covered, hashlib.sha256(covered).hexdigest().encode())


def without_hash(line: bytes) -> bytes:
    return line[:-_HASH_LENGTH]


def stated_hash(line: bytes) -> str:
    return line[-66:-2].decode(errors="replace")


def stated_position(line: bytes) -> int | None:
    match = re.match(rb'{"position":([0-9]{1,18}),', line)
    return int(match[1]) if match else None


def is_intact(line: bytes) -> bool:
    return with_hash(without_hash(line)) == line
