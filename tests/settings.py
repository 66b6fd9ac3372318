"""The product's settings, on a throwaway data folder. With DATABASE_URL, tests use a database beside that one."""

import atexit
import os
import shutil
import tempfile
from unittest import mock

_data_dir = tempfile.mkdtemp(prefix="casino-tests-")
_owner = os.getpid()
atexit.register(lambda: os.getpid() == _owner and shutil.rmtree(_data_dir, ignore_errors=True))

_environment = {
    "CASINO_DATA_DIR": _data_dir,
    "CASINO_RATE_LIMIT": "off",
    "CASINO_POOLER": os.environ.get("CASINO_POOLER", ""),
    "DATABASE_URL": os.environ.get("DATABASE_URL", ""),
}
with mock.patch.dict(os.environ, _environment, clear=True), mock.patch("casino.core.environment.load_dotenv"):
    from casino.settings import *  # noqa: F403
    from casino.settings import DATABASES, MIDDLEWARE

# No thread may write to the database behind a test's back.
HEARTBEAT = False
# Each test client would check the migrations, and write to the database, on its first request.
MIDDLEWARE.remove("casino.server.middleware.fitting_settings_only")

if DATABASES["default"]["ENGINE"] == "casino.core.db.sqlite":
    # A file, since threads and other processes share it.
    DATABASES["default"]["TEST"] = {"NAME": os.path.join(_data_dir, "test.sqlite3")}  # noqa: PTH118
