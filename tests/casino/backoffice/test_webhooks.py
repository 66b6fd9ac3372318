import re

from casino.integrations.webhooks.models import Message
from tests.casino.integrations.webhooks import deliver
from tests.support.receivers import Receiver, accepts, answers


def test_an_endpoint_is_added_and_each_attempt_is_shown(casino, operator, settings):
    with Receiver(answers(503)) as receiver:
        form = {"url": receiver.url, "types": ["hand.settled", "win.large"]}
        assert "is not in CASINO_OUTBOUND_HOSTS" in operator.submit("webhooks/-/add/", **form)
        settings.CASINO_OUTBOUND_HOSTS = ["127.0.0.1"]
        receiver.secret = re.search(r"whsec_\S+", operator.submit("webhooks/-/add/", **form))[0]
        hand = casino.player().play()
        deliver()
        message = Message.objects.get()
        assert "It answered 503" in operator.read(f"webhooks/{message.endpoint_id}/")

        receiver.behave = accepts
        operator.submit(f"webhook-messages/{message.id}/resend/")
        deliver()
    assert [data["hand"] for data in receiver.data("hand.settled")] == [hand["id"]]
    page = operator.read(f"webhook-messages/{message.id}/")
    assert re.search(r"Failed It answered 503\..* Delivered It answered 200\.", page) and hand["id"] in page
    assert "hand.settled" in operator.read(f"webhook-messages/?q={message.webhook_id}")
    assert "hand.settled" not in operator.read("webhook-messages/?status=failed")
