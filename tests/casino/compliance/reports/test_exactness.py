"""Every report against plain sums over the hands and the ledger, for periods that cut anywhere."""

import random
from collections import Counter, defaultdict
from datetime import timedelta

from casino.compliance import daily, reports
from casino.compliance.totals import start_of
from casino.core.periods import Period
from casino.journal import sequencer
from games import store
from games.models import HandSummary
from tests.support.rounds import deal_round, finish_round, seated
from wallet.models import Entry

DAY = timedelta(days=1)
MOVES = ("deposit", "withdrawal", "grant", "adjustment")


def play_for_days(casino, clock):
    """Hands that end at once, span a midnight, are voided or stay open. The last day's are not journalled."""
    clock.to((start_of(clock.now().date()) + DAY + timedelta(hours=9)).isoformat())
    ann, bob = casino.register(), casino.player()
    for day in range(3):
        if day == 2:
            sequencer.drain()
            daily.update()
        ann.play(ante=1000, trips=500)
        bob.play("holdem-bonus-solo", ante=200, bonus=100)
        casino.pay(bob, "withdrawals", 700)
        overnight = bob.deal("holdem-bonus-solo", ante=300)
        clock.forward(hours=5)
        overnight = bob.act(overnight, "bet_2x")
        casino.pay(ann, "adjustments", -40, reason="Paid twice")
        casino.operator.post(f"/operator/hands/{ann.deal()['id']}/void", {"reason": "Test"})
        clock.forward(hours=19)
        bob.finish(overnight)
    bank, guest = seated(casino, "card-room", 2)
    bank.put("/tables/card-room/bank", {"amount": 1_500_000})
    extra = [{"seat": 3, "bets": {"ante": 500, "play": 1000}}]
    deal_round(clock, "card-room", {guest: {"bets": {"ante": 1000, "pocket": 100}, "extra_spots": extra}})
    finish_round(clock, "card-room", [guest], guest)
    ann.deal()
    clock.forward(days=1)
    return [ann.id, bob.id, bank.id, guest.id]


def stakes_at(hand, moment, player):
    if hand.deal.bank and hand.deal.bank.player == player:
        return hand.deal.bank.amount
    opening = {stake.seat: stake.bets for stake in hand.deal.stakes}
    return sum(
        sum(opening[spot.seat].values())
        + sum(
            spot.bets["ante"] * int(d.action[4])
            for d in spot.decisions
            if d.at < moment and "bet" in d.action
        )
        for spot in hand.spots
        if player in (None, spot.player)
    )


def plain_games(hands, since, until, player):
    sums = defaultdict(Counter)
    for hand in hands:
        row, bank = sums[hand.deal.ruleset], hand.deal.bank
        if player not in (None, *hand.players) or hand.dealt_at >= until:
            continue
        staked = stakes_at(hand, until, player)
        if hand.ended_at is None or hand.ended_at >= until:
            row.update(open_hands=1, open_stakes=staked)
        elif hand.ended_at >= since and hand.status == "void":
            row.update(voids=1, voided=staked)
        elif hand.ended_at >= since:
            returned = sum(spot.result.returned for spot in hand.spots if player in (None, spot.player))
            rake = hand.bank_result.rake if bank and player in (None, bank.player) else 0
            if bank and player == bank.player:
                returned = bank.amount + hand.bank_result.net
            revenue = rake if bank else staked - returned
            row.update(hands=1, wagered=staked, returned=returned, rake=rake, revenue=revenue)
    return {ruleset: row for ruleset, row in sums.items() if row}


def plain_returns(hands, since, until, player):
    sums = defaultdict(Counter)
    for hand in hands:
        if hand.status == "settled" and since <= hand.ended_at < until:
            for spot in (spot for spot in hand.spots if player in (None, spot.player)):
                for name, bet in spot.result.bets.items():
                    main = "blind_spot" if spot.blind else "main"
                    key = hand.deal.ruleset, name if name in ("trips", "bonus", "pocket") else main
                    sums[key].update(wagered=bet.stake, returned=bet.returned)
    return sums


def plain_liability(entries, since, until, player):
    own = [entry for entry in entries if player in (None, entry.account) and entry.at < until]
    row = Counter(opening=sum(e.amount for e in own if e.at < since), closing=sum(e.amount for e in own))
    for entry in own:
        if entry.at >= since:
            row[f"{entry.kind}s" if entry.kind in MOVES else "net_winnings"] += entry.amount
    return row


def figures(row):
    return Counter({name: value for name, value in row.items() if isinstance(value, int)})


def test_reports_match_plain_sums_for_any_period_and_player(casino, clock, settings):
    settings.CASINO_TOKEN_HOURS = 1000
    players = play_for_days(casino, clock)
    hands = store.read_hands(list(HandSummary.objects.values_list("id", flat=True)))
    entries = list(Entry.objects.filter(number__isnull=False))
    midnights = [start_of(hands[0].dealt_at.date()) + day * DAY for day in range(-1, 7)]
    times = [at for hand in hands for at in (hand.dealt_at, hand.ended_at) if at]
    moments = [*midnights * 5, *times, *(at + timedelta(microseconds=1) for at in times)]
    chance = random.Random(1)

    for attempt in range(120):
        if attempt == 40:
            sequencer.drain()
        elif attempt == 80:
            daily.update()
        since, until = sorted(chance.choices(moments, k=2))
        player = chance.choice([None] * 4 + players)
        period, case = Period(since, until), (since, until, player)

        games = {row["ruleset"]: figures(row) for row in reports.games(period, player=player)}
        assert games == plain_games(hands, *case), case
        paid = {
            (row["ruleset"], row["bet"]): Counter(wagered=row["wagered"], returned=row["returned"])
            for row in reports.rtp(period, player=player)
        }
        assert paid == plain_returns(hands, *case), case
        (owed,) = reports.liability(period, player=player)
        assert figures(owed) == plain_liability(entries, *case), case

        by_day = reports.games(period, player=player, by_day=True)
        for start in midnights:
            day = max(start, since), min(start + DAY, until), player
            if day[0] < day[1] and start <= clock.now():
                games = {row["ruleset"]: figures(row) for row in by_day if row["day"] == start.date()}
                assert games == plain_games(hands, *day), (case, start)
        for row in reports.liability(period, player=player, by_day=True):
            start = start_of(row["day"])
            assert figures(row) == plain_liability(
                entries, max(start, since), min(start + DAY, until), player
            )

    takings = reports.takings(Period())
    assert sum(day["revenue"] for day in takings) == sum(
        Entry.objects.filter(kind__in=("game", "rake")).values_list("amount", flat=True)
    )
    assert sum(day["hands"] for day in takings) == sum(hand.status == "settled" for hand in hands)
    assert reports.owed() == [
        {
            "currency": "FUN",
            "players": 4,
            "balance": sum(entry.amount for entry in entries),
            "held": 1_503_000,
        }
    ]
