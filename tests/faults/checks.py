"""What must be true when the bots have stopped. Each function yields what is not."""

from datetime import datetime, timedelta

from tests.faults.bots import LiveBot


def books(bot):
    player, name = bot.player, bot.player.username
    hands = player.all("/hands?limit=500")
    if {hand["id"] for hand in hands} != set(bot.nets):
        yield f"{name} noted {len(bot.nets)} hands, and the casino has {len(hands)}"
    stored = [
        (hand["id"], decision["street"], decision["action"])
        for hand in hands
        for seat in hand["seats"]
        for decision in seat["decisions"]
        if seat["you"] and not decision["timed_out"]
    ]
    if sorted(stored) != sorted(bot.decisions):
        yield f"{name}'s decisions differ: {sorted(set(stored) ^ set(bot.decisions))[:3]}"
    if isinstance(bot, LiveBot) and bot.bets_seen != bot.bets_acknowledged:
        yield f"{name} placed {bot.bets_acknowledged} bets, and the table has {bot.bets_seen}"

    oldest_first = player.all("/wallet/entries?limit=1000")[::-1]
    transfers = [(entry["reference"], entry["amount"]) for entry in oldest_first[1:] if entry["reference"]]
    if sorted(transfers) != sorted(bot.transfers.items()):
        yield f"{name}'s deposits and withdrawals differ from the statement"
    wallet, expected = (
        player.wallet,
        bot.opening_balance + sum(bot.nets.values()) + sum(bot.transfers.values()),
    )
    if wallet["balance"] != expected:
        yield f"{name}'s books say {expected}, and the wallet {wallet['balance']}"
    if wallet["held"]:
        yield f"{name} has left, and {wallet['held']} cents are still held"


def timeouts(events, outages, decision_seconds):
    """Nobody may time out during an outage, or before they have had most of a decision's time after it."""
    owed = timedelta(seconds=0.75 * decision_seconds)
    for event in events:
        if event["type"] == "decision_made" and event["data"]["timed_out"]:
            at = datetime.fromisoformat(event["at"])
            if any(began < at < ended + owed for began, ended in outages):
                yield f"an outage timed a player out of hand {event['hand']} at {at}"


def records(target, folder):
    export = folder / "export"
    for command in (["audit"], ["export", "--out", export], ["verify", export]):
        if (run := target.run(*command)).returncode:
            yield f"casino {command[0]} failed: {(run.stdout + run.stderr)[-2000:]}"
