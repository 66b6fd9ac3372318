"""Every report against plain sums over the hands and the ledger, for any period, zone, table, brand and player."""

import random
from collections import Counter, defaultdict
from datetime import timedelta
from zoneinfo import ZoneInfo

from casino.compliance import daily, reports
from casino.compliance.totals import QUARTER, round_down
from casino.core.periods import Period, day_of, start_of
from casino.journal import sequencer
from games import store
from games.models import HandSummary
from tests.casino.compliance.reports.test_time_zones import forget_the_quarters
from tests.support.rounds import deal_round, finish_round
from wallet.models import Entry

DAY = timedelta(days=1)
ZONES = ("UTC", "UTC", "Europe/Berlin", "Asia/Kathmandu", "America/St_Johns", "Pacific/Auckland")
MOVES = ("deposit", "withdrawal", "grant", "adjustment")


def play_for_days(casino, clock):
    """Hands that end at once, span a midnight, are voided or stay open. The last day's are not journalled."""
    clock.to((start_of(clock.now().date()) + DAY + timedelta(hours=9)).isoformat())
    casino.operator.post("/operator/brands", {"slug": "north", "name": "North"})
    ann, bob = casino.register(), casino.player(brand="north")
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
    bank, guest = casino.player(), casino.player(brand="north")
    for player in (bank, guest):
        player.sit("card-room")
    bank.put("/tables/card-room/bank", {"amount": 1_500_000})
    extra = [{"seat": 3, "bets": {"ante": 500, "play": 1000}}]
    deal_round(clock, "card-room", {guest: {"bets": {"ante": 1000, "pocket": 100}, "extra_spots": extra}})
    finish_round(clock, "card-room", [guest], guest)
    ann.deal()
    clock.forward(days=1)
    return {ann.id: "default", bob.id: "north", bank.id: "default", guest.id: "north"}


def stakes_at(hand, moment, player, counted):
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
        if spot.player in counted
    )


def plain_games(hands, since, until, player, counted):
    sums = defaultdict(Counter)
    for hand in hands:
        row, bank = sums[hand.deal.ruleset], hand.deal.bank
        if not counted & hand.players or hand.dealt_at >= until:
            continue
        staked = stakes_at(hand, until, player, counted)
        if hand.ended_at is None or hand.ended_at >= until:
            row.update(open_hands=1, open_stakes=staked)
        elif hand.ended_at >= since and hand.status == "void":
            row.update(voids=1, voided=staked)
        elif hand.ended_at >= since:
            returned = sum(spot.result.returned for spot in hand.spots if spot.player in counted)
            rake = hand.bank_result.rake if bank and bank.player in counted else 0
            if bank and player == bank.player:
                returned = bank.amount + hand.bank_result.net
            revenue = rake if bank else staked - returned
            row.update(hands=1, wagered=staked, returned=returned, rake=rake, revenue=revenue)
    return {ruleset: row for ruleset, row in sums.items() if row}


def plain_returns(hands, since, until, counted):
    sums = defaultdict(Counter)
    for hand in hands:
        if hand.status == "settled" and since <= hand.ended_at < until:
            for spot in (spot for spot in hand.spots if spot.player in counted):
                for name, bet in spot.result.bets.items():
                    main = "blind_spot" if spot.blind else "main"
                    key = hand.deal.ruleset, name if name in ("trips", "bonus", "pocket") else main
                    sums[key].update(wagered=bet.stake, returned=bet.returned)
    return sums


def plain_liability(entries, since, until, counted):
    own = [entry for entry in entries if entry.account in counted and entry.at < until]
    row = Counter(opening=sum(e.amount for e in own if e.at < since), closing=sum(e.amount for e in own))
    for entry in own:
        if entry.at >= since:
            row[f"{entry.kind}s" if entry.kind in MOVES else "net_winnings"] += entry.amount
    return row


def figures(row):
    return Counter({name: value for name, value in row.items() if isinstance(value, int)})


def paid(rows):
    return {
        (row["ruleset"], row["bet"]): Counter(wagered=row["wagered"], returned=row["returned"])
        for row in rows
    }


def test_reports_match_plain_sums_for_any_period_and_filter(casino, clock, settings):
    settings.CASINO_TOKEN_HOURS = 1000
    brands = play_for_days(casino, clock)
    hands = store.read_hands(list(HandSummary.objects.values_list("id", flat=True)))
    entries = list(Entry.objects.filter(number__isnull=False))
    days = [hands[0].dealt_at.date() + day * DAY for day in range(-3, 8)]
    times = [at for hand in hands for at in (hand.dealt_at, hand.ended_at) if at]
    times += [at + timedelta(microseconds=1) for at in times] + [round_down(at, QUARTER) for at in times]
    chance = random.Random(1)
    steps = {8: sequencer.drain, 14: daily.update, 36: forget_the_quarters, 48: daily.update}

    for attempt in range(54):
        steps.get(attempt, lambda: None)()
        zone = ZoneInfo(chance.choice(ZONES))
        since, until = sorted(
            chance.choices([*times, *[start_of(day, zone) for day in days[2:-1]] * 12], k=2)
        )
        player = chance.choice([None] * 12 + list(brands))
        brand = None if player else chance.choice([None, None, "default", "north"])
        table = chance.choice([None, None, None, "card-room", "holdem-bonus-solo"])
        counted = {each for each in brands if player in (None, each) and brand in (None, brands[each])}
        there = [hand for hand in hands if table in (None, hand.deal.table)]
        period, whose = Period(since, until, zone), {"player": player, "brand": brand}
        case = (attempt, period, whose, table)

        games = {row["ruleset"]: figures(row) for row in reports.games(period, table=table, **whose)}
        assert games == plain_games(there, since, until, player, counted), case
        assert paid(reports.rtp(period, table=table, **whose)) == plain_returns(
            there, since, until, counted
        ), case
        (owed,) = reports.liability(period, **whose)
        assert figures(owed) == plain_liability(entries, since, until, counted), case

        by_day = reports.games(period, table=table, by_day=True, **whose)
        returns = reports.rtp(period, table=table, by_day=True, **whose)
        ends = {day: (max(start_of(day, zone), since), min(start_of(day + DAY, zone), until)) for day in days}
        for day, (start, end) in ends.items():
            if start < end and day <= day_of(clock.now(), zone):
                games = {row["ruleset"]: figures(row) for row in by_day if row["day"] == day}
                assert games == plain_games(there, start, end, player, counted), (case, day)
                that_day = paid(row for row in returns if row["day"] == day)
                assert that_day == plain_returns(there, start, end, counted), (case, day)
        for row in reports.liability(period, by_day=True, **whose):
            assert figures(row) == plain_liability(entries, *ends[row["day"]], counted), case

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
