"""CASINO_PUBLIC_URL with a path, behind nginx."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.playing import CLOCKS, button, play_out, register, seat, settlement
from tests.support.api import Casino
from tests.support.nginx import Nginx
from tests.support.processes import Server
from tests.support.programs import free_port


@pytest.fixture(scope="module")
def behind(tmp_path_factory):
    port = free_port()
    settings = {"CASINO_PUBLIC_URL": f"http://127.0.0.1:{port}/games/", "CASINO_TRUSTED_PROXIES": 1}
    with Server(tmp_path_factory.mktemp("under-a-path"), **settings) as server:
        server.public_port, server.public = port, f"http://127.0.0.1:{port}/games"
        yield server


def nginx(folder, server, *, strips_the_path=False):
    """With the `location` of docs/deploying.md. Anything outside it is answered with 418."""
    page = (Path(__file__).parents[2] / "docs/deploying.md").read_text()
    location = re.search(r"```nginx\n(location /games/.*?)```", page, re.DOTALL)[1]
    location = location.replace("127.0.0.1:8000", "casino/" if strips_the_path else "casino")
    return Nginx(folder, [server], port=server.public_port, locations=location + "location / { return 418; }")


def test_the_client_its_stream_and_the_admin_stay_under_the_path(page, behind, tmp_path):
    """A request outside the path would fail the test, as an error in the console."""
    with nginx(tmp_path, behind):
        casino = Casino.at(behind.public, behind.operator_key)
        casino.add_table("live", clocks=CLOCKS)
        register(page, behind.public, "ann")
        page.get_by_role("link", name="Ultimate Solo").click()
        button(page, "Deal").click()
        play_out(page)
        settlement(page).get_by_role("link", name="Check").click()
        expect(button(page, "Reveal the seed and check")).to_be_visible()

        with page.expect_response(
            lambda response: "event-stream" in response.headers.get("content-type", "")
        ):
            page.goto(f"{behind.public}/#/table/live")
        casino.register("bob").sit("live", 3)
        expect(seat(page, 3)).to_contain_text("bob")

        page.goto(f"{behind.public}/admin")
        page.get_by_label("Username").fill("admin")
        page.get_by_label("Password").fill(behind.admin_password)
        button(page, "Log in").click()
        expect(page).to_have_url(f"{behind.public}/admin/")
        page.goto(f"{behind.public}/admin/brands/default/edit")
        button(page, "Save").click()
        expect(page.get_by_text("The settings are saved.")).to_be_visible()
        assert {cookie["path"] for cookie in page.context.cookies()} == {"/games/"}

        page.goto(f"{behind.public}/api/docs")
        expect(page.get_by_text("/api/v1/operator/launches")).to_be_visible()


@pytest.mark.parametrize("strips_the_path", [False, True])
def test_the_addresses_in_answers_have_the_path_once(behind, tmp_path, strips_the_path):
    with nginx(tmp_path, behind, strips_the_path=strips_the_path):
        casino = Casino.at(behind.public, behind.operator_key)
        assert casino.public.get("/tables?limit=1")["next"].startswith(f"{behind.public}/api/v1/tables?")
        url = casino.operator.post("/operator/launches", {"brand": "default", "demo": True})["launch_url"]
        assert url.startswith(f"{behind.public}/?brand=default#")
        assert 'src="/games/static/web/main.js"' in casino.http.get(url).text
        assert casino.http.get("/static/web/main.js").status_code == 200
        assert casino.http.get("/admin/").headers["Location"] == "/games/admin/login/?next=/games/admin/"
        assert casino.http.get("/api/schema").json()["servers"] == [{"url": "/games"}]
    assert behind.status_of("/healthz") == 200
