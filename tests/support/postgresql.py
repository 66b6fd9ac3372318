"""A throwaway PostgreSQL. `python -m tests.support.postgresql COMMAND` runs a command with DATABASE_URL set to one.

With `--pooled` before the command, it goes through PgBouncer in transaction mode. Give pytest `--reuse-db`
then, since a database cannot be dropped while the pooler is connected to it.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import psycopg

from tests.support.pgbouncer import PgBouncer
from tests.support.programs import free_port, require


def program(name):
    newest_first = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    return require(name, "postgresql", also_in=newest_first)


class PostgreSQL:
    """Use it as a context manager. Unless it is `durable`, it survives being killed but not a power cut."""

    def __init__(self, *, durable=False, **settings):
        self.port = free_port()
        self.settings = {"max_connections": 200, "fsync": "on" if durable else "off", **settings}
        self.process = self.folder = None
        # The server refuses to run as root.
        self._owner = {"user": "nobody"} if os.geteuid() == 0 else {}

    def __enter__(self):
        self._start_anew(program("initdb"), "--auth=trust", "--encoding=UTF8", "--no-locale")
        return self

    def __exit__(self, *_):
        self.close()

    def follow(self, primary):
        """Start as a new standby of another server."""
        source = ["--host=127.0.0.1", f"--port={primary.port}"]
        options = ["--checkpoint=fast", "--no-manifest", "--write-recovery-conf"]
        self._start_anew(program("pg_basebackup"), *source, *options)

    def close(self):
        self.stop()
        if self.folder:
            shutil.rmtree(self.folder, ignore_errors=True)

    def _start_anew(self, *make_data):
        self.close()
        self.folder = Path(tempfile.mkdtemp(prefix="casino-postgresql-"))
        if self._owner:
            shutil.chown(self.folder, **self._owner)
        command = [*make_data, "--username=casino", "--no-sync", "--pgdata=data"]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True, **self._owner)
        self.start()

    def ask(self, query):
        """The first value that a query gives."""
        with psycopg.connect(self.url(), autocommit=True) as connection:
            return connection.execute(query).fetchone()[0]

    @property
    def running(self):
        return self.process is not None and self.process.poll() is None

    def url(self, database="postgres"):
        return f"postgres://casino@127.0.0.1:{self.port}/{database}"

    def create_database(self, name):
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f'CREATE DATABASE "{name}"')
        return self.url(name)

    def start(self):
        place = {"port": self.port, "listen_addresses": "127.0.0.1", "unix_socket_directories": ""}
        options = [f"--{name}={value}" for name, value in (place | self.settings).items()]
        give_up = time.monotonic() + 60
        while not self._answers():
            assert time.monotonic() < give_up, (self.folder / "log").read_text()
            # After a kill it refuses to start until the old server's children have gone.
            if not self.running:
                with (self.folder / "log").open("ab") as log:
                    command = [program("postgres"), "-D", "data", *options]
                    self.process = subprocess.Popen(
                        command, cwd=self.folder, stdout=log, stderr=log, **self._owner
                    )
            time.sleep(0.05)

    def stop(self):
        if self.running:
            self.thaw()
            self.process.send_signal(signal.SIGQUIT)
            self.process.wait()

    def kill(self):
        self._signal_all(signal.SIGKILL)
        self.process.wait()

    def freeze(self):
        self._signal_all(signal.SIGSTOP)

    def thaw(self):
        self._signal_all(signal.SIGCONT)

    def _signal_all(self, number):
        server = psutil.Process(self.process.pid)
        for process in (server, *server.children()):
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)

    def _answers(self):
        if not self.running:
            return False
        try:
            psycopg.connect(self.url(), connect_timeout=2).close()
        except psycopg.OperationalError:
            return False
        return True


if __name__ == "__main__":
    with ExitStack() as running:
        server, command = running.enter_context(PostgreSQL()), sys.argv[1:]
        environment = {**os.environ, "DATABASE_URL": server.create_database("casino")}
        if command[0] == "--pooled":
            pooler, command = running.enter_context(PgBouncer(server)), command[1:]
            environment |= {"DATABASE_URL": pooler.url("casino"), **pooler.settings}
        sys.exit(subprocess.run(command, env=environment).returncode)
