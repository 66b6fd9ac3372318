"""An export's files, in a folder or a zip, read a line at a time."""

import csv
import hashlib
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BufferedReader, FileIO
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from casino.compliance.checker.faults import Fault, require
from casino.compliance.export.manifest import FILE_NAME, VERSION, FileDigest, Manifest
from casino.compliance.export.sheets import Sheet
from casino.core.errors import Invalid, Refusal
from casino.core.files import encoding_of
from casino.journal import chain
from games.engine.documents import read_document

MAX_LINE_BYTES = 1024 * 1024
MAX_MANIFEST_BYTES = 1024 * 1024
MAX_ZIP_INDEX_BYTES = 4 * 1024 * 1024
# Exports are full of hashes, and shrink to about a fifth.
MAX_COMPRESSION_RATIO = 100

# What a damaged, encrypted or oddly compressed zip raises.
_DAMAGE = (BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error)


class Source:
    def __init__(self, path: Path, stack: ExitStack) -> None:
        self.name = path.name
        self._path = path
        self._zip: ZipFile | None = None
        self._prefix = ""
        if path.is_dir():
            self.names = {file.name for file in path.iterdir() if file.is_file()}
        else:
            self.names = self._open_zip(stack)
        if not self.names & {FILE_NAME, "events.jsonl", "events.csv"}:
            raise Invalid("path", f"{path} is not an export: it has no {FILE_NAME}.")

    def _open_zip(self, stack: ExitStack) -> set[str]:
        with _reading(self._path.name):
            self._zip = stack.enter_context(ZipFile(stack.enter_context(_ZipOnDisk(FileIO(self._path)))))
        members = self._zip.namelist()
        require(len(set(members)) == len(members), "The zip holds two files of the same name.")
        # Someone may have zipped the folder instead of its files.
        manifests = [name for name in members if name.rpartition("/")[2] == FILE_NAME]
        self._prefix = min(manifests, key=len, default="").removesuffix(FILE_NAME)
        return {name.removeprefix(self._prefix) for name in members if name.startswith(self._prefix)} - {""}

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        require(name in self.names, f"{name} is missing.")
        with _reading(name):
            if self._zip is None:
                with (self._path / name).open("rb") as file:
                    yield file
            else:
                _refuse_bomb(name, self._zip.getinfo(self._prefix + name))
                member: Any = self._zip.open(self._prefix + name)
                with BufferedReader(member) as file:
                    yield file

    def manifest(self) -> Manifest:
        with self.open(FILE_NAME) as file:
            return read_manifest(file, FILE_NAME)


class _ZipOnDisk(BufferedReader):
    """`ZipFile` reads its list of files in one call, and takes ten times its size in memory."""

    def read(self, size: int | None = -1, /) -> bytes:
        require((size or 0) <= MAX_ZIP_INDEX_BYTES, "The zip lists too many files to be an export.")
        return super().read(size)


def _refuse_bomb(name: str, member: ZipInfo) -> None:
    # `ZipFile` unpacks only these two a piece at a time, and stops at the size that the zip states.
    require(
        member.compress_type in (ZIP_STORED, ZIP_DEFLATED),
        f"{name} is compressed with another method than deflate, and could unpack to any size."
        " Use the zip as it was exported, or unpack it and give the folder.",
    )
    require(
        member.file_size <= max(MAX_COMPRESSION_RATIO * member.compress_size, MAX_LINE_BYTES),
        f"{name} would unpack to {member.file_size:,} bytes from {member.compress_size:,}, as no export does.",
    )


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise Fault(f"{name} cannot be read: {str(error) or 'it is cut off'}.") from None


def read_manifest(file: IO[bytes], name: str) -> Manifest:
    """Read a manifest and check its signature. That covers what it says, not how it is laid out or encoded."""
    data = file.read(MAX_MANIFEST_BYTES + 1)
    require(len(data) <= MAX_MANIFEST_BYTES, f"{name} is over {MAX_MANIFEST_BYTES // 1024} KiB.")
    try:
        manifest = read_document(Manifest, data.decode(encoding_of(data), "replace"), MAX_MANIFEST_BYTES)
    except Refusal as refusal:
        raise Fault(f"{name} is not a manifest of version {VERSION}. {refusal.detail}") from None
    require(
        manifest.is_signed,
        f"{name} does not match its signature: it was changed after it was signed. {_RESAVED}",
    )
    return manifest


class Lines:
    """The JSON lines of one file, or those in the last column of its CSV form. Each byte is hashed."""

    def __init__(self, source: Source, name: str, sheet: Sheet | None = None) -> None:
        self.name = name
        self.number = 0
        self._source = source
        self._sheet = sheet if name.endswith(".csv") else None
        self._digest = hashlib.sha256()
        self._size = 0

    def __iter__(self) -> Iterator[bytes]:
        with self._source.open(self.name) as file:
            while raw := file.readline(MAX_LINE_BYTES):
                self.number += 1
                self._digest.update(raw)
                self._size += len(raw)
                try:
                    line = self._unwrap(raw)
                except Fault as fault:
                    raise Fault(f"{self.place()}: {fault}") from None
                if line and self._sheet and raw != _row_for(line, self._sheet):
                    place = self.place(chain.stated_position(line))
                    raise Fault(f"{place}: The row's columns do not match the record in its last column.")
                if line is not None:
                    yield line

    def place(self, position: int | None = None) -> str:
        return f"{self.name} line {self.number}" + (f", record {position}" if position else "")

    def check_digest(self, signed: FileDigest) -> None:
        same = (self._size, self._digest.hexdigest()) == (signed.bytes, signed.sha256)
        require(same, f"{self.name} is not the file that was signed: its size or SHA-256 differs.")

    def _unwrap(self, raw: bytes) -> bytes | None:
        if not self._sheet and raw.startswith(b"{") and raw.endswith(b"}\n") and len(raw) < MAX_LINE_BYTES:
            return raw[:-1]
        if self._sheet and self.number == 1:
            require(raw == self._sheet.header, f"This is not the header that was exported. {_RESAVED}")
            return None
        require(len(raw) < MAX_LINE_BYTES, f"The line is over {MAX_LINE_BYTES // 1024} KiB.")
        require(raw.strip(), "A blank line was added.")
        if self._sheet:
            return _last_column(raw)
        require(raw.endswith(b"\n"), "The file is cut off in this line.")
        if raw.endswith(b"\r\n") or raw.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")):
            raise Fault(f"The line endings or the encoding were changed. {_RESAVED}")
        return raw[:-1]


_RESAVED = "Use the file as it was exported, not as another program saved it."


def _last_column(row: bytes) -> bytes:
    try:
        line = next(csv.reader([row.decode()], strict=True))[-1].encode()
    except (csv.Error, ValueError, LookupError):
        line = b""
    require(line, "The row is cut off or damaged: its last column is not a record.")
    return line


def _row_for(line: bytes, sheet: Sheet) -> bytes | None:
    try:
        return sheet.rows([line])
    except (ValueError, LookupError, TypeError, AttributeError):
        return None
