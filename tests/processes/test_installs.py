"""The package as users get it, with none of the repository or the development tools in reach."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urljoin

import pytest

from tests.support.processes import Server, environment
from tests.support.programs import require

ROOT = Path(__file__).parents[2]


def run(*command, cwd):
    result = subprocess.run(command, cwd=cwd, env=environment(), capture_output=True, text=True, timeout=900)
    assert result.returncode == 0, result.stderr


@pytest.fixture
def source(tmp_path):
    """What .dockerignore lets into an image, which must be enough to build from."""
    folder = tmp_path / "source"
    folder.mkdir()
    for name in re.findall(r"^!(.+)$", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, folder)
    return folder


def wheel(source):
    run("uv", "build", "--wheel", cwd=source)
    return next((source / "dist").glob("*.whl"))


def git_url(source):
    git = [require("git", "git"), "-c", "user.name=tests", "-c", "user.email=tests@example.invalid"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message", "All of it"]):
        run(*git, *step, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.long
def test_both_installs_serve_from_an_empty_folder_and_a_restart_loses_nothing(source, tmp_path):
    def install(package):
        options = ["--python", venv, "--constraints", pins, "--reinstall-package", "casino"]
        run("uv", "pip", "install", *options, package, cwd=tmp_path)

    require("uv", "pipx && pipx install uv")
    venv, pins = tmp_path / "venv", tmp_path / "pins.txt"
    run("uv", "export", "--frozen", "--no-emit-project", "--no-hashes", "--output-file", pins, cwd=source)
    run("uv", "venv", "--python", sys.executable, venv, cwd=tmp_path)
    repository = git_url(source)
    install(wheel(source))

    with Server(tmp_path / "empty", program=venv / "bin" / "casino", PYTHONPATH="") as server:
        assert_pages_are_whole(server)
        player = server.casino.register()
        player.play()
        hand = player.act(player.deal(), "check")
        wallet = player.wallet
        server.kill()

        install(repository)
        shutil.rmtree(source)
        server.start()
        assert_pages_are_whole(server)
        assert (player.wallet, player.get(f"/hands/{hand['id']}")) == (wallet, hand)
        assert player.finish(hand)["status"] == "settled"
        assert "ERROR" not in server.log


def assert_pages_are_whole(server):
    for path in ("/admin/", "/api/docs", "/"):
        assert_whole(server, path)


def assert_whole(server, path):
    page = server.casino.http.get(path, follow_redirects=True)
    assert page.status_code == 200, path
    files = re.findall(r'(?:href|src)="([^"]+\.(?:css|js))"', page.text)
    assert any(name.endswith(".css") for name in files), path
    for name in files:
        response = server.casino.http.get(urljoin(str(page.url), name))
        assert response.status_code == 200, name
        assert response.headers["Content-Type"].startswith(("text/css", "text/javascript")), name
