"""Clients that public generators make from the schema play a hand and read every list."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.processes import Server
from tests.support.programs import require
from tests.support.receivers import HOSTS

SCRIPTS = Path(__file__).parent / "clients"
NODE_MODULES = Path(__file__).parents[3] / "node_modules"
INSTALL_GENERATOR = "uv tool install openapi-python-client"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("casino"), **HOSTS) as server:
        yield server


@pytest.fixture
def play(server, tmp_path):
    """Puts the schema in `tmp_path`. The function runs a client's script, and checks what it read."""
    casino = server.casino
    player = casino.register()
    ids = {"player_id": player.id, "hand_id": player.play()["id"], "slug": "card-room"}
    player.post("/seeds/rotate")
    player.sit("card-room")
    player.put("/tables/card-room/bank", {"amount": 1_500_000})
    casino.pay(player, "adjustments", 5, reason="test")
    casino.operator.post("/operator/exports")
    # Nobody is excluded, so it is never called.
    webhook = casino.operator.post("/operator/webhooks", {"url": server.url, "types": ["player.excluded"]})
    ids["webhook_id"] = webhook["id"]
    schema = casino.http.get("/api/schema").json()
    (tmp_path / "schema.json").write_text(json.dumps(schema))
    lists = list(lists_in(schema, ids))

    def results_of(each):
        path = each["path"].format(**each["parameters"]).removeprefix("/api/v1")
        return (casino.operator if path.startswith("/operator/") else player).get(path)["results"]

    def run_script(*command):
        arguments = (server.url, player.token, server.operator_key, json.dumps(lists))
        read = json.loads(run(tmp_path, *command, *arguments))
        assert (read["status"], read["minimum"]) == ("settled", 100)
        filled = {each["id"]: bool(results_of(each)) for each in lists}
        assert {name: count > 0 for name, count in read["counts"].items()} == filled
        assert sum(filled.values()) >= 18

    return run_script


def lists_in(schema, ids):
    for path, methods in schema["paths"].items():
        operation = methods.get("get", {})
        if re.search(r'/\w+(Page|Report)"', json.dumps(operation)):
            parameters = {name: ids[name] for name in re.findall(r"{(\w+)}", path)}
            tag = re.sub(r"\W+", "_", operation["tags"][0])
            yield {"id": operation["operationId"], "tag": tag, "path": path, "parameters": parameters}


def run(folder, *command, **options):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=200, **options)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout + done.stderr
    return done.stdout


@pytest.mark.long
def test_the_python_client(play, tmp_path):
    # It needs an older httpx than the casino does, so it has an environment of its own, where its clients run too.
    generator = Path(require("openapi-python-client", install=INSTALL_GENERATOR)).resolve()
    options = "generate --path schema.json --meta none --output-path casino_client --fail-on-warning"
    path = os.pathsep.join([str(generator.parent), os.environ["PATH"]])
    run(tmp_path, generator, *options.split(), env=os.environ | {"PATH": path})
    play(generator.with_name("python"), shutil.copy(SCRIPTS / "play.py", tmp_path))


@pytest.mark.long
def test_the_typescript_client(play, tmp_path):
    generator = require("openapi-typescript", install="npm ci", also_in=[NODE_MODULES / ".bin"])
    (tmp_path / "node_modules").symlink_to(NODE_MODULES)
    assert "⚠" not in run(tmp_path, generator, "schema.json", "--output", "schema.d.ts")
    options = "--strict --target es2022 --module nodenext --skipDefaultLibCheck"
    run(tmp_path, NODE_MODULES / ".bin/tsc", *options.split(), shutil.copy(SCRIPTS / "play.mts", tmp_path))
    play("node", "play.mjs")
