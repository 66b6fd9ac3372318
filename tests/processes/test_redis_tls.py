"""A `rediss://` address takes only a certificate that is trusted and names the host."""

import subprocess

import pytest
import redis
from django.core.cache.backends.redis import RedisCache
from kombu import Connection
from kombu.exceptions import OperationalError

from casino.core import caches, environment
from tests.support.programs import free_port, require
from tests.support.redis import Redis


@pytest.fixture(scope="module")
def tls(tmp_path_factory):
    """The port, and the self-signed certificate, which names 127.0.0.1 alone."""
    folder, port = tmp_path_factory.mktemp("tls"), free_port()
    request = "req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=redis"
    request += " -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        [require("openssl", "openssl"), *request.split()], cwd=folder, check=True, capture_output=True
    )
    server = Redis(folder)
    server.command += (
        f"--tls-port {port} --tls-cert-file cert --tls-key-file key --tls-auth-clients no".split()
    )
    with server:
        yield port, folder / "cert"


def use_broker(url):
    with Connection(url, transport_options={"max_retries": 0}) as connection:
        connection.ensure_connection(max_retries=0)


def use_cache(url):
    config = caches.configure(url)["default"]
    config["OPTIONS"] |= {"socket_timeout": 30, "socket_connect_timeout": 30}
    RedisCache(config["LOCATION"], config).set("key", 1)


@pytest.mark.parametrize("use", [use_broker, use_cache])
def test_the_certificate_is_verified(tls, monkeypatch, use):
    def connect(host, query=""):
        monkeypatch.setenv("REDIS_URL", f"rediss://{host}:{port}/0{query}")
        use(environment.redis_url())

    port, certificate = tls
    connect("127.0.0.1", f"?ssl_ca_certs={certificate}")
    for untrusted in (["127.0.0.1"], ["localhost", f"?ssl_ca_certs={certificate}"]):
        with pytest.raises((OperationalError, redis.ConnectionError), match="certificate verify failed"):
            connect(*untrusted)
