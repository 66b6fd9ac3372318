import pytest

from tests.support.wallets import Wallet


@pytest.fixture
def wallet(settings):
    settings.CASINO_OUTBOUND_HOSTS = ["127.0.0.1"]
    with Wallet() as wallet:
        yield wallet


@pytest.fixture
def player(casino, wallet):
    """A player with 10,000.00 in the operator's wallet."""
    wallet.add_brand(casino)
    return wallet.launch(casino)
