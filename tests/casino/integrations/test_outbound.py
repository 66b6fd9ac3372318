"""The guards on calls to other hosts. Every call goes to a loopback server that the test has started."""

import gzip
import itertools
import time

import pytest

from casino.core.errors import Invalid
from casino.integrations import outbound
from tests.support.children import wait_until
from tests.support.receivers import Receiver, hangs


@pytest.fixture
def receiver(settings):
    with Receiver() as receiver:
        settings.CASINO_OUTBOUND_HOSTS = [f"127.0.0.1:{receiver.port}"]
        yield receiver


@pytest.fixture
def bystander():
    with Receiver() as bystander:
        yield bystander
    assert bystander.deliveries == []


def call(url, seconds=30):
    return outbound.post(url, b"{}", {}, seconds=seconds).result(60)


def raw(*parts):
    return lambda *_: parts


def test_a_listed_port_is_called_and_another_is_not(receiver, bystander):
    assert call(receiver.url) == outbound.Answer(200)
    assert receiver.deliveries[0].headers["content-type"] == "application/json"
    refused = call(bystander.url)
    assert refused.status is None and "CASINO_OUTBOUND_HOSTS" in refused.failure


def test_nothing_is_called_unless_the_setting_is_given(bystander):
    assert "CASINO_OUTBOUND_HOSTS" in call(bystander.url).failure


@pytest.mark.parametrize(
    ("listed", "url", "allowed"),
    [
        ("hooks.example", "https://hooks.example/a?b=c", True),
        ("Hooks.Example", "HTTPS://HOOKS.example:8443", True),
        ("hooks.example:443", "https://hooks.example/", True),
        ("[::1]:9000", "http://[::1]:9000/", True),
        ("xn--bcher-kva.example", "https://bücher.example/", True),
        ("hooks.example:443", "http://hooks.example/", False),
        ("hooks.example", "https://hooks.example.other.example/", False),
        ("hooks.example", "https://sub.hooks.example/", False),
        ("hooks.example", "https://other.example/hooks.example", False),
        ("*", "https://hooks.example/", False),
    ],
)
def test_a_host_must_be_listed_exactly(settings, listed, url, allowed):
    """These addresses are only read, never called."""
    settings.CASINO_OUTBOUND_HOSTS = [listed]
    if allowed:
        outbound.check_url("url", url)
    else:
        with pytest.raises(Invalid, match="CASINO_OUTBOUND_HOSTS"):
            outbound.check_url("url", url)


@pytest.mark.parametrize(
    "url",
    [
        "",
        "hooks.example/a",
        "ftp://hooks.example/",
        "https://user:secret@hooks.example/",
        "https://hooks.example\\@other.example/",
        "https://hooks.example/#a",
        "https://hooks.example/a b",
        "https://hooks.example/\r\nX: y",
        "https://hooks.example/\0",
        "https://hooks.example/\ud800",
        "https://hooks.example:0/",
        "https://hooks.example:65536/",
        "https://hooks.example:port/",
        "https://[::1/",
        "https://hooks.example/" + "a" * 1000,
    ],
    ids=lambda url: ascii(url[:40]),
)
def test_a_malformed_address_is_refused(settings, url):
    settings.CASINO_OUTBOUND_HOSTS = ["hooks.example"]
    with pytest.raises(Invalid, match="http:// or https://"):
        outbound.check_url("url", url)


@pytest.mark.parametrize("status", [301, 307])
def test_a_redirect_is_not_followed_even_to_a_listed_host(receiver, bystander, settings, status):
    settings.CASINO_OUTBOUND_HOSTS = ["127.0.0.1"]
    receiver.behave = raw(f"HTTP/1.1 {status} Moved\r\nLocation: {bystander.url}\r\n\r\n".encode())
    assert call(receiver.url).status == status


def test_an_answer_that_drips_ends_at_the_time_limit(receiver):
    def drips(receiver, delivery):
        yield b"HTTP/1.1 200 OK\r\n\r\n"
        while not receiver.closing.wait(0.02):
            yield b"."

    receiver.behave = drips
    assert call(receiver.url, seconds=0.3) == outbound.Answer(None, failure="No answer within 0.3 seconds.")


def test_an_endless_answer_is_cut_and_a_compressed_one_is_not_unpacked(receiver):
    receiver.behave = lambda *_: itertools.chain([b"HTTP/1.1 200 OK\r\n\r\n"], itertools.repeat(b"." * 9999))
    assert len(call(receiver.url).body) == outbound.MAX_ANSWER_BYTES
    packed = gzip.compress(bytes(10_000_000))
    receiver.behave = raw(b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n", packed)
    assert call(receiver.url).body == packed


@pytest.mark.parametrize(
    "answer",
    [
        b"",
        b"\0\xff not HTTP\r\n\r\n",
        b"HTTP/1.1 200 OK\r\nContent-Length: 10\r\n\r\nshort",
        b"HTTP/1.1 200 OK\r\nX: " + b"y" * 300_000,
        b"HTTP/1.1 302 Found\r\nLocation: http://[\r\n\r\n",
        b"HTTP/1.1 302 Found\r\nLocation: http:nowhere\r\n\r\n",
        b"HTTP/1.1 302 Found\r\nLocation: http://xn--/\r\n\r\n",
    ],
    ids=lambda answer: ascii(answer[:44]),
)
def test_a_broken_answer_is_a_failure_and_no_exception(receiver, answer):
    receiver.behave = raw(answer)
    outcome = call(receiver.url)
    assert outcome.status == 302 or (
        outcome.status is None and outcome.failure.isprintable() and outcome.failure
    )


def test_a_server_without_tls_is_a_failure_over_https(receiver):
    assert call(receiver.url.replace("http:", "https:"), seconds=0.5).status is None
    assert receiver.deliveries == []


def test_no_cookie_is_kept_and_no_proxy_of_the_environment_is_used(receiver, bystander, monkeypatch):
    monkeypatch.setenv("http_proxy", bystander.url)
    monkeypatch.setenv("no_proxy", "")
    # A new process makes a new client.
    monkeypatch.setattr("os.getpid", time.time_ns().__int__)
    receiver.behave = raw(b"HTTP/1.1 200 OK\r\nSet-Cookie: a=b\r\n\r\n")
    assert [call(receiver.url).status, call(receiver.url).status] == [200, 200]
    assert "cookie" not in receiver.deliveries[1].headers


def test_calls_that_hang_hold_up_no_other(receiver, settings):
    settings.CASINO_OUTBOUND_HOSTS = ["127.0.0.1"]
    with Receiver(hangs) as hanging:
        calls = [outbound.post(hanging.url, b"{}", {}, seconds=120) for _ in range(110)]
        wait_until(lambda: len(hanging.deliveries) == len(calls))
        assert call(receiver.url).status == 200
        assert not any(each.done() for each in calls)
