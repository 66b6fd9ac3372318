"""A throwaway PgBouncer in front of a test's PostgreSQL."""

import os
import shutil
import signal
import tempfile
from pathlib import Path

import psycopg

from tests.support.children import Child, wait_until
from tests.support.programs import free_port, require


class PgBouncer(Child):
    """It has PgBouncer's default settings, but for its `mode`."""

    def __init__(self, postgresql, mode="transaction"):
        program = require("pgbouncer", "pgbouncer", also_in=[Path("/usr/sbin")])
        self.port, folder = free_port(), Path(tempfile.mkdtemp(prefix="casino-pgbouncer-"))
        self.settings = {"CASINO_POOLER": mode}
        (folder / "users").write_text('"casino" ""\n')
        self._options = (
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            f"auth_type = trust\nauth_file = users\npool_mode = {mode}\nmax_client_conn = 500\n"
            # So that a client's transactions really do meet different server connections.
            "server_round_robin = 1\nserver_login_retry = 1\n"
        )
        folder.chmod(0o755)
        # It refuses to run as root.
        user = ["--user", "nobody"] if os.geteuid() == 0 else []
        super().__init__("pgbouncer", [program, *user, "pgbouncer.ini"], folder)
        self.point_at(postgresql)

    def point_at(self, postgresql):
        """As a failover manager does, once it has promoted a standby."""
        target = f"[databases]\n* = host=127.0.0.1 port={postgresql.port}\n"
        (self.folder / "pgbouncer.ini").write_text(target + self._options)
        if self.running:
            self.process.send_signal(signal.SIGHUP)

    def __exit__(self, *error):
        super().__exit__(*error)
        shutil.rmtree(self.folder, ignore_errors=True)

    def url(self, database="postgres"):
        return f"postgres://casino@127.0.0.1:{self.port}/{database}"

    def wait_until_ready(self):
        wait_until(self._answers, explain=lambda: self.log)
        return self

    def _answers(self):
        try:
            psycopg.connect(self.url(), connect_timeout=2).close()
        except psycopg.OperationalError:
            return False
        return True
