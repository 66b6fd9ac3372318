"""The operator's webhook receiver in the fault run: it fails now and then, and must hear of every settled hand."""

import time

from tests.faults.line import GIVE_UP_SECONDS


def unreliable(random):
    """Only a message's first attempt fails, since the third is half a minute away."""
    seen = set()

    def behave(receiver, delivery):
        is_first = delivery.id not in seen
        seen.add(delivery.id)
        return random.choices([200, 500, []], [94, 3, 3])[0] if is_first else 200

    return behave


def agreement(receiver, casino):
    """Yields a problem unless the receiver has heard of exactly the settled hands, each under one message id."""
    settled = {hand["id"] for hand in casino.operator.all("/operator/hands?status=settled&limit=500")}
    give_up = time.monotonic() + GIVE_UP_SECONDS
    while (heard := _heard(receiver)).keys() < settled and time.monotonic() < give_up:
        time.sleep(0.5)
    if missing := settled - heard.keys():
        yield f"no webhook told of {len(missing)} settled hands, such as {min(missing)}"
    if invented := heard.keys() - settled:
        yield f"webhooks told of {len(invented)} hands that are not settled, such as {min(invented)}"
    if doubled := [hand for hand, ids in heard.items() if len(ids) > 1]:
        yield f"{len(doubled)} hands were told under two ids, such as {doubled[0]}"


def _heard(receiver):
    """The ids of the accepted messages, by hand."""
    heard = {}
    for delivery in receiver.deliveries[:]:
        if delivery.status == 200:
            heard.setdefault(delivery.event["data"]["hand"], set()).add(delivery.id)
    return heard
