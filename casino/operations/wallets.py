"""What staff do about calls to a remote wallet."""

from typing import NamedTuple

from django.db import transaction

from casino.accounts import redaction
from casino.accounts.actors import Actor, check_reason
from casino.accounts.models import Brand
from casino.core.errors import Invalid, NotFound
from casino.core.periods import Period
from casino.integrations.wallets import reconciliation
from casino.integrations.wallets.reconciliation import Difference, WalletTransactionRow
from games import timekeeping
from wallet.errors import NotParked
from wallet.models import WalletCall
from wallet.remote import queue


class Reconciled(NamedTuple):
    transactions: int
    undelivered: list[WalletTransactionRow]
    differences: list[Difference]


def remote_brand(slug: str) -> Brand:
    brands = Brand.objects.filter(wallet_url__isnull=False).in_bulk()
    if slug not in brands:
        known = ", ".join(sorted(brands)) or "none"
        raise Invalid("brand", f"No brand {slug[:64]!r} has a wallet of its own. These have: {known}.")
    return brands[slug]


def find_call(call_id: str | int) -> WalletCall:
    is_number = str(call_id).isascii() and str(call_id).isdecimal() and len(str(call_id)) < 19
    if is_number and (call := WalletCall.objects.filter(id=call_id).first()):
        return call
    raise NotFound("There is no such wallet call.")


@transaction.atomic
def unpark(actor: Actor, call_id: str | int, *, send_again: bool, reason: str) -> WalletCall:
    """Send a parked call again, or record that it was settled by other means and must never be sent."""
    actor.require("manage")
    check_reason(reason)
    call = find_call(call_id)
    if not queue.unpark(call, timekeeping.now(), send_again=send_again):
        raise NotParked
    call.refresh_from_db()
    action = "wallet_call_resent" if send_again else "wallet_call_settled"
    before, after = {"state": WalletCall.State.PARKED}, {"state": call.state}
    reason = redaction.redact(reason, call.account)
    actor.record(action, f"wallet_call:{call.id}", reason=reason, before=before, after=after)
    return call


def reconcile(actor: Actor, brand: str, period: Period, their_csv: str | None) -> Reconciled:
    actor.require("read")
    remote_brand(brand)
    theirs = None if their_csv is None else reconciliation.read_booked(their_csv)
    rows = reconciliation.wallet_transactions(period, brand=brand)
    differences = [] if theirs is None else list(reconciliation.differences(brand, rows, theirs))
    return Reconciled(len(rows), reconciliation.undelivered(brand), differences)
