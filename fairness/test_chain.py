"""A beacon for trying the casino offline. Its secret key is in this file, so anyone can predict it."""

import hashlib
import json
import re
import time
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from py_arkworks_bls12381 import G2Point, Scalar

from fairness.beacon import Chain, message_of, randomness_of

MAX_PERIOD = 60

_NAME = "casino-test"
_SECRET_KEY = Scalar.from_be_bytes_mod_order(hashlib.sha256(_NAME.encode()).digest())
_PUBLIC_KEY = (G2Point() * _SECRET_KEY).to_compressed_bytes().hex()

Answer = tuple[int, dict[str, Any]]


def chain(period: int = 3) -> Chain:
    """Return the test chain, which is the same on every machine and after every restart."""
    return Chain(_NAME, _PUBLIC_KEY, period, 1_700_000_000, hashlib.sha256(_PUBLIC_KEY.encode()).hexdigest())


def is_test_chain(other: Chain) -> bool:
    return other.public_key == _PUBLIC_KEY


def signature(number: int) -> str:
    return (message_of(number) * _SECRET_KEY).to_compressed_bytes().hex()


def answer(served: Chain, path: str, now: float) -> Answer:
    """Return the status and body that a relay gives for a path, at `now` seconds since 1970."""
    asked = re.fullmatch(rf"(?:/{served.hash})?/(?:info|public/(latest|[1-9][0-9]{{0,18}}))", path)
    if not asked:
        return HTTPStatus.NOT_FOUND, {"error": "no such chain or route"}
    if not asked[1]:
        return HTTPStatus.OK, served.info()
    latest = int(now - served.genesis_time) // served.period + 1
    number = latest if asked[1] == "latest" else int(asked[1])
    if number > latest:
        return HTTPStatus.TOO_EARLY, {"error": "the round is not due yet"}
    signed = signature(number)
    return HTTPStatus.OK, {"round": number, "randomness": randomness_of(signed), "signature": signed}


def relay(served: Chain, port: int) -> ThreadingHTTPServer:
    """Return a relay that is bound to loopback. Call its `serve_forever`."""
    return server(lambda path: answer(served, path, time.time()), port)


def server(respond: Callable[[str], Answer], port: int) -> ThreadingHTTPServer:
    return ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, respond))


class _Handler(BaseHTTPRequestHandler):
    def __init__(self, respond: Callable[[str], Answer], *arguments: Any) -> None:
        self._respond = respond
        super().__init__(*arguments)

    def do_GET(self) -> None:
        status, body = self._respond(self.path)
        content = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *args: Any) -> None:
        """Print nothing for a request."""
