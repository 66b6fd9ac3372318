import subprocess

import pytest
from django.core.cache import caches

from casino.accounts import throttling
from casino.core.caches import configure
from tests.support.api import Caller
from tests.support.children import Child, wait_until
from tests.support.programs import free_port, require
from tests.support.redis import Redis


@pytest.fixture(autouse=True)
def count_in(settings, monkeypatch):
    """A function that turns on a limit of three requests an hour, counted in the Redis at a URL."""

    def use(url=""):
        settings.CACHES, settings.CASINO_RATE_LIMIT = configure(url), (3, 3600)
        throttling.shared_cache.cache_clear()

    monkeypatch.setattr(throttling, "RECONNECT_SECONDS", 0.05)
    yield use
    use()
    caches["local"].clear()


@pytest.fixture
def redis(tmp_path):
    with Redis(tmp_path) as server:
        yield server


def statuses(caller, count, path="/wallet", **options):
    return [caller.send("GET", path, **options).status_code for _ in range(count)]


def test_the_rate_limit_is_per_caller(casino, count_in):
    busy, calm = casino.player(), casino.player()
    count_in()
    assert statuses(busy, 4) == [200, 200, 200, 429]
    refusal = busy.send("GET", "/wallet")
    assert 3500 < int(refusal.headers["Retry-After"]) == refusal.json()["retry_after"] <= 3600
    assert statuses(calm, 1) == [200]
    assert statuses(casino.operator, 31, "/operator/players") == [200] * 30 + [429]


def test_a_forged_address_is_ignored(casino, count_in, settings):
    def as_address(number):
        return statuses(casino.public, 1, "/casino", headers={"X-Forwarded-For": f"192.0.2.{number}"})[0]

    count_in()
    assert [as_address(number) for number in range(4)] == [200, 200, 200, 429]
    settings.REST_FRAMEWORK = settings.REST_FRAMEWORK | {"NUM_PROXIES": 1}
    assert as_address(9) == 200


def test_wrong_tokens_and_forbidden_routes_count_too(casino, count_in):
    player = casino.player()
    count_in()
    assert statuses(Caller(casino.http, "player_wrong"), 4) == [401, 401, 401, 429]
    assert statuses(player, 4, "/operator/players") == [403, 403, 403, 429]


def test_redis_holds_one_expiring_counter_for_all_processes(casino, count_in, redis):
    player = casino.player()
    count_in(redis.url)
    assert statuses(player, 2) == [200, 200]
    caches["local"].clear()
    assert statuses(player, 3) == [200, 429, 429]
    (counter,) = redis.call("KEYS", "*requests*")
    assert redis.call("GET", counter) == b"5"
    assert 3500 < redis.call("TTL", counter) <= 3600


def test_a_counter_that_outlives_its_window_blocks_nobody(casino, count_in, redis):
    player = casino.player()
    count_in(redis.url)
    assert statuses(player, 4)[-1] == 429
    redis.call("DEL", *redis.call("KEYS", "*window*"))
    assert statuses(player, 2) == [200, 200]


def test_while_redis_is_frozen_one_request_tries_it_and_the_process_counts(casino, count_in, redis):
    player = casino.player()
    count_in(redis.url)
    casino.public.get("/casino")
    redis.freeze()
    try:
        assert statuses(player, 4) == [200, 200, 200, 429]
    finally:
        redis.thaw()
    assert "cmdstat_exists" in (commands := redis.call("INFO", "commandstats"))
    assert commands["cmdstat_exists"]["calls"] <= 2
    wait_until(lambda: statuses(player, 1) == [200])
    assert redis.call("KEYS", f"*{player.id}")


def test_requests_pass_while_redis_is_stopped(casino, count_in, caplog):
    player = casino.player()
    count_in(f"redis://127.0.0.1:{free_port()}/0")
    assert statuses(player, 4) == [200, 200, 200, 429]
    assert caplog.text.count("counted per process") == 1
    back_in_memory(count_in)


def back_in_memory(count_in):
    count_in()
    wait_until(lambda: caches["default"].get("reachable"))


def test_rediss_trusts_only_a_certificate_that_checks_out(casino, count_in, tmp_path, caplog):
    certificate, key, port = tmp_path / "cert.pem", tmp_path / "key.pem", free_port()
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=redis"
    files = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([require("openssl", "openssl"), *request.split(), *files], check=True, capture_output=True)
    command = [require("redis-server", "redis-server"), "--bind", "127.0.0.1", "--port", 0, "--save", ""]
    tls = [
        "--tls-port",
        port,
        "--tls-cert-file",
        certificate,
        "--tls-key-file",
        key,
        "--tls-auth-clients",
        "no",
    ]
    with Child("redis", [*command, *tls], tmp_path) as server:
        wait_until(lambda: "Ready to accept" in server.log)
        count_in(f"rediss://127.0.0.1:{port}/0?ssl_cert_reqs=CERT_REQUIRED&ssl_ca_certs={certificate}")
        assert throttling.shared_cache().add("trusted", 1)
        count_in(f"rediss://127.0.0.1:{port}/0")
        assert statuses(casino.public, 1, "/casino") == [200]
        assert "CERTIFICATE_VERIFY_FAILED" in caplog.text
        back_in_memory(count_in)
