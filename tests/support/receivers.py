"""An operator's webhook receiver on loopback. It checks each delivery with the `standardwebhooks` package."""

import json
import threading
import time
from contextlib import AbstractContextManager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks import Webhook

HOSTS = {"CASINO_OUTBOUND_HOSTS": "127.0.0.1"}


@dataclass
class Delivery:
    path: str
    headers: dict
    body: bytes
    arrived: float
    status: int | None = None

    @property
    def id(self):
        return self.headers["webhook-id"]

    @property
    def event(self):
        return json.loads(self.body)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, *_):
        """A client that has given up is no error."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        receiver, length = self.server.receiver, int(self.headers["Content-Length"])
        if len(body := self.rfile.read(length)) < length:
            # The sender was killed.
            self.close_connection = True
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        receiver.deliveries.append(delivery := Delivery(self.path, headers, body, time.time()))
        answer = receiver.behave(receiver, delivery)
        if isinstance(answer, int):
            delivery.status = answer
            self.wfile.write(b"HTTP/1.1 %d Answer\r\nContent-Length: 0\r\n\r\n" % answer)
        else:
            self.close_connection = True
            for part in answer:
                self.wfile.write(part)


def accepts(receiver, delivery):
    return 200


def hangs(receiver, delivery):
    receiver.closing.wait()
    return []


def answers(status):
    return lambda *_: status


class Receiver(AbstractContextManager):
    """`behave(receiver, delivery)` gives a status, or the raw answer in parts. It can be changed at any time."""

    def __init__(self, behave=accepts):
        self.behave, self.deliveries, self.closing = behave, [], threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.receiver = self
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}/hook"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def subscribe(self, casino, *types):
        """Become an endpoint, whose address in the API is then `path`."""
        endpoint = casino.operator.post("/operator/webhooks", {"url": self.url, "types": types})
        self.id, self.secret = endpoint["id"], endpoint["secret"]
        self.path = f"/operator/webhooks/{self.id}"
        return self

    def accepted(self, type=None):
        """The events that it has answered with 200. Every delivery must verify, whatever the answer."""
        verified = [
            (each, Webhook(self.secret).verify(each.body, each.headers)) for each in self.deliveries[:]
        ]
        return [event for each, event in verified if each.status == 200 and type in (None, event["type"])]

    def data(self, type):
        return sorted((event["data"] for event in self.accepted(type)), key=lambda data: data["position"])

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()
