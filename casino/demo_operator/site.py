"""The operator's web server: its page, a launch for each visit, the wallet's routes and a webhook receiver."""

import base64
import hmac
import json
import secrets
import time
from collections import deque
from decimal import Decimal
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import httpx

from casino.demo_operator.wallet import Json, Wallet

BRAND = "demo-operator"
# A real site takes the customer from its own log-in.
CUSTOMER = "42"
CURRENCY = "FUN"
FILES = {"/": ("page.html", "text/html"), "/page.js": ("page.js", "text/javascript")}
WALLET_ROUTES = ("balance", "betwin", "rollback", "finish")
MAX_BODY_BYTES = 1024 * 1024


class CasinoRefused(Exception):
    pass


class Site(ThreadingHTTPServer):
    """Listens on loopback from the start. Call `sign_up`, and then `serve_forever`."""

    def __init__(self, port: int) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.wallet = Wallet(secrets.token_hex(32), CURRENCY, {CUSTOMER: Decimal("1000.00")})
        self.wallet_calls: deque[str] = deque(maxlen=50)
        self.webhooks: dict[str, Json] = {}

    def ask(self, method: str, path: str, body: Json | None = None) -> Any:
        """Call the casino's API. The key stays on this server, and never reaches a browser."""
        response = self.casino.request(method, path, json=body)
        if not response.is_success:
            is_problem = response.headers.get("Content-Type") == "application/problem+json"
            raise CasinoRefused(
                response.json()["detail"] if is_problem else f"Status {response.status_code}."
            )
        return response.json()

    def sign_up(self, casino_url: str, key: str) -> None:
        """Tell the casino about this site: a brand with its wallet, and an endpoint for webhooks."""
        headers = {"Authorization": f"Bearer {key}"}
        self.casino = httpx.Client(
            base_url=f"{casino_url}/api/v1", headers=headers, timeout=30, trust_env=False
        )
        if not self.ask("GET", "/casino")["play_money"]:
            raise CasinoRefused("It is for real money, and this site's money is made up.")
        brand = {
            "slug": BRAND,
            "name": "Harbour",
            "frame_origins": [self.url, f"http://localhost:{self.server_port}"],
            "theme": {"background": "#0b1626", "accent": "#5cc8ff", "felt": "#17497a"},
            "wallet": {"url": f"{self.url}/wallet", "secret": self.wallet.secret},
        }
        if self.casino.get(f"/operator/brands/{BRAND}").status_code == 404:
            self.ask("POST", "/operator/brands", brand)
        else:
            self.ask("PATCH", f"/operator/brands/{BRAND}", brand)
        types = ["hand.settled", "hand.voided", "win.large", "player.excluded", "player.limit_changed"]
        self.endpoint = self.ask(
            "POST", "/operator/webhooks", {"url": f"{self.url}/webhooks", "types": types}
        )

    def sign_off(self) -> None:
        self.ask("DELETE", f"/operator/webhooks/{self.endpoint['id']}")

    def launch(self, table: str) -> Json:
        visit = {"brand": BRAND, "external_id": CUSTOMER, "currency": CURRENCY, "display_name": "You"}
        return {"url": self.ask("POST", "/operator/launches", visit | {"table": table})["launch_url"]}

    def tables(self) -> list[Json]:
        # A card room's bank needs the built-in wallet.
        every = self.ask("GET", "/tables")["results"]
        playable = (table for table in every if table["currency"] == CURRENCY and not table.get("min_bank"))
        return [{"slug": table["slug"], "name": table["name"]} for table in playable]

    def state(self) -> Json:
        return {
            "balance": f"{self.wallet.balances[CUSTOMER]:,.2f} {CURRENCY}",
            "wallet_calls": list(self.wallet_calls),
            "webhooks": list(self.webhooks.values())[-50:],
        }

    def call_wallet(self, route: str, headers: Message, body: bytes) -> tuple[int, Json]:
        status, answer = self.wallet.answer(route, body, headers.get("X-REQUEST-SIGN", ""))
        if status != 200:
            self.wallet_calls.append(f"{route}: {answer['msg']}")
        elif route != "balance":
            moves = (
                f"{each['type']} {each.get('amount', '')}"
                for each in json.loads(body).get("transactions", ())
            )
            self.wallet_calls.append(f"{route}: {', '.join(moves) or 'nothing moves'} → {answer['balance']}")
        return status, answer

    def receive_webhook(self, headers: Message, body: bytes) -> tuple[int, Json]:
        """Check a delivery as Standard Webhooks says. Its libraries do the same in one call."""
        webhook_id, sent_at = headers.get("webhook-id", ""), headers.get("webhook-timestamp", "")
        key = base64.b64decode(self.endpoint["secret"].removeprefix("whsec_"))
        expected = b"v1," + base64.b64encode(
            hmac.digest(key, f"{webhook_id}.{sent_at}.".encode() + body, "sha256")
        )
        signatures = headers.get("webhook-signature", "").encode().split()
        if not any(hmac.compare_digest(each, expected) for each in signatures):
            return 401, {"error": "The signature is wrong."}
        if abs(time.time() - int(sent_at)) > 300:
            return 401, {"error": "The delivery is too old."}
        # A message may come twice, with the same id.
        self.webhooks.setdefault(webhook_id, json.loads(body))
        return 200, {}


class Handler(BaseHTTPRequestHandler):
    server: Site

    def do_GET(self) -> None:
        if self.path in FILES:
            name, media_type = FILES[self.path]
            self._send(200, Path(__file__).with_name(name).read_bytes(), media_type)
        else:
            self._answer(b"")

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "0")
        if length.isdecimal() and int(length) <= MAX_BODY_BYTES:
            self._answer(self.rfile.read(int(length)))
        else:
            self.send_error(413)

    def _answer(self, body: bytes) -> None:
        try:
            status, answer = self._route(body)
        except (CasinoRefused, httpx.HTTPError) as error:
            status, answer = 502, {"error": f"The casino failed: {error}"}
        self._send(status, json.dumps(answer).encode(), "application/json")

    def _route(self, body: bytes) -> tuple[int, object]:
        site = self.server
        match self.command, self.path.split("/")[1:]:
            case "GET", ["state"]:
                return 200, site.state()
            case "GET", ["tables"]:
                return 200, site.tables()
            case "POST", ["launch", table]:
                return 200, site.launch(table)
            case "POST", ["deposit"]:
                site.wallet.deposit(CUSTOMER, Decimal(100))
                return 200, site.state()
            case "POST", ["wallet", route] if route in WALLET_ROUTES:
                return site.call_wallet(route, self.headers, body)
            case "POST", ["webhooks"]:
                return site.receive_webhook(self.headers, body)
        return 404, {"error": "There is no such page."}

    def _send(self, status: int, content: bytes, media_type: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{media_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *args: Any) -> None:
        """Print nothing for a request: the page shows what matters."""
