"""Settings from the environment and `.env`. checks.py refuses the values that these functions would misread."""

import io
import os
import re
import warnings
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from psycopg import ProgrammingError
from psycopg.conninfo import conninfo_to_dict

from casino.core.errors import Refusal
from casino.core.files import read_text
from fairness import beacon, test_chain

PLAY_MONEY = "FUN"
SQLITE_FILE = "casino.sqlite3"
RATE_SECONDS = {"s": 1, "sec": 1, "second": 1, "m": 60, "min": 60, "minute": 60, "h": 3600, "hour": 3600}

_ASSIGNMENT = re.compile(r"""(?:export\s+)?(\w+)\s*=('[^']*'|"[^"]*"|.*?)(?:\s+#.*)?""", re.ASCII)


def load_dotenv() -> None:
    """Fill in from `.env` in the working folder what the environment leaves out or leaves empty."""
    try:
        content = read_text(".env", max_bytes=64 * 1024) if Path(".env").is_file() else ""
    except Refusal as refusal:
        raise ImproperlyConfigured(refusal.detail) from None
    wanted = []
    for number, line in enumerate(map(str.strip, content.splitlines()), 1):
        # django-environ would skip a line with spaces round its `=`, and log it with any secret in it.
        if match := _ASSIGNMENT.fullmatch(line):
            wanted += [] if text(match[1]) else [f"{match[1]}={match[2].strip()}"]
        elif line and not line.startswith("#"):
            raise ImproperlyConfigured(f"Line {number} of .env is not NAME=VALUE.")
    environ.Env.read_env(io.StringIO("\n".join(wanted)), overwrite=True)


def text(name: str, default: str = "") -> str:
    """Return the variable as it stands. `Env.str` would take a secret that starts with `$` for another's name."""
    return os.environ.get(name, "").strip() or default


def items(name: str, default: str = "") -> list[str]:
    return [item for item in environ.Env.parse_value(text(name, default), [str.strip]) if item]


def switch(name: str, default: bool) -> bool:
    return bool(environ.Env.parse_value(text(name, str(default)), bool))


def whole_number(name: str, default: int) -> int:
    return int(text(name)) if text(name).isdecimal() else default


def rate_limit() -> tuple[int, int] | None:
    """Return the number of requests, and the seconds that they may be spread over."""
    count, _, unit = map(str.strip, text("CASINO_RATE_LIMIT", "1200/min").lower().partition("/"))
    return (int(count), RATE_SECONDS.get(unit, 60)) if count.isdecimal() and int(count) else None


def redis_url() -> str:
    url = text("REDIS_URL")
    # Left to itself, Celery would accept any certificate.
    if url.startswith("rediss://"):
        url, _, query = url.partition("?")
        url += "?" + urlencode(
            {"ssl_cert_reqs": "required", "ssl_check_hostname": "true", **dict(parse_qsl(query))}
        )
    return url


def beacon_chain(*, real_money: bool) -> beacon.Chain:
    if not (path := text("CASINO_BEACON_CHAIN")):
        return beacon.QUICKNET
    try:
        chain = beacon.read_chain(read_text(Path(path).expanduser(), max_bytes=64 * 1024))
    except (Refusal, ValueError) as error:
        raise ImproperlyConfigured(
            f"CASINO_BEACON_CHAIN must be a file with a relay's /info: {error}"
        ) from None
    if real_money and test_chain.is_test_chain(chain):
        raise ImproperlyConfigured(
            "CASINO_BEACON_CHAIN is the test chain, which anyone can predict. It cannot be used with real money."
        )
    return chain


def data_dir() -> Path:
    return Path(text("CASINO_DATA_DIR", "casino-data")).expanduser().resolve()


def casino_exists() -> bool:
    load_dotenv()
    return bool(text("DATABASE_URL")) or (data_dir() / SQLITE_FILE).exists()


def databases(*, pooler: str) -> dict[str, dict[str, Any]]:
    found = {"default": database(pooler=pooler)}
    if text("CASINO_REPLICA_URL"):
        found["replica"] = database(pooler=pooler, variable="CASINO_REPLICA_URL", host_kind="standby")
        if not all("postgresql" in config["ENGINE"] for config in found.values()):
            raise ImproperlyConfigured("CASINO_REPLICA_URL and DATABASE_URL must both name PostgreSQL.")
    return found


def database(*, pooler: str, variable: str = "DATABASE_URL", host_kind: str = "read-write") -> dict[str, Any]:
    """If the URL lists several hosts, each connection goes to the first that is of `host_kind`."""
    config: dict[str, Any] = {"NAME": str(data_dir() / SQLITE_FILE)}
    if text(variable):
        config = _parse_database_url(variable)
    options: dict[str, Any]
    if "postgresql" in config.get("ENGINE", ""):
        engine = "django.db.backends.postgresql"
        options = {
            "server_side_binding": True,
            # A pooler in transaction mode would look for a prepared statement on another connection.
            "prepare_threshold": None if pooler == "transaction" else 2,
            "connect_timeout": 2,
            # These end the wait for an answer from a machine that has gone.
            "tcp_user_timeout": 5000,
            "keepalives_idle": 2,
            "keepalives_interval": 1,
        }
        if "," in config["HOST"]:
            options["target_session_attrs"] = host_kind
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


def _parse_database_url(variable: str) -> dict[str, Any]:
    # The message leaves the value out, since it may hold a password.
    mistake = ImproperlyConfigured(f"{variable} must look like postgres://USER@HOST/NAME or sqlite:////PATH.")
    try:
        with warnings.catch_warnings(action="ignore"):
            config: dict[str, Any] = environ.Env.db_url_config(text(variable))
        if "," in config.get("HOST", ""):
            # django-environ misreads a list with an IPv6 address, or in which only some hosts have a port.
            hosts = conninfo_to_dict(f"postgres://{urlsplit(text(variable)).netloc.rpartition('@')[2]}")
            config |= {"HOST": hosts["host"], "PORT": hosts.get("port", "")}
    except (ValueError, ProgrammingError):
        raise mistake from None
    supported = config.get("ENGINE", "").endswith(("postgresql", "sqlite3"))
    if not supported or config.get("NAME") in ("", None, ":memory:"):
        raise mistake
    return config
