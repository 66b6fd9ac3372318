"""The tests share one server and one stack, and leave every part running."""

import pytest

from tests.support.processes import Server, Stack
from tests.support.receivers import HOSTS


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("serve"), CASINO_LOG_REQUESTS="on", **HOSTS) as server:
        yield server


@pytest.fixture(scope="package")
def shared_stack(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("stack"), CASINO_LOG_REQUESTS="on", **HOSTS) as stack:
        yield stack


@pytest.fixture
def stack(shared_stack):
    yield shared_stack
    for part in (shared_stack.postgresql, shared_stack.redis):
        if part.process.poll() is None:
            part.thaw()
        else:
            part.start()
    shared_stack.start()


@pytest.fixture(params=["server", "stack"])
def deployment(request):
    return request.getfixturevalue(request.param)
