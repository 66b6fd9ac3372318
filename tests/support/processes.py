"""The product as real processes: `casino serve` alone on SQLite, or the whole production stack.

For example:

    with Server(tmp_path) as server:
        server.casino.register().play()
        server.kill()
        server.start()
        assert server.run("audit").returncode == 0
"""

import os
import re
import subprocess
import sys
import time
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

import httpx

from tests.support.api import Casino
from tests.support.children import Child, wait_until
from tests.support.metrics import scrape
from tests.support.pgbouncer import PgBouncer
from tests.support.postgresql import PostgreSQL
from tests.support.programs import free_port
from tests.support.redis import Redis
from tests.support.standby import Pair

BIN = Path(sys.executable).parent


def environment(**settings):
    """This process's environment, with no casino settings but these. Rate limits are off unless given."""
    ours = ("CASINO_", "CELERY_", "DJANGO_", "DATABASE_URL", "REDIS_URL")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return inherited | {"CASINO_RATE_LIMIT": "off"} | {name: str(value) for name, value in settings.items()}


class Server(Child):
    """`casino serve` in a folder, which holds its data and its log. Keywords are environment variables."""

    def __init__(self, folder, *, name="serve", program=BIN / "casino", arguments=("serve",), **settings):
        self.program = program
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        # It is kept, since a new client takes long to load its certificates.
        self._probe = httpx.Client(timeout=10, trust_env=False, headers={"Connection": "close"})
        command = [program, *arguments, "--host", "127.0.0.1", "--port", self.port]
        super().__init__(name, command, folder, environment(**settings))

    def wait_until_ready(self):
        def healthy():
            assert self.running, self.log
            return self.status_of("/healthz") == 200

        wait_until(healthy, explain=lambda: self.log)
        return self

    def status_of(self, path):
        try:
            return self._probe.get(self.url + path).status_code
        except httpx.TransportError:
            return None

    def run(self, *arguments):
        """Run another `casino` command with the same settings."""
        command = [str(word) for word in (self.program, *arguments)]
        return subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True, timeout=300
        )

    @cached_property
    def operator_key(self):
        printed = re.search(r"Operator key: +(\S+)", self.log)
        return printed[1] if printed else self.run("create_key", "tests").stdout.strip()

    @property
    def admin_password(self):
        return re.search(r"Admin password: +(\S+)", self.log)[1]

    @cached_property
    def casino(self):
        return Casino.at(self.url, self.operator_key)

    @property
    def casinos(self):
        return [self.casino]


class Stack:
    """PostgreSQL, Redis, web processes, workers and beat.

    If `pooled`, PgBouncer is in front of PostgreSQL. With `standby`, PostgreSQL is a `Pair`.
    Each is an attribute with `start`, `stop`, `kill`, `freeze` and `thaw`, and keeps its port when started again.
    """

    def __init__(self, folder, *, webs=2, workers=1, durable=False, pooled=False, standby=False, **settings):
        self.folder = Path(folder)
        self._web_count, self._durable, self._settings = webs, durable, settings
        self._worker_count, self._pooled, self.has_standby = workers, pooled, standby
        self.pooler = None

    def __enter__(self):
        with ExitStack() as cleanup:
            kind = Pair if self.has_standby else PostgreSQL
            self.postgresql = cleanup.enter_context(kind(durable=self._durable))
            self.redis = cleanup.enter_context(Redis(self.folder))
            self.database_url = self.postgresql.create_database("casino")
            settings = {"DATABASE_URL": self.database_url, "REDIS_URL": self.redis.url, **self._settings}
            if self._pooled:
                self.pooler = cleanup.enter_context(PgBouncer(self.postgresql))
                settings |= {"DATABASE_URL": self.pooler.url("casino"), **self.pooler.settings}
            self.settings = settings
            self.webs = [Server(self.folder, name=f"web{n}", **settings) for n in range(self._web_count)]
            self.worker, self.beat = self.celery("worker", "worker"), self.celery("beat", "beat")
            names = [f"worker{n}" for n in range(1, self._worker_count)]
            self.workers = [self.worker, *(self.celery(name, "worker", "--hostname", name) for name in names)]
            for child in self.children:
                cleanup.callback(child.close)
            self.start()
            self.wait_for_tick()
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    def celery(self, name, *arguments):
        """A Celery process with the stack's settings, not yet started."""
        command = [BIN / "celery", "-A", "casino", *arguments]
        return Child(name, command, self.folder, environment(**self.settings))

    @property
    def children(self):
        return [*self.webs, *self.workers, self.beat]

    @property
    def log(self):
        return "\n".join(child.log for child in self.children)

    def start(self):
        """Start whichever of the product's processes are not running, all at the same moment."""
        for child in self.children:
            if not child.running:
                child.launch()
        for web in self.webs:
            web.wait_until_ready()

    def wait_for_tick(self):
        """Until beat, Redis and the worker have together run a tick that is later than this call."""
        tick, now = 'casino_job_last_success_timestamp_seconds{task="tick"}', time.time()
        wait_until(lambda: scrape(self.casino).get(tick, 0) > now, explain=lambda: self.log)

    def run(self, *arguments):
        return self.webs[0].run(*arguments)

    @cached_property
    def operator_key(self):
        return re.search(r"Operator key: +(\S+)", self.log)[1]

    @cached_property
    def casinos(self):
        """A client of each web process."""
        return [Casino.at(web.url, self.operator_key) for web in self.webs]

    @property
    def casino(self):
        return self.casinos[0]
