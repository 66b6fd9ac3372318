from contextlib import ExitStack

import pytest

from tests.support.receivers import Receiver, accepts


@pytest.fixture
def listen(casino, settings):
    """Starts a receiver, and subscribes it to these types."""
    settings.CASINO_OUTBOUND_HOSTS = ["127.0.0.1"]
    with ExitStack() as receivers:
        yield lambda *types, behave=accepts: receivers.enter_context(Receiver(behave)).subscribe(
            casino, *types
        )
