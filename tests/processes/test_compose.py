"""docker-compose.yml without a Docker engine."""

import re
import secrets
import shutil
import signal
import subprocess
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest
import yaml

from tests.processes import tables
from tests.support.children import Child, wait_until
from tests.support.postgresql import PostgreSQL, program
from tests.support.processes import BIN, Server, environment
from tests.support.programs import require
from tests.support.redis import Redis

ROOT = Path(__file__).parents[2]
SECRETS = re.findall(r"^(\w+)=$", (ROOT / ".env.example").read_text(), re.MULTILINE)


def compose_config(folder, *, without=None):
    """With .env.example filled in, as the docs say."""
    compose = require("docker-compose", "docker-compose")
    for name in ("docker-compose.yml", "Dockerfile"):
        shutil.copy(ROOT / name, folder)
    dotenv = (ROOT / ".env.example").read_text().replace("=FUN", "=EUR")
    for name in set(SECRETS) - {without}:
        dotenv = dotenv.replace(f"\n{name}=\n", f"\n{name}={secrets.token_hex(32)}\n")
    (folder / ".env").write_text(dotenv)
    clean = {name: value for name, value in environment().items() if name not in SECRETS}
    return subprocess.run([compose, "config"], cwd=folder, env=clean, capture_output=True, text=True)


@pytest.fixture
def services(tmp_path):
    result = compose_config(tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    return yaml.safe_load(result.stdout)["services"]


def test_only_the_web_service_is_published_and_it_takes_every_setting(services):
    assert [name for name, service in services.items() if "ports" in service] == ["web"]
    documented = set(re.findall(r"^\| `([A-Z_]+)`", (ROOT / "docs/settings.md").read_text(), re.MULTILINE))
    assert documented - services["web"]["environment"].keys() == {"CASINO_DATA_DIR", "CASINO_DEBUG"}


@pytest.mark.parametrize("secret", SECRETS)
def test_a_missing_secret_is_named(tmp_path, secret):
    result = compose_config(tmp_path, without=secret)
    assert result.returncode != 0
    assert secret in result.stderr


def assert_cannot_get_round_the_triggers(settings):
    with psycopg.connect(
        settings["DATABASE_URL"], password=settings["PGPASSWORD"], autocommit=True
    ) as database:
        for statement in (
            "ALTER TABLE wallet_entry DISABLE TRIGGER USER",
            "DROP TRIGGER wallet_entry_is_append_only ON wallet_entry",
            "DROP FUNCTION refuse_to_change_facts CASCADE",
            "DROP TABLE wallet_entry",
            "SET session_replication_role = replica",
        ):
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                database.execute(statement)
        with pytest.raises(psycopg.IntegrityError, match="append-only"):
            database.execute("DELETE FROM wallet_entry")


def ask_for_passwords(postgresql):
    """From every role but the superuser."""
    rules = "host all casino 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n"
    (postgresql.folder / "data/pg_hba.conf").write_text(rules)
    postgresql.process.send_signal(signal.SIGHUP)


@pytest.mark.long
def test_its_commands_run_a_casino_whose_backup_restores(services, tmp_path):
    folder = tmp_path / "containers"
    with ExitStack() as parts:
        postgresql, redis = parts.enter_context(PostgreSQL()), parts.enter_context(Redis(folder))
        superuser_url = postgresql.create_database("casino")
        ask_for_passwords(postgresql)

        def settings(name):
            given = services[name]["environment"]
            role = urlsplit(given["DATABASE_URL"]).username
            url = superuser_url.replace("//casino@", f"//{role}@")
            return given | {"DATABASE_URL": url, "REDIS_URL": redis.url}

        def run(name, command):
            variables = environment(**settings(name))
            variables["PATH"] = f"{BIN}:{variables['PATH']}"
            result = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)
            assert result.returncode == 0, result.stdout + result.stderr
            return result.stdout

        operator_key = re.search(r"Operator key: +(\S+)", run("setup", services["setup"]["command"]))[1]
        for name in ("worker", "beat"):
            first, *rest = services[name]["command"]
            parts.enter_context(Child(name, [BIN / first, *rest], folder, environment(**settings(name))))
        first, *rest = services["web"]["command"]
        # A later --host and --port win, which keeps it on loopback.
        web = parts.enter_context(Server(folder, program=BIN / first, arguments=rest, **settings("web")))
        web.operator_key = operator_key
        wait_until(lambda: web.status_of("/readyz") == 200)

        for name in ("web", "worker", "beat"):
            assert services["postgres"]["environment"]["POSTGRES_PASSWORD"] not in str(services[name])
            assert_cannot_get_round_the_triggers(settings(name))

        slug, (player,) = tables.new_table(web.casino)
        player.deal()
        player.bet(slug)
        dump = folder / "casino.dump"
        run("web", [program("pg_dump"), "--format", "custom", "--file", dump, superuser_url])
        assert player.finish(player.get("/hands?status=open")["results"][-1])["currency"] == "EUR"
        tables.wait_until_paid(player)

        for name in ("web", "worker", "beat"):
            kind, *words = services[name]["healthcheck"]["test"]
            words = [word.replace(":8000", f":{web.port}").replace("$$", "$") for word in words]
            run(name, ["sh", "-c", *words] if kind == "CMD-SHELL" else words)

        superuser_url = postgresql.create_database("restored")
        run("setup", [program("pg_restore"), "--dbname", superuser_url, "--exit-on-error", dump])
        assert "Admin password" not in run("setup", services["setup"]["command"])
        run("web", ["casino", "audit"])
        assert "permission denied" not in (postgresql.folder / "log").read_text().split("append-only")[-1]
