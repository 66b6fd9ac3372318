"""The command as a process, in an empty folder."""

import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest

from casino.core import environment, keyring


@pytest.fixture
def run(tmp_path):
    inherited = {
        k: v for k, v in os.environ.items() if not k.startswith(("CASINO_", "DJANGO_")) and "_URL" not in k
    }

    def run(*arguments, **settings):
        command = [sys.executable, "-m", "casino", *arguments]
        return subprocess.run(command, cwd=tmp_path, env=inherited | settings, capture_output=True, text=True)

    return run


def the_one_line(result):
    assert (result.returncode, result.stdout) == (2, "")
    (line,) = result.stderr.splitlines()
    return line


def test_first_starts_at_once_set_up_one_private_casino(run, tmp_path):
    with ThreadPoolExecutor() as pool:
        *setups, key = pool.map(
            lambda arguments: run(*arguments), [["setup"], ["setup"], ["create_key", "shop"]]
        )
    assert [result.stderr for result in (*setups, key)] == ["", "", ""]
    assert sorted("Admin password" in result.stdout for result in setups) == [False, True]
    assert key.stdout.split() == [key.stdout.rstrip("\n")]
    assert {stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "casino-data").iterdir()} == {0o600}
    assert "CASINO_ENCRYPTION_KEYS" in the_one_line(run("setup", CASINO_ENCRYPTION_KEYS="wrong" * 8))


def test_real_money_needs_its_secrets_and_generates_none(run, tmp_path):
    line = the_one_line(run("setup", CASINO_CURRENCY="EUR", CASINO_SECRET_KEY="s" * 32))
    assert [name in line for name in keyring.NAMES] == [False, True, True]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CASINO_RATE_LIMIT", "fast"),
        ("CASINO_REGISTRATION", "maybe"),
        ("CASINO_CURRENCY", "€"),
        ("CASINO_SECRET_KEY", "short"),
        ("CASINO_DATA_DIR", "/dev/null/data"),
        ("CASINO_HELP_URL", "javascript:alert(1)"),
        ("CASINO_TIME_ZONE", "Berlin"),
        ("CASINO_EXPORT_SCHEDULE", "daily"),
        ("CASINO_EXPORT_STORE", "ftp://casino:hunter2@127.0.0.1/exports"),
        ("DATABASE_URL", "mysql://casino:hunter2@127.0.0.1/casino"),
        ("DATABASE_URL", "hunter2"),
        ("REDIS_URL", "hunter2"),
    ],
)
def test_a_bad_setting_is_named_in_one_line(run, name, value):
    line = the_one_line(run("setup", **{name: value}))
    assert name in line
    assert "hunter2" not in line


@pytest.mark.parametrize(("arguments", "cause"), [(["serv"], "serv"), (["create_key"], "name")])
def test_bad_usage_is_one_line(run, arguments, cause):
    assert cause in the_one_line(run(*arguments))


def test_help_needs_no_secrets_and_leaves_nothing_behind(run, tmp_path):
    assert "create_key" in run("--help", CASINO_CURRENCY="EUR").stdout
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_dotenv_is_read_as_editors_save_it_and_the_environment_wins(tmp_path, monkeypatch, encoding):
    content = "CASINO_CURRENCY = eur \r\n\r\n# note\r\nexport CASINO_RATE_LIMIT='5/s' # why\r\n"
    content += "CASINO_REGISTRATION=on\r\n"
    (tmp_path / ".env").write_bytes(content.encode(encoding))
    monkeypatch.chdir(tmp_path)
    with mock.patch.dict(os.environ, {"CASINO_REGISTRATION": "off"}, clear=True):
        environment.load_dotenv()
        assert (environment.text("CASINO_CURRENCY"), environment.rate_limit()) == ("eur", (5, 1))
        assert not environment.switch("CASINO_REGISTRATION", True)


def test_a_dotenv_line_that_cannot_be_read_stops_the_start(run, tmp_path):
    (tmp_path / ".env").write_text("\nCASINO_SECRET_KEY: hunter2\n")
    assert the_one_line(run("setup")) == "casino: Line 2 of .env is not NAME=VALUE."


def test_a_character_that_the_terminal_lacks_is_printed_as_its_escape(run, tmp_path):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    rules = '{"slug": "cafe", "name": "Café table", "based_on": "casino-holdem"}'
    (tmp_path / "café.json").write_text(rules, encoding="utf-8")
    edge = run("edge", "café.json", **ascii_only)
    assert (edge.returncode, edge.stderr) == (0, "")
    assert edge.stdout.startswith("Caf\\xe9 table (cafe), optimal play")


def test_dotenv_fills_in_an_empty_variable_with_its_last_line_and_takes_a_dollar_as_it_is(
    tmp_path, monkeypatch
):
    (tmp_path / ".env").write_text("CASINO_CURRENCY=FUN\nCASINO_SECRET_KEY=$HOME#1\nCASINO_CURRENCY=EUR\n")
    monkeypatch.chdir(tmp_path)
    with mock.patch.dict(os.environ, {"CASINO_CURRENCY": ""}, clear=True):
        environment.load_dotenv()
        assert [environment.text(f"CASINO_{name}") for name in ("CURRENCY", "SECRET_KEY")] == [
            "EUR",
            "$HOME#1",
        ]
