"""The tests share one server and one stack. Whatever one of them stops is started again for the next."""

import pytest

from tests.support.processes import Server, Stack
from tests.support.receivers import HOSTS
from tests.support.relays import relay as relay
from tests.support.relays import shared_relay as shared_relay


@pytest.fixture(scope="package")
def shared_settings(tmp_path_factory, shared_relay):
    return {"CASINO_LOG_REQUESTS": "on", **HOSTS, **shared_relay.settings(tmp_path_factory.mktemp("relay"))}


@pytest.fixture(scope="package")
def server(tmp_path_factory, shared_settings):
    with Server(tmp_path_factory.mktemp("serve"), **shared_settings) as server:
        yield server


@pytest.fixture(scope="package")
def shared_stack(tmp_path_factory, shared_settings):
    with Stack(tmp_path_factory.mktemp("stack"), **shared_settings) as stack:
        yield stack


@pytest.fixture
def stack(shared_stack):
    parts = (shared_stack.postgresql, shared_stack.redis, *shared_stack.children)
    if not all(part.running for part in parts):
        for part in parts[:2]:
            if not part.running:
                part.start()
        shared_stack.start()
        shared_stack.wait_for_tick()
    yield shared_stack
    for part in parts:
        if part.running:
            part.thaw()


@pytest.fixture(params=["server", "stack"])
def deployment(request):
    return request.getfixturevalue(request.param)
