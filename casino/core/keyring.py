"""The casino's three secrets: from the environment, or for play money generated once and kept in a file."""

import os
import secrets
import tempfile
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

from casino.core import environment

NAMES = ("CASINO_SECRET_KEY", "CASINO_ENCRYPTION_KEYS", "CASINO_SIGNING_KEY")
MIN_LENGTH = 32


def load(data_dir: Path, *, may_generate: bool) -> dict[str, str]:
    given = {name: environment.text(name) for name in NAMES}
    missing = [name for name, value in given.items() if not value]
    if missing and not may_generate:
        raise ImproperlyConfigured(
            f"With real money (a CASINO_CURRENCY other than FUN), set {', '.join(missing)}: each to"
            f" {MIN_LENGTH} or more random characters, such as the output of `openssl rand -hex 32`."
        )
    found = {
        name: value or _stored(data_dir / name.removeprefix("CASINO_").lower())
        for name, value in given.items()
    }
    for name, value in found.items():
        keys = value.split(",") if name == "CASINO_ENCRYPTION_KEYS" else [value]
        if any(len(key.strip()) < MIN_LENGTH for key in keys):
            raise ImproperlyConfigured(f"{name} must be at least {MIN_LENGTH} characters long.")
    return found


def _stored(path: Path) -> str:
    try:
        if not path.exists():
            _generate(path)
        return path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(
            f"CASINO_DATA_DIR ({path.parent}) cannot be used: {error.strerror}."
        ) from None


def _generate(path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        draft.write(secrets.token_hex(32) + "\n")
        draft.flush()
        os.fsync(draft.fileno())
        # A link appears whole or not at all, and of processes that start together the first wins.
        try:
            path.hardlink_to(draft.name)
        except FileExistsError:
            return
