"""The beacon's rounds as the casino holds them: each is fetched once, for all tables and all processes."""

import asyncio
import logging
from datetime import datetime, timedelta

from django.conf import settings

from fairness import relays, test_chain
from fairness.beacon import QUICKNET, Chain
from fairness.models import FetchedRound, Relay

logger = logging.getLogger(__name__)

# If a process dies while it fetches, another takes over after this long.
_CLAIM = timedelta(seconds=relays.TIMEOUT_SECONDS + 1)
_PAUSE_AFTER_FAILURE = timedelta(seconds=0.5)
_KEEP = timedelta(days=2)


def chain() -> Chain | None:
    """Return the chain that the casino draws from, or None if it has no relay."""
    configured: Chain = settings.CASINO_BEACON_CHAIN
    return configured if settings.CASINO_BEACON_URLS else None


def chain_for(currency: str) -> Chain | None:
    """Return the chain that a table in this currency may draw from. Anyone can predict the test chain."""
    configured = chain()
    real_money = currency != settings.CASINO_PLAY_CURRENCY
    return None if configured and real_money and test_chain.is_test_chain(configured) else configured


def trusted_chains() -> tuple[Chain, Chain]:
    return QUICKNET, settings.CASINO_BEACON_CHAIN


def chains_ever_used() -> list[Chain]:
    """Return the chains that the casino's own hands may name. With play money, that is any test chain too."""
    periods = range(1, test_chain.MAX_PERIOD + 1) if settings.CASINO_PLAY_MONEY else ()
    return [*trusted_chains(), *map(test_chain.chain, periods)]


def signature(chain_hash: str, number: int) -> str | None:
    """Return a round's checked signature, if it has been fetched."""
    rounds = FetchedRound.objects.filter(chain=chain_hash, number=number)
    return rounds.values_list("signature", flat=True).first()


def obtain(source: Chain, number: int, now: datetime) -> bool:
    """Fetch a round that is due, unless another process is doing so. Return whether the casino has it.

    This can take seconds, so never call it in a transaction.
    """
    row, _ = FetchedRound.objects.get_or_create(chain=source.hash, number=number, defaults={"ask_at": now})
    missing = FetchedRound.objects.filter(pk=row.pk, signature=None)
    if row.signature or not missing.filter(ask_at__lte=now).update(ask_at=now + _CLAIM):
        return row.signature is not None
    fetched = asyncio.run(relays.fetch(source, number, _relays_in_order()))
    missing.update(signature=fetched.signature, ask_at=now + _PAUSE_AFTER_FAILURE)
    _record(fetched, number, now)
    return fetched.signature is not None


def forget_old_rounds(now: datetime) -> None:
    """A dealt hand has its own copy of the signature."""
    FetchedRound.objects.filter(ask_at__lt=now - _KEEP).delete()


def relay_states() -> list[Relay]:
    """Return what is known of each configured relay."""
    known = Relay.objects.in_bulk(settings.CASINO_BEACON_URLS)
    return [known.get(url) or Relay(url=url) for url in settings.CASINO_BEACON_URLS]


def _relays_in_order() -> list[str]:
    """The relay that answered last comes first, so that one which hangs delays one round and not all."""
    answered = Relay.objects.filter(url__in=settings.CASINO_BEACON_URLS, answered_at__isnull=False)
    latest = answered.order_by("-answered_at").values_list("url", flat=True)[:1]
    return list(dict.fromkeys([*latest, *settings.CASINO_BEACON_URLS]))


def _record(fetched: relays.Fetched, number: int, now: datetime) -> None:
    if fetched.relay:
        Relay.objects.update_or_create(url=fetched.relay, defaults={"answered_at": now})
    for url, fault in fetched.faults.items():
        logger.warning("The relay %s did not give round %s. %s", url, number, fault)
        Relay.objects.update_or_create(url=url, defaults={"failed_at": now, "fault": fault})
