"""Makes the database fail before and after each statement and commit of a request or a job, in process."""

import uuid
from collections import Counter
from contextlib import contextmanager, suppress
from unittest import mock

import httpx
from django.db import OperationalError, connection
from django.urls import resolve

from casino.compliance import audit
from casino.wsgi import application
from tests.support.stored import everything_stored


class Injected(OperationalError):
    """The connection was lost."""


class Injector:
    """Tries work again and again, failing it a little later each time, and checks the books after each failure.

    With a `stride` above 1, it passes over a random number of points between two failures.
    """

    def __init__(self, chance, stride):
        self.chance, self.stride = chance, stride
        self.failures = Counter()
        # What the audit says of damage that the test did on purpose.
        self.known_findings = []
        self._last_audited = None

    def sweep(self, name, work):
        """Return the outcome of the first attempt in which nothing failed."""
        point = self.chance.randrange(self.stride)
        while True:
            outcome = None
            with self._failing_at(point) as failed, suppress(Injected):
                outcome = work()
            if not failed:
                return outcome
            self.failures[name] += 1
            if isinstance(outcome, httpx.Response):
                assert outcome.status_code == 503 or outcome.is_success, (name, failed, outcome.text)
            self._check_books(f"{name}, {failed[0]}")
            point += self.chance.randint(1, self.stride)

    def _check_books(self, place):
        assert not connection.in_atomic_block, place
        # Most failures are rolled back, and leave exactly what has been audited already.
        if (stored := everything_stored()) != self._last_audited:
            assert audit.run() in ([], self.known_findings), place
            self._last_audited = stored

    @contextmanager
    def _failing_at(self, point):
        failed, commit, left = [], connection.commit, point

        def pass_or_fail(place):
            nonlocal left
            left -= 1
            if left == -1:
                failed.append(place)
                raise Injected(place)

        def execute(run, sql, *arguments):
            pass_or_fail(f"before {sql[:80]}")
            result = run(sql, *arguments)
            # In a transaction this would be the same as a failure before the next statement.
            if not connection.in_atomic_block and not sql.startswith(("SELECT", "BEGIN")):
                pass_or_fail(f"after {sql[:80]}")
            return result

        def committing():
            nonlocal left
            pass_or_fail("before a commit")
            commit()
            # What follows a commit runs only once, so each sweep fails another part of it.
            if 0 <= left < self.stride and self.chance.random() < 0.5:
                left += self.chance.randrange(1, 12)
            pass_or_fail("after a commit")

        with connection.execute_wrapper(execute), mock.patch.object(connection, "commit", committing):
            yield failed


class FailingTransport(httpx.WSGITransport):
    """Sends each command through the injector, as a client that retries with one Idempotency-Key."""

    def __init__(self, injector):
        super().__init__(app=application)
        self.injector = injector

    def handle_request(self, request):
        def send():
            response = super(FailingTransport, self).handle_request(request)
            response.read()
            return response

        routes = resolve(request.url.path).func.view_initkwargs["routes"]
        route = routes[request.method]
        if not route.is_command:
            return send()
        request.headers.setdefault("Idempotency-Key", str(uuid.uuid4()))
        return self.injector.sweep(f"{route.method} {route.path}", send)
