"""The `casino` command. Exit status: 0 success, 1 a check failed, 2 bad usage or configuration."""

import io
import os
import sys
from importlib.metadata import version
from tempfile import TemporaryDirectory
from typing import NoReturn

from django.core.exceptions import ImproperlyConfigured
from django.core.management import ManagementUtility, get_commands, load_command_class
from django.db import InterfaceError, OperationalError, ProgrammingError

from casino.management.base import start_django
from fairness.errors import WrongKey

# These start without settings, and so without a database or a data folder.
OFFLINE_COMMANDS = ("advise", "demo_operator", "edge", "emulate", "simulate", "test_beacon", "verify")
BAD_USAGE = 2
INTERRUPTED = 130


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # As on standard error: a character that the terminal lacks is printed as its escape.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        _run(["casino", *sys.argv[1:]])
        sys.stdout.flush()
    except (ImproperlyConfigured, WrongKey) as error:
        fail(str(error))
    except (OperationalError, InterfaceError, ProgrammingError) as error:
        fail(
            f"The database cannot be used ({_first_line(error)}). Check DATABASE_URL, or run `casino setup`."
        )
    except BrokenPipeError:
        # The reader has gone, so Python's own last flush would fail too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def _run(argv: list[str]) -> None:
    name = argv[1] if len(argv) > 1 else "help"
    if name in ("version", "--version"):
        print(version("casino"))
    elif name in OFFLINE_COMMANDS:
        load_command_class("casino", name).run_from_argv(argv)
    elif name == "help" or {"-h", "--help"} & set(argv):
        # Asking for help needs no secrets, and leaves no data folder behind.
        with TemporaryDirectory() as scratch:
            os.environ.update(CASINO_DATA_DIR=scratch, CASINO_CURRENCY="FUN")
            _run_with_django(argv)
    else:
        _run_with_django(argv)


def _run_with_django(argv: list[str]) -> None:
    start_django()
    if len(argv) > 1 and argv[1] not in (*get_commands(), "help", "-h", "--help"):
        fail(f"There is no command {argv[1]!r}. `casino help` lists them.")
    ManagementUtility(argv).execute()


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


def fail(message: str) -> NoReturn:
    print(f"casino: {message}", file=sys.stderr)
    sys.exit(BAD_USAGE)
