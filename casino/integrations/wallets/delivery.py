"""Delivering queued wins, rollbacks and finishes, and giving up the debits of requests that have died."""

import logging
import time
from collections import Counter
from concurrent.futures import FIRST_COMPLETED, Future, wait
from datetime import timedelta
from typing import Any

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import Min

from casino.core.alerts import raise_alert
from casino.core.models import Alert
from casino.core.waiting import Steps
from casino.integrations.wallets import protocol
from casino.integrations.wallets.protocol import Accepted, Refused, RemoteAccount
from games import batches, timekeeping
from wallet.models import WalletCall
from wallet.remote import intents, queue

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.2
CALL_SECONDS = 10
# A player waits for these, and the periodic job follows up.
CALL_SECONDS_IN_A_REQUEST = 2
ALERT_AFTER = timedelta(minutes=5)
_JOB_IN_FLIGHT = 32
_RUN_SECONDS = 20


def deliver_round(call: WalletCall | None, *, seconds: float) -> Steps[None]:
    """Send a call, and then those behind it in its round, until one fails or another sender has it."""
    while call and queue.take(call, timekeeping.now() + timedelta(seconds=seconds + 2)):
        outcome = yield from RemoteAccount.of_player(call.account).send(call, seconds=seconds)
        if not _note(call, outcome):
            return
        behind = [] if call.finished else queue.untried(call.account)
        call = next((each for each in behind if each.round == call.round), None)


def deliver_now(player: str) -> Steps[None]:
    """Try a player's newest calls, so that the balance that they see next is right. The job does the rest."""
    try:
        calls = queue.untried(player)
        if calls and not protocol.is_busy(calls[-1].wallet):
            yield from deliver_round(calls[-1], seconds=CALL_SECONDS_IN_A_REQUEST)
    except (OperationalError, InterfaceError) as error:
        logger.warning("Could not deliver the calls of player %s at once: %s", player, error)


def due_rounds(in_flight: Counter[str]) -> list[WalletCall]:
    """Return the calls to start now. Each brand has its own share, so one that hangs holds up no other."""
    due = queue.ready().filter(due_at__lte=timekeeping.roughly_now())
    return [
        call
        for brand in due.order_by().values_list("wallet", flat=True).distinct()
        for call in due.filter(wallet=brand).order_by("due_at")[: max(0, _JOB_IN_FLIGHT - in_flight[brand])]
    ]


def deliver_due() -> None:
    """Keep sending until nothing is in flight. A call that is left unanswered at the end is sent again later."""
    if queue.is_idle():
        return
    running: dict[Future[Any], tuple[str, Steps[None]]] = {}

    def step(brand: str, steps: Steps[None]) -> None:
        def go_on(_: str) -> None:
            if future := next(steps, None):
                running[future] = brand, steps

        batches.for_each([brand], "deliver a call to the wallet of", go_on)

    stop_starting, next_poll = time.monotonic() + _RUN_SECONDS, 0.0
    while (now := time.monotonic()) < stop_starting + 1:
        if next_poll <= now < stop_starting:
            next_poll = now + POLL_SECONDS / 2
            for call in due_rounds(Counter(brand for brand, _ in running.values())):
                step(call.wallet, deliver_round(call, seconds=CALL_SECONDS))
        if not running:
            return
        for future in wait(running, POLL_SECONDS / 2, FIRST_COMPLETED).done:
            step(*running.pop(future))


def watch() -> None:
    """Abandon the intents that nobody came back for, and raise an alert for each wallet that is long overdue."""
    if queue.is_idle():
        return
    now = timekeeping.now()
    expired = {str(intent.id): intent for intent in intents.expired(now)}
    batches.for_each(
        expired,
        "abandon the debit",
        lambda key: intents.give_up(expired[key].account, int(key), "Its request ended without it.", now),
    )
    overdue = queue.ready().filter(due_at__isnull=False, created_at__lt=now - ALERT_AFTER, attempts__gt=1)
    for brand, since in overdue.order_by().values_list("wallet").annotate(Min("created_at")):
        detail = f"Its wallet has not accepted calls that date from {since:%Y-%m-%d %H:%M} UTC."
        raise_alert(Alert.Kind.WALLET, f"brand:{brand}", detail)


def alert_on_signature(brand: str) -> None:
    raise_alert(Alert.Kind.WALLET, f"brand:{brand}", "Its wallet refuses our signature. Check the secret.")


def park_unsent(outcome: str) -> int:
    """Abandon every intent, and park every call that was never sent, for staff to judge. Return their number."""
    now = timekeeping.now()
    for intent in WalletCall.objects.in_state(WalletCall.State.INTENDED):
        intents.give_up(intent.account, intent.id, outcome, now)
    unsent = list(WalletCall.objects.in_state(WalletCall.State.QUEUED).filter(attempts=0))
    for call in unsent:
        with transaction.atomic():
            queue.note_failure(call, outcome, now, park=True)
            _alert_on_parked(call, outcome)
    return len(unsent)


def _alert_on_parked(call: WalletCall, detail: str) -> None:
    raise_alert(Alert.Kind.WALLET, f"wallet_call:{call.id}", detail, is_new=True)


def _note(call: WalletCall, outcome: protocol.Outcome) -> bool:
    """Record what came of a call, and return whether it is delivered."""
    now, code = timekeeping.now(), outcome.api_code if isinstance(outcome, Refused) else None
    if isinstance(outcome, Accepted):
        queue.note_delivery(call, outcome.remote_ids, outcome.balance, now)
        return True
    if code == protocol.ALREADY_ROLLED_BACK and call.route == WalletCall.Route.ROLLBACK:
        queue.note_delivery(call, {}, None, now)
        return True
    # A wrong secret says nothing about this call, and would park every one.
    park = code not in (None, protocol.BAD_SIGNATURE)
    with transaction.atomic():
        queue.note_failure(call, str(outcome), now, park=park)
        if park:
            detail = f"Its wallet refused it with code {code}. Send it again, or settle it by other means."
            _alert_on_parked(call, detail)
    if code == protocol.BAD_SIGNATURE:
        alert_on_signature(call.wallet)
    return False
