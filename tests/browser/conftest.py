"""Chromium, driven by Playwright. A console error or an uncaught exception in any page fails its test."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.processes import Server
from tests.support.programs import require
from tests.support.relays import relay as relay
from tests.support.relays import shared_relay as shared_relay

QUIET_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# A name for the test's own server that, like an address on a LAN, is not a secure context.
LAN_HOST = "casino.test"
LAN_FLAGS = ["--no-proxy-server", f"--host-resolver-rules=MAP {LAN_HOST} 127.0.0.1"]
DESKTOP = {"width": 1280, "height": 860}
# Only a failing test waits this long; a loaded machine may need much of it.
PATIENCE_MS = 30_000

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    """One for each module: Playwright runs an event loop, and Django's ORM refuses calls until it stops."""
    # The shell is the same engine without the browser's own windows, which cost as much as the pages.
    program = shutil.which("chromium-headless-shell") or require("chromium", "chromium")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=QUIET_FLAGS + LAN_FLAGS)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def server(tmp_path_factory, shared_relay):
    """Shared, so each test brings its own players, and its own table if it needs a live one."""
    require("chromium", "chromium")
    folder = tmp_path_factory.mktemp("browser")
    served = Server(folder, **shared_relay.settings(folder))
    served.environment["CASINO_CORS_ORIGINS"] = f"http://localhost:{served.port}"
    served.environment["CASINO_OUTBOUND_HOSTS"] = "127.0.0.1"
    with served:
        yield served


class Console:
    """The errors of every page in one test. Chromium counts each 4xx answer and failed request as one."""

    def __init__(self):
        self.errors = []
        self.expected = []

    def watch(self, page):
        page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        page.on("pageerror", lambda error: self.errors.append(f"uncaught: {error.stack or error}"))

    def allow(self, text):
        """Errors that contain `text`, such as "status of 422", are part of what this test does."""
        self.expected.append(text)

    def unexpected(self):
        return [error for error in self.errors if not any(text in error for text in self.expected)]


@pytest.fixture
def console():
    return Console()


@pytest.fixture
def new_page(browser, console):
    """Opens a page with its own cookies and storage. Takes the options of Playwright's `new_context`."""
    contexts = []

    def open_page(**options):
        context = browser.new_context(**{"viewport": DESKTOP, "reduced_motion": "reduce", **options})
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("page", console.watch)
        return context.new_page()

    yield open_page
    unexpected = console.unexpected()
    for context in contexts:
        context.close()
    assert unexpected == []


@pytest.fixture
def page(new_page):
    return new_page()
