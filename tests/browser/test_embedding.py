"""The client in an operator's frame. The operator's site is `localhost`, and the casino is `127.0.0.1`."""

import itertools
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import DESKTOP, PATIENCE_MS, QUIET_FLAGS
from tests.browser.playing import button, decision, go_to, money, play_out, settlement, verdict
from tests.support.api import GRANT
from tests.support.brands import add_brand, data_url, image, launch, launched_player
from tests.support.programs import require

PAGE = b"""<!doctype html><link rel="icon" href="data:,"><body style="margin: 0">
<iframe name="game" style="width: 100vw; height: 95vh; border: 0"
  sandbox="allow-scripts allow-same-origin allow-forms allow-popups allow-popups-to-escape-sandbox"></iframe>
<script>
  const heard = [];
  addEventListener("message", ({ data }) => heard.push(data));
  if (location.hash) document.querySelector("iframe").src = location.hash.slice(1);
</script>"""
NAME = "<b>Acme</b> & </script>"
_customers = itertools.count(1)


class OnePage(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(PAGE)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site(server):
    """The origin of the brand `acme`. The same page is at `127.0.0.1`, which is not listed."""
    with ThreadingHTTPServer(("127.0.0.1", 0), OnePage) as http:
        threading.Thread(target=http.serve_forever, daemon=True).start()
        origin = f"http://localhost:{http.server_port}"
        theme = {"background": "#fafafa", "accent": "#b3261e", "logo": data_url(image())}
        links = {"lobby_url": f"{origin}/lobby", "cashier_url": f"{origin}/pay", "help_url": f"{origin}/help"}
        add_brand(server.casino, name=NAME, frame_origins=[origin], theme=theme, minimum_age=21, **links)
        yield origin
        http.shutdown()


@pytest.fixture
def page_without_storage(browser, console, tmp_path):
    """A Chromium whose own settings refuse cookies and storage."""
    blocked = {"cookie_controls_mode": 1, "default_content_setting_values": {"cookies": 2}}
    (tmp_path / "Default").mkdir()
    (tmp_path / "Default/Preferences").write_text(json.dumps({"profile": blocked}))
    options = {"args": QUIET_FLAGS, "viewport": DESKTOP, "reduced_motion": "reduce"}
    program = require("chromium", "chromium")
    with browser.browser_type.launch_persistent_context(
        tmp_path, executable_path=program, **options
    ) as context:
        context.set_default_timeout(PATIENCE_MS)
        console.watch(context.pages[0])
        yield context.pages[0]
        assert console.unexpected() == []


def customer(server):
    """A funded player, and a function that launches for them."""
    known_as = f"customer-{next(_customers)}"
    player = launched_player(server.casino, external_id=known_as)
    server.casino.pay(player, "deposits", 50_000)
    details = {"external_id": known_as, "table": "ultimate-solo"}
    return player, lambda **more: launch(server.casino, **details | more)["launch_url"]


def embed(page, origin, launch_url):
    page.goto(f"{origin}/#{launch_url}")
    return page.frame("game")


def hear(page, kind):
    """The next message of this type. Earlier ones are dropped."""
    page.wait_for_function("type => heard.some((each) => each.type === type)", arg=kind)
    return page.evaluate(
        "type => heard.splice(0, heard.findIndex((each) => each.type === type) + 1).pop()", kind
    )


def tell(page, kind):
    page.evaluate("type => frames[0].postMessage({ type }, '*')", kind)


def test_a_framed_player_plays_reloads_and_checks_a_hand_without_storage(
    page_without_storage, server, site, console
):
    page, (player, launch_url) = page_without_storage, customer(server)
    game = embed(page, site, launch_url(display_name="Zoë", cashier_url=f"{site}/pay?visit=1"))
    assert hear(page, "ready") == {"type": "ready", "table": "ultimate-solo", "busy": False}
    assert hear(page, "balance") == {"type": "balance", **player.wallet}
    for storage in ("localStorage", "sessionStorage"):
        assert (
            game.evaluate(f"() => {{ try {{ {storage}.length }} catch (e) {{ return e.name }} }}")
            == "SecurityError"
        )
    assert "launch_" not in game.url
    expect(game.get_by_role("img", name=NAME)).to_be_visible()
    expect(game.locator("body")).to_have_css("background-color", "rgb(250, 250, 250)")
    expect(button(game, "Deal")).to_have_css("background-color", "rgb(179, 38, 30)")
    expect(game.get_by_role("contentinfo")).to_contain_text("21+")
    expect(game.get_by_role("link", name="Get help")).to_have_attribute("href", f"{site}/help")
    expect(game.get_by_role("banner")).to_contain_text("Zoë")
    expect(button(game, "Log out")).to_have_count(0)

    button(game, "Deal").click()
    hear(page, "busy")
    tell(page, "pause")
    # A paused player can finish their hand, and a reload forgets neither the hand nor the pause.
    game.wait_for_function("history.state.unsaved.get('paused')")
    game.evaluate("location.reload()")
    assert hear(page, "ready")["busy"]
    expect(decision(game)).to_be_visible()
    play_out(game)
    hear(page, "idle")
    expect(game.get_by_text("Betting is paused")).to_be_visible()
    expect(button(game, "Rebet")).to_have_count(0)
    tell(page, "resume")
    expect(button(game, "Rebet")).to_be_visible()

    server.casino.pay(player, "deposits", 777)
    tell(page, "refresh")
    assert hear(page, "balance") == {"type": "balance", **player.wallet}
    expect(game.locator("#available")).to_have_text(money(player.wallet["available"]))
    game.get_by_role("link", name="Cashier").click()
    assert hear(page, "cashier")["url"] == f"{site}/pay?visit=1"

    settlement(game).get_by_role("link", name="Check").click()
    button(game, "Reveal the seed and check").click()
    expect(verdict(game)).to_have_text("This proof is valid")
    game.get_by_role("link", name="Tables").click()
    hear(page, "ready")
    go_to(game, "History")
    expect(game.get_by_role("row")).to_have_count(2)
    game.evaluate("location.reload()")
    hear(page, "ready")
    game.get_by_role("link", name="Exit").click()
    assert hear(page, "exit")["url"] == f"{site}/lobby"

    console.allow("status of 401")
    server.casino.operator.delete(f"/operator/players/{player.id}/tokens", {"reason": "a test"})
    tell(page, "refresh")
    assert hear(page, "error")["code"] == "unauthenticated"
    expect(game.get_by_role("heading", name="The game is closed")).to_be_visible()
    expect(game.get_by_label("Password")).to_have_count(0)


def test_a_frame_takes_a_second_launch_in_its_own_language(page, server, site, console):
    (_, first), (second_player, second) = customer(server), customer(server)
    embed(page, site, first())
    hear(page, "ready")

    console.allow("status of 409")
    server.casino.pay(second_player, "withdrawals", 49_999)
    page.evaluate("url => document.querySelector('iframe').src = url", second(locale="de-CH"))
    hear(page, "ready")
    assert hear(page, "balance")["available"] == 1
    expect(page.frame("game").get_by_role("link", name="Kasse")).to_be_visible()
    page.frame("game").locator("[data-resume]").click()
    assert hear(page, "error")["code"] == "insufficient_funds"


def test_with_storage_even_a_reload_of_the_whole_page_needs_no_new_launch(page, server, site):
    same_site = site.replace("localhost", "127.0.0.1")
    add_brand(server.casino, "near", frame_origins=[same_site])
    embed(page, same_site, launch(server.casino, brand="near", demo=True)["launch_url"])
    hear(page, "ready")
    page.reload()
    assert hear(page, "balance")["available"] == GRANT


def test_an_origin_that_is_not_listed_can_neither_frame_nor_command_the_client(page, server, site, console):
    stranger, (player, launch_url) = site.replace("localhost", "127.0.0.1"), customer(server)
    console.allow("frame-ancestors")
    console.allow("does not match the recipient")
    with page.expect_event("requestfailed") as refused:
        embed(page, stranger, launch_url())
    assert refused.value.failure == "net::ERR_BLOCKED_BY_RESPONSE"

    def is_still_unpaused(game, send):
        """Messages arrive in order, so once the last has, the pause has been heard too."""
        game.evaluate("addEventListener('message', ({ data }) => { window.last = data.type })")
        send("pause"), send("last")
        game.wait_for_function("window.last === 'last'")
        return button(game, "Deal").is_visible()

    # An advertisement on the operator's own page.
    game = embed(page, site, launch_url())
    hear(page, "ready")
    with page.expect_event("framenavigated") as advertisement:
        page.evaluate(
            "src => document.body.append(Object.assign(document.createElement('iframe'), { src }))", stranger
        )
    post = "type => parent.frames[0].postMessage({ type }, '*')"
    assert is_still_unpaused(game, lambda kind: advertisement.value.evaluate(post, kind))

    # Even if a proxy drops the policy, the client neither speaks to the stranger nor obeys it.
    def without_policy(route):
        route.fulfill(body=route.fetch().body(), content_type="text/html")

    page.route(f"{server.url}/?brand=acme", without_policy)
    game = embed(page, stranger, launch_url())
    expect(button(game, "Deal")).to_be_visible()
    assert is_still_unpaused(game, lambda kind: tell(page, kind))
    assert page.evaluate("heard") == []
    assert player.all("/hands") == []


def test_a_link_outside_a_frame_has_its_brands_look_and_leads_back_to_it(page, server, site):
    player, _ = customer(server)
    page.goto(server.casino.operator.post(f"/operator/players/{player.id}/tokens")["launch_url"])
    expect(page).to_have_title(f"Lobby · {NAME}")
    page.get_by_role("link", name="Exit").click()
    expect(page).to_have_url(f"{site}/lobby")


def test_a_code_is_no_good_on_another_brands_page(page, server, site):
    url = launch(server.casino, brand="default", external_id="not acme's")["launch_url"]
    game = embed(page, site, url.replace("brand=default", "brand=acme"))
    assert hear(page, "error")["code"] == "forbidden"
    expect(game.get_by_role("alert")).to_contain_text("another site")
    assert page.evaluate("heard") == []
