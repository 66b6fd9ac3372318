"""Two throwaway PostgreSQL servers: a primary, and a synchronous standby that can take over."""

from contextlib import ExitStack

from tests.support.children import wait_until
from tests.support.postgresql import PostgreSQL


class Pair:
    """It stands in for a `PostgreSQL`. Its URLs list both servers, and all else goes to the primary."""

    def __init__(self, **options):
        self.primary, self.standby = (PostgreSQL(synchronous_standby_names="*", **options) for _ in range(2))
        # The standby first, so that a client has to pass it over.
        self._hosts = ",".join(f"127.0.0.1:{server.port}" for server in (self.standby, self.primary))

    def __enter__(self):
        with ExitStack() as cleanup:
            cleanup.enter_context(self.primary)
            cleanup.callback(self.standby.close)
            self.renew_standby()
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    def __getattr__(self, name):
        return getattr(self.primary, name)

    def url(self, database="postgres"):
        return f"postgres://casino@{self._hosts}/{database}"

    def create_database(self, name):
        self.primary.create_database(name)
        return self.url(name)

    def promote(self):
        """Call it once the primary is dead. No commit is confirmed until `renew_standby`."""
        self.primary, self.standby = self.standby, self.primary
        assert self.primary.ask("SELECT pg_promote()")

    def renew_standby(self):
        """Discard the standby's data, and make it a copy of the primary."""
        self.standby.follow(self.primary)
        wait_until(lambda: self.primary.ask("SELECT bool_or(sync_state = 'sync') FROM pg_stat_replication"))
