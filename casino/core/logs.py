"""Log lines: JSON or text, with the request's id, and without secrets or cards."""

import json
import logging
import re
import threading
import time
import traceback
from collections import OrderedDict
from collections.abc import Callable
from contextvars import ContextVar
from datetime import UTC, datetime
from logging.handlers import WatchedFileHandler

from django.core.exceptions import ImproperlyConfigured
from django.db import (
    IntegrityError,
    InterfaceError,
    OperationalError,
    ProgrammingError,
    close_old_connections,
)

REQUESTS = "casino.requests"
QUIET_SECONDS = 10

request_id = ContextVar("request_id", default="")
# Set by every database error that is reported, and cleared by the health check once writes succeed.
database_failed = threading.Event()

_MAX_REMEMBERED = 1000
# Seeds, tokens and keys are runs of 64 hex digits. The other pattern is the password in a URL.
_SECRET = re.compile(r"[0-9a-fA-F]{48,}|(?<=://)[^/\s@]*(?=@)")
# Values in an error's message: anything in quotes, and cards.
_VALUE = re.compile(r"""(?<!\w)['"“].*['"”]|\b(?:(?:10|[2-9TJQKA])[cdhs])+\b""")
# The first line of these quotes only names. Any other error may quote a password or a hidden card.
_ERRORS_ABOUT_NO_VALUE = (
    AttributeError,
    ImportError,
    ImproperlyConfigured,
    IntegrityError,
    InterfaceError,
    NameError,
    OperationalError,
    OSError,
    ProgrammingError,
)


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0]


def report_database_down(error: BaseException) -> None:
    database_failed.set()
    logging.getLogger("casino.core.db").error("The database is unavailable: %s", first_line(error))


def attempt(what: str, work: Callable[[], object]) -> bool:
    """Do database work outside a request, and return whether it succeeded. An error is logged, not raised."""
    try:
        close_old_connections()
        work()
    except (OperationalError, InterfaceError) as error:
        report_database_down(error)
    except Exception:
        logging.getLogger("casino.background").exception("%s failed", what)
    else:
        return True
    return False


class Formatter(logging.Formatter):
    """A record may bring more to log, as `extra={"fields": {...}}`."""

    def __init__(self, *, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        at = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        head = {"time": at.replace("+00:00", "Z"), "level": record.levelname, "logger": record.name}
        fields = {"process": record.process, **getattr(record, "fields", {})}
        if current := request_id.get():
            fields["request_id"] = current
        if skipped := getattr(record, "skipped", 0):
            fields["skipped"] = skipped
        fields = {name: _hidden(value) if isinstance(value, str) else value for name, value in fields.items()}
        message = _hidden(record.getMessage())
        error = record.exc_info[1] if record.exc_info else None
        trace = {"traceback": _hidden(_traceback(error))} if error else {}
        if self._as_json:
            return json.dumps({**head, "message": message, **fields, **trace})
        pairs = (f"{name}={json.dumps(value)}" for name, value in fields.items())
        return "\n".join([" ".join([*head.values(), message.replace("\n", "\n  "), *pairs]), *trace.values()])


def _hidden(text: str) -> str:
    return _SECRET.sub("[hidden]", text)


def _traceback(error: BaseException) -> str:
    chain: list[BaseException] = []
    link: BaseException | None = error
    while link is not None and link not in chain:
        chain.append(link)
        link = link.__cause__ or link.__context__
    return "\n".join(
        "Traceback (most recent call last):\n"
        + "".join(traceback.format_tb(each.__traceback__))
        + f"{type(each).__name__}: {_message_of(each)}"
        for each in reversed(chain)
    )


def _message_of(error: BaseException) -> str:
    line = first_line(error)
    return line if isinstance(error, _ERRORS_ABOUT_NO_VALUE) else _VALUE.sub("[hidden]", line)


class WithoutRepeats(logging.Filter):
    """An outage fails many times a second. The same complaint is logged once in a while, with a count."""

    def __init__(self) -> None:
        super().__init__()
        self._seen: OrderedDict[tuple[str, str], tuple[float, int]] = OrderedDict()
        self._lock = threading.Lock()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.name == "django.request" and not record.exc_info:
            # The request's own line says more.
            return False
        # A request's line or traceback is kept, since someone may look for its id.
        if record.levelno < logging.WARNING or record.name == REQUESTS:
            return True
        if record.exc_info and request_id.get():
            return True
        # Celery counts its attempts in the message.
        complaint = (
            record.name,
            str(record.msg) if record.name.startswith("celery") else record.getMessage(),
        )
        now = time.monotonic()
        with self._lock:
            quiet_until, skipped = self._seen.pop(complaint, (now, 0))
            is_due = now >= quiet_until
            self._seen[complaint] = (now + QUIET_SECONDS, 0) if is_due else (quiet_until, skipped + 1)
            if len(self._seen) > _MAX_REMEMBERED:
                self._seen.popitem(last=False)
        record.skipped = skipped
        return is_due


def follow_celery(level: int | None, file: str | None) -> None:
    """Apply Celery's `--loglevel` and `--logfile`. The lines about every single task are left to `debug`."""
    if file:
        root, handler = logging.getLogger(), WatchedFileHandler(file)
        handler.formatter, handler.filters = root.handlers[0].formatter, root.handlers[0].filters
        root.handlers = [handler]
    level = level or logging.WARNING
    logging.getLogger("celery").setLevel(level)
    for name in ("celery.app.trace", "celery.beat", "celery.worker.request", "celery.worker.strategy"):
        logging.getLogger(name).setLevel(level if level <= logging.DEBUG else logging.WARNING)
