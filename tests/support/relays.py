"""Relays of the test chain on loopback, honest or not."""

import json
import threading
import time
from contextlib import AbstractContextManager

import pytest

from fairness import test_chain

CHAIN = test_chain.chain(period=1)


class Relay(AbstractContextManager):
    """`behave(relay, path)` gives the status and the body, and can be changed at any time."""

    def __init__(self, behave=None, now=time.time, chain=CHAIN):
        self.behave, self.now, self.chain = behave or honest, now, chain
        self.requests, self.closing = [], threading.Event()
        self._server = test_chain.server(self._respond, 0)
        # A client that has given up is no error.
        self._server.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def _respond(self, path):
        status, body = self.behave(self, path)
        self.requests.append((status, int(path.rpartition("/")[2])))
        return status, body

    @property
    def given(self):
        """The number of each round that it has sent."""
        return [number for status, number in self.requests if status == 200]

    def settings(self, folder):
        """The environment of a casino that uses this relay."""
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "chain.json").write_text(json.dumps(self.chain.info()))
        return {"CASINO_BEACON_URLS": self.url, "CASINO_BEACON_CHAIN": folder / "chain.json"}

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()


@pytest.fixture(scope="session")
def shared_relay():
    """The relay of the servers that tests share. A conftest imports this and `relay`."""
    with Relay() as relay:
        yield relay


@pytest.fixture
def relay(shared_relay):
    shared_relay.requests.clear()
    yield shared_relay
    shared_relay.behave = honest


def honest(relay, path):
    return test_chain.answer(relay.chain, path, relay.now())


def sends_the_round_before(relay, path):
    route, _, number = path.rpartition("/")
    status, body = honest(relay, f"{route}/{int(number) - 1}")
    return status, body | {"round": int(number)}


def lies_about_the_randomness(relay, path):
    status, body = honest(relay, path)
    return status, body | {"randomness": "0" * 64}


def lags(relay, path):
    return 425, {}


def hangs(relay, path):
    relay.closing.wait()
    return 503, {}


def fails(relay, path):
    return 500, {}


def babbles(relay, path):
    return 200, {"signature": "ab" * 100_000}
