"""Programs that some tests need, and ports for them."""

import os
import secrets
import shutil
import socket
from contextlib import suppress

import pytest

# Below the ports of outgoing connections, one of which could take a server's port while it restarts.
_PORTS = range(12_000, 32_000)


def require(program, package=None, *, install=None, also_in=()):
    """The program's path. Without it the test is skipped, except in CI."""
    if found := shutil.which(program, path=os.pathsep.join([*map(str, also_in), os.environ["PATH"]])):
        return found
    advice = f"`{install}`" if install else f"on Debian, `apt-get install {package}`"
    message = f"needs {program}: {advice}"
    if os.environ.get("CASINO_TESTS_SKIP_NOTHING"):
        pytest.fail(message)
    pytest.skip(message)


def free_port():
    while True:
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", secrets.choice(_PORTS)))
            return probe.getsockname()[1]
