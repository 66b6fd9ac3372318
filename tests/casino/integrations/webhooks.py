from casino.integrations.webhooks import delivery
from casino.journal import sequencer


def deliver():
    """What the periodic jobs do."""
    sequencer.drain()
    delivery.deliver()


def messages(casino, receiver, query=""):
    return casino.operator.all(f"{receiver.path}/messages{query}")
