"""Settings from the environment and `.env`. A bad value stops the start, and is named."""

import io
import os
import re
import warnings
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from casino.core.errors import Refusal
from casino.core.files import read_text

PLAY_MONEY = "FUN"
SQLITE_FILE = "casino.sqlite3"

_SWITCHES = dict.fromkeys(("1", "on", "true", "yes"), True) | dict.fromkeys(
    ("0", "off", "false", "no"), False
)
_SECONDS = {"s": 1, "sec": 1, "second": 1, "m": 60, "min": 60, "minute": 60, "h": 3600, "hour": 3600}


def load_dotenv() -> None:
    """`.env` in the working folder fills in what the environment leaves out."""
    if Path(".env").is_file():
        try:
            content = read_text(".env", max_bytes=64 * 1024)
        except Refusal as refusal:
            raise ImproperlyConfigured(refusal.detail) from None
        lines = (
            _plain_assignment(line.strip(), number) for number, line in enumerate(content.splitlines(), 1)
        )
        environ.Env.read_env(io.StringIO("\n".join(lines)))


def _plain_assignment(line: str, number: int) -> str:
    """django-environ would skip a line that it cannot read, and log it with any secret in it."""
    if not line or line.startswith("#"):
        return ""
    if match := re.fullmatch(r"""(?:export\s+)?(\w+)\s*=('[^']*'|"[^"]*"|.*?)(?:\s+#.*)?""", line, re.ASCII):
        return f"{match[1]}={match[2].strip()}"
    raise ImproperlyConfigured(f"Line {number} of .env is not NAME=VALUE.")


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def items(name: str, default: str = "") -> list[str]:
    return [item.strip() for item in text(name, default).split(",") if item.strip()]


def switch(name: str, default: bool) -> bool:
    value = text(name).lower()
    if value and value not in _SWITCHES:
        raise ImproperlyConfigured(f"{name} must be on or off, not {value!r}.")
    return _SWITCHES.get(value, default)


def whole_number(name: str, default: int, *, least: int = 0) -> int:
    value = text(name, str(default))
    if not re.fullmatch(r"[0-9]{1,15}", value) or int(value) < least:
        raise ImproperlyConfigured(f"{name} must be a whole number from {least} up, not {value!r}.")
    return int(value)


def web_address(name: str, default: str = "") -> str:
    value = text(name, default)
    if value and not re.fullmatch(r"https?://[^\s/]+(/\S*)?", value):
        raise ImproperlyConfigured(f"{name} must be an http:// or https:// address, not {value!r}.")
    return value


def origin_of(address: str) -> str:
    return "{0.scheme}://{0.netloc}".format(urlsplit(address))


def currency() -> str:
    code = text("CASINO_CURRENCY", PLAY_MONEY).upper()
    if not re.fullmatch(r"[A-Z]{3,8}", code):
        raise ImproperlyConfigured(f"CASINO_CURRENCY must be a code such as EUR or FUN, not {code!r}.")
    return code


def rate_limit() -> tuple[int, int] | None:
    """Requests, and the seconds that they may be spread over."""
    value = text("CASINO_RATE_LIMIT", "1200/min").lower()
    if _SWITCHES.get(value) is False:
        return None
    match = re.fullmatch(r"([1-9][0-9]{0,8})(?:\s*/\s*([a-z]+))?", value)
    if not match or (match[2] or "min") not in _SECONDS:
        raise ImproperlyConfigured(
            f"CASINO_RATE_LIMIT must be off or a rate such as 1200/min, not {value!r}."
        )
    return int(match[1]), _SECONDS[match[2] or "min"]


def redis_url() -> str:
    url = text("REDIS_URL")
    if url and not url.startswith(("redis://", "rediss://", "redis+socket://")):
        raise ImproperlyConfigured("REDIS_URL must start with redis://, rediss:// or redis+socket://.")
    return url


def data_dir() -> Path:
    return Path(text("CASINO_DATA_DIR", "casino-data")).expanduser().resolve()


def casino_exists() -> bool:
    load_dotenv()
    return bool(text("DATABASE_URL")) or (data_dir() / SQLITE_FILE).exists()


def pooler() -> str:
    mode = text("CASINO_POOLER", "session").lower()
    if mode not in ("session", "transaction"):
        raise ImproperlyConfigured(f"CASINO_POOLER must be session or transaction, not {mode!r}.")
    return mode


def database() -> dict[str, Any]:
    config: dict[str, Any] = {"NAME": str(data_dir() / SQLITE_FILE)}
    if text("DATABASE_URL"):
        config = _parse_database_url()
    options: dict[str, Any]
    if "postgresql" in config.get("ENGINE", ""):
        engine = "django.db.backends.postgresql"
        options = {
            "server_side_binding": True,
            # A pooler in transaction mode would look for a prepared statement on another connection.
            "prepare_threshold": None if pooler() == "transaction" else 2,
            "connect_timeout": 2,
            "tcp_user_timeout": 5000,
        }
    else:
        engine = "casino.core.db.sqlite"
        pragmas = ("journal_mode=WAL", "synchronous=FULL", "recursive_triggers=ON")
        options = {
            "transaction_mode": "IMMEDIATE",
            "timeout": 10,
            "init_command": "".join(f"PRAGMA {pragma};" for pragma in pragmas),
        }
    return {
        "CONN_MAX_AGE": None,
        **config,
        "ENGINE": engine,
        "CONN_HEALTH_CHECKS": True,
        "OPTIONS": options | config.get("OPTIONS", {}),
    }


def _parse_database_url() -> dict[str, Any]:
    # The message leaves the value out, since it may hold a password.
    mistake = ImproperlyConfigured(
        "DATABASE_URL must look like postgres://USER@HOST/NAME or sqlite:////PATH."
    )
    try:
        with warnings.catch_warnings(action="ignore"):
            config: dict[str, Any] = environ.Env.db_url_config(text("DATABASE_URL"))
    except ValueError:
        raise mistake from None
    supported = config.get("ENGINE", "").endswith(("postgresql", "sqlite3"))
    if not supported or config.get("NAME") in ("", None, ":memory:"):
        raise mistake
    return config
