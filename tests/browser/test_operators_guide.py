"""The walk-through in docs/operators.md, and the demo site, each played in a browser."""

import os
import re
import socket
from pathlib import Path

import psutil
from playwright.sync_api import expect

from tests.browser.playing import button, play_out
from tests.support.children import Child, has_ended, wait_until
from tests.support.processes import BIN, Server, environment
from tests.support.programs import free_port, require

GUIDE = (Path(__file__).parents[2] / "docs/operators.md").read_text(encoding="utf-8")


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_the_guide_leads_to_an_embedded_game_with_webhooks(page, tmp_path):
    require("curl", "curl")
    port, settings = free_port(), dict(re.findall(r"^\$ (\w+)=(\S+) .*casino serve$", GUIDE, re.MULTILINE))
    with Server(tmp_path / "casino", **settings) as server:

        def examples(language):
            text = "\n".join(re.findall(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL))
            return re.sub(
                r"\b(3000|8000)\b", lambda found: str(port if found[1] == "3000" else server.port), text
            )

        (tmp_path / "page.html").write_text(examples("html"))
        (tmp_path / "acme.py").write_text(examples("python"))
        script = re.sub(r"uv run .* python ", "python ", examples("sh"))
        path = f"{BIN}{os.pathsep}{os.environ['PATH']}"
        shell = environment(KEY=server.operator_key, PATH=path, no_proxy="127.0.0.1")
        with Child("guide", ["bash", "-ec", script], tmp_path, shell) as terminal:
            wait_until(lambda: not terminal.running or listens(port))
            assert terminal.running, terminal.log
            page.goto(f"http://127.0.0.1:{port}/")
            expect(page.locator("#balance")).to_have_text("500.00")
            game = page.frame_locator("#game")
            button(game, "Deal").click()
            play_out(game)

            (player,) = server.casino.operator.all("/operator/players?brand=acme&external_id=42")
            expect(page.locator("#balance")).to_have_text(f"{player['wallet']['balance'] / 100:.2f}")
            wait_until(
                lambda: re.search("hand.settled .*'external_id': '42'", terminal.log),
                explain=lambda: terminal.log,
            )
            button(page, "Take a break").click()
            expect(game.get_by_text("Betting is paused")).to_be_visible()


def test_the_demo_site_plays_on_its_own_wallet_and_leaves_nothing_behind(page, tmp_path):
    command = [BIN / "casino", "demo_operator", "--port", 0]
    with Child("demo", command, tmp_path, environment(TMPDIR=tmp_path)) as demo:
        opened = wait_until(lambda: not demo.running or re.search(r"Open (\S+)", demo.log))
        assert demo.running, demo.log
        # Wide enough for the frame to show its settlement beside the table.
        page.set_viewport_size({"width": 1440, "height": 860})
        page.goto(opened[1])
        game = page.frame_locator("#game")
        expect(game.locator("#available")).to_have_text("1,000.00")
        button(page, "Deposit").click()
        expect(game.locator("#available")).to_have_text("1,100.00")
        button(game, "Deal").click()
        play_out(game)

        expect(page.locator("#webhooks")).to_contain_text("hand.settled")
        staked, returned = (
            int(re.search(rf'"{name}":(\d+)', page.locator("#webhooks").inner_text())[1])
            for name in ("staked", "returned")
        )
        balance = f"{(110_000 - staked + returned) / 100:,.2f}"
        expect(page.locator("#balance")).to_have_text(f"{balance} FUN")
        expect(game.locator("#available")).to_have_text(balance)
        expect(page.locator("#messages")).to_contain_text('"idle"')

        page.close()
        casinos = psutil.Process(demo.process.pid).children()
        assert demo.stop() == 0, demo.log
        assert casinos and all(map(has_ended, casinos))
        assert [path.name for path in tmp_path.iterdir()] == ["demo.log"]
