"""The README's example runs, and the reference pages keep up with the code."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from casino.api import urls  # noqa: F401  (registers the routes)
from casino.api.routes import ROUTES
from casino.core.problems import codes_by_status, types_of_values
from tests.support.processes import BIN, Server, environment
from tests.support.programs import require

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def read(name):
    return (ROOT / name).read_text()


def test_the_readme_example_plays_and_verifies_a_hand(tmp_path):
    require("curl", "curl")
    example = re.findall(r"```sh\n(.*?)```", read("README.md"), re.DOTALL)[1]
    with Server(tmp_path / "casino") as server:
        script = example.replace("http://127.0.0.1:8000", server.url).replace("uv run --no-dev ", "")
        settings = environment(PATH=f"{BIN}{os.pathsep}{os.environ['PATH']}", no_proxy="127.0.0.1")
        run = subprocess.run(
            ["bash", "-ec", script], cwd=tmp_path, env=settings, capture_output=True, text=True
        )
    assert run.returncode == 0, run.stdout + run.stderr
    assert '"status":"settled"' in run.stdout
    assert '"client_seed":"my luck"' in (tmp_path / "proof.json").read_text()


def test_the_api_page_has_every_route_and_error_code():
    page = read("docs/api.md")
    routes = {f"{route.method} {re.sub(r'{[a-z]+_id}', '{id}', route.path)}" for route in ROUTES}
    assert set(re.findall(r"`((?:GET|POST|PUT|PATCH|DELETE) /\S+)`", page)) == routes
    assert not [code for codes in codes_by_status().values() for code in codes if f"`{code}`" not in page]


def test_the_api_page_has_each_codes_named_values():
    rows = read("docs/api.md").splitlines()
    for value, codes in types_of_values().items():
        for code in codes:
            assert any(f"`{code}`" in row and f"`{value}`" in row for row in rows), (code, value)


def test_the_settings_page_has_every_setting():
    source = "".join(read(f"casino/{name}.py") for name in ("settings", "core/environment", "core/keyring"))
    documented = set(re.findall(r"^\| `(\w+)`", read("docs/settings.md"), re.MULTILINE))
    assert set(re.findall(r'"(CASINO_[A-Z_]+|[A-Z]+_URL)"', source)) <= documented


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    assert not [
        page.name for page in (ROOT / "docs").glob("*.md") if f"(docs/{page.name})" not in read("README.md")
    ]
