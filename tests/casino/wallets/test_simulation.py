"""The short form of the simulation. CASINO_TESTS_SIMULATED_HANDS=10000 gives the long one."""

import os

import pytest
from django.db import IntegrityError

from casino.compliance import audit
from casino.integrations.wallets import protocol
from tests.casino.wallets.simulation import FATES, Simulation
from wallet.ids import new_id
from wallet.models import WalletCall
from wallet.remote.calls import OpenCalls, State
from wallet.remote.intents import current_request

HANDS = int(os.environ.get("CASINO_TESTS_SIMULATED_HANDS", 60))


def test_the_wallets_books_show_the_real_play_whatever_fails(casino, wallet, monkeypatch):
    simulation = Simulation(casino, wallet, monkeypatch, seed=1)
    if HANDS < 1000:
        # So that a short run meets every kind of failure too.
        monkeypatch.setitem(FATES, "answered", 30)
    simulation.run(HANDS)
    print(dict(simulation.seen))

    kinds = [
        *FATES,
        "deaths",
        "parked",
        "came after its rollback",
        "live settled",
        "solo settled",
        "solo void",
    ]
    assert not [kind for kind in kinds if not simulation.seen[kind]]
    assert audit.run() == []


def without_the_rollback(monkeypatch):
    monkeypatch.setattr(OpenCalls, "abandon", lambda calls, intent: calls.change(intent, State.ABANDONED))


def without_the_claim(monkeypatch):
    """A command takes the money of an accepted debit, even if that has been abandoned meanwhile."""
    load = OpenCalls.__init__

    def load_regardless(calls, *arguments):
        load(calls, *arguments)
        request = current_request.get()
        for intent in WalletCall.objects.filter(id=request and request.debit, state=State.ABANDONED):
            intent.state = State.INTENDED
            calls.calls.append(intent)

    monkeypatch.setattr(OpenCalls, "__init__", load_regardless)


def without_the_stable_id(monkeypatch):
    encode = protocol._on_the_wire  # noqa: SLF001

    def with_a_new_id(transaction, currency):
        return encode(transaction | ({"id": new_id()} if transaction["type"] == "win" else {}), currency)

    monkeypatch.setattr(protocol, "_on_the_wire", with_a_new_id)


@pytest.mark.parametrize("take_out", [without_the_rollback, without_the_claim, without_the_stable_id])
def test_it_fails_when_a_safeguard_is_taken_out(casino, wallet, monkeypatch, take_out):
    simulation = Simulation(casino, wallet, monkeypatch, seed=1)
    take_out(monkeypatch)
    for fate in ("lost after", "late"):
        monkeypatch.setitem(FATES, fate, 15)
    # The database itself refuses to finish a round twice.
    with pytest.raises((AssertionError, IntegrityError)):
        simulation.run(10)
