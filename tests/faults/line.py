"""A client's connection to a casino whose processes come and go."""

import time
import uuid
from collections import Counter

import httpx

from tests.support.api import Caller

GIVE_UP_SECONDS = 180
# Only a proxy answers 502 or 504.
TRY_AGAIN = (502, 503, 504)
# A client may lose an answer that the server did send. This share of answers is asked for again.
RESENT_SHARE = 0.1


class Broken(Exception):
    """The casino broke a promise."""


class Line:
    """Sends each request until it has a final answer, to any of the web processes."""

    def __init__(self, clients, token, random):
        self.callers = [Caller(client, token) for client in clients]
        self.random = random
        self.counts = Counter()

    def get(self, path):
        response = self._until_answered("GET", path, None, None)
        if not response.is_success:
            raise Broken(f"GET {path}: {response.text}")
        return response.json()

    def command(self, method, path, body=None, *, may_refuse=(), key=None):
        """The answer, or None for one of the refusals that it may meet."""
        key = key or str(uuid.uuid4())
        response = self._until_answered(method, path, body, key)
        if not response.is_success:
            if response.json()["code"] not in may_refuse:
                raise Broken(f"{method} {path}: {response.text}")
            return None
        self.counts["acknowledged"] += 1
        self.counts["recovered"] += "Idempotent-Replayed" in response.headers
        if self.random.random() < RESENT_SHARE:
            again = self._until_answered(method, path, body, key)
            if again.content != response.content:
                raise Broken(f"{method} {path} was sent twice with one key, and got two answers")
        return response.json()

    def _until_answered(self, method, path, body, key):
        give_up = time.monotonic() + GIVE_UP_SECONDS
        while time.monotonic() < give_up:
            try:
                response = self.random.choice(self.callers).send(method, path, body, key=key)
            except httpx.TransportError:
                response = None
            if response is not None and response.status_code not in TRY_AGAIN:
                if response.is_server_error:
                    raise Broken(f"{method} {path}: server error {response.status_code}")
                return response
            self.counts["retries"] += 1
            time.sleep(self.random.uniform(0.02, 0.2))
        raise Broken(f"{method} {path} had no answer for {GIVE_UP_SECONDS} s")
