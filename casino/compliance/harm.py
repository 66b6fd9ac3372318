"""Signs of harm. Each raises an alert with its evidence, for staff to review, and none blocks a player."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import partial
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from django.db.models import Q, QuerySet, Sum

from casino.accounts.models import User
from casino.core.alerts import raise_alert
from casino.core.db.damage import readable
from casino.core.models import Alert
from casino.core.money import format_money
from casino.core.periods import find_zone
from casino.core.rests import Rests
from games import batches, rulesets
from games.engine.builtin import BUILT_IN
from wallet.limits import Limits
from wallet.models import Account, Entry, ProtectionChange

# A pause this long ends a session.
BREAK = timedelta(minutes=30)
LONG_SESSION = timedelta(hours=4)

# A stake is compared with the median of the last few hands of its session: the fewest, and the most.
HANDS_COMPARED = (5, 20)
STAKE_RISE = 4
STAKES_LOST = 5

LOOSENINGS = 3
LOOSENINGS_WITHIN = timedelta(days=30)

PLAYERS_AT_ONCE = 50
_LOOK_BACK = 2 * BREAK
_MOST_LINES = 20


class Played(NamedTuple):
    """A player's part in a settled hand. `stake` is what they put down before the deal, so a raise is no rise."""

    at: datetime
    hand: str
    stake: int
    net: int


def look_for_signs(since: datetime) -> None:
    """Raise an alert for each sign that a hand, or a change of limits, has shown after this time."""
    confirmed = ProtectionChange.objects.filter(kind="limits_confirmed", at__gt=since).values_list(
        "account", flat=True
    )
    active = Account.objects.filter(Q(last_entry_at__gt=since) | Q(owner__in=confirmed))
    people = active.exclude(owner__in=User.objects.filter(is_guest=True).values("id"))
    currencies, loosened = dict(people.values_list("owner", "currency")), set(confirmed)
    players, read, rests = list(currencies), partial(_hands, since=since - _LOOK_BACK), Rests()

    def review(together: dict[str, list[Played]], player: str) -> None:
        rests.take_if_due()
        # A player with a damaged row is read again alone, so that the cause is logged.
        hands = (together if player in together else dict(read([player])))[player]
        _review(player, hands, currencies[player], since, loosened=player in loosened)

    for start in range(0, len(players), PLAYERS_AT_ONCE):
        some = players[start : start + PLAYERS_AT_ONCE]
        batches.for_each(some, "look for harm to", partial(review, dict(readable(read, some))))


def player_of(alert: Alert) -> str | None:
    """Return the id of the player whom an alert is about, if it is a sign of harm."""
    return alert.subject.split(":")[1] if alert.kind == Alert.Kind.HARM else None


def alerts_about(player: str) -> QuerySet[Alert]:
    return Alert.objects.filter(kind=Alert.Kind.HARM, subject__startswith=f"player:{player}:")


def _review(player: str, hands: Sequence[Played], currency: str, since: datetime, *, loosened: bool) -> None:
    read_from = since - _LOOK_BACK
    new = [session for session in _sessions(hands) if session[-1].at > since]
    signs = {
        "stakes": [_rising_stakes(session, since, currency) for session in new],
        "session": [_long_session(player, each, currency) for each in new if _may_be_long(each, read_from)],
        "limits": [_loosened_limits(player, since, currency)] if loosened else [],
    }
    for name, findings in signs.items():
        if found := list(filter(None, findings)):
            raise_alert(Alert.Kind.HARM, f"player:{player}:{name}", found[-1])


def _play(*players: str) -> QuerySet[Entry]:
    return Entry.objects.filter(account__in=players, kind__in=("stake", "return"))


def _hands(players: Sequence[str], since: datetime) -> Iterable[tuple[str, list[Played]]]:
    """Return each of these players with their hands, oldest first."""
    # A published rule set changes odds and side bets, and keeps the raises of the one that it is based on.
    raises = {name for slug in BUILT_IN for name in rulesets.get(slug).bet_names("raise")}
    opening = Q(kind="stake") & ~Q(bet__in=[*raises, "bank"])
    rows = _play(*players).filter(at__gt=since).values_list("account", "at", "transfer__hand")
    totals = rows.annotate(stake=-Sum("amount", filter=opening, default=0), net=Sum("amount"))
    hands: dict[str, list[Played]] = {player: [] for player in players}
    for player, *played in totals.order_by("at"):
        hands[player].append(Played(*played))
    return hands.items()


def _sessions(hands: Sequence[Played]) -> Iterator[list[Played]]:
    session: list[Played] = []
    for hand in hands:
        if session and hand.at - session[-1].at >= BREAK:
            yield session
            session = []
        session.append(hand)
    if session:
        yield session


def _rising_stakes(session: Sequence[Played], since: datetime, currency: str) -> str | None:
    """Describe the session's last sharp rise after losses, if there is one."""
    money, (fewest, most) = partial(format_money, currency=currency), HANDS_COMPARED
    bets = [hand for hand in session if hand.stake]
    for index in reversed(range(fewest, len(bets))):
        hand, before = bets[index], bets[max(index - most, 0) : index]
        usual, lost = median_low(each.stake for each in before), -sum(each.net for each in before)
        if hand.at > since and hand.stake >= STAKE_RISE * usual and lost >= STAKES_LOST * usual:
            lines = [
                f"{_time(each.at)}, hand {each.hand}: staked {money(each.stake)}, net {money(each.net, signed=True)}"
                for each in [*before, hand]
            ]
            summary = (
                f"Stakes rose sharply after losses: from a usual {money(usual)} to {money(hand.stake)} {currency},"
                f" after losing {money(lost)} in {len(before)} hands."
            )
            return "\n".join([summary, *lines])
    return None


def _may_be_long(session: Sequence[Played], read_from: datetime) -> bool:
    """Return whether a session is long, or may have begun before the hands that were read."""
    return session[-1].at - session[0].at >= LONG_SESSION or session[0].at - BREAK < read_from


def _long_session(player: str, session: Sequence[Played], currency: str) -> str | None:
    play, start, end = _play(player), session[0].at, session[-1].at
    times = play.order_by("at").values_list("at", flat=True)
    # It may have begun before the hands that were read. Each step goes back by up to a break's length.
    while earlier := times.filter(at__gt=start - BREAK, at__lt=start).first():
        start = earlier
    if end - start < LONG_SESSION:
        return None
    play = play.filter(at__gte=start, at__lte=end)
    totals = play.aggregate(staked=-Sum("amount", filter=Q(kind="stake")), net=Sum("amount"))
    hours, minutes = divmod((end - start) // timedelta(minutes=1), 60)
    money = partial(format_money, currency=currency)
    return (
        f"A very long session: {hours} h {minutes} min with no break of {BREAK.seconds // 60} minutes.\n"
        f"From {_time(start)} to {_time(end)}\n"
        f"{play.values('transfer').distinct().count():,} hands; staked {money(totals['staked'])},"
        f" net {money(totals['net'], signed=True)} {currency}"
    )


def _loosened_limits(player: str, since: datetime, currency: str) -> str | None:
    changes = ProtectionChange.objects.filter(account=player).order_by("id")
    latest = changes.filter(kind="limits_confirmed", at__gt=since).last()
    if latest is None:
        return None
    lines = [
        f"{_time(after.at)}, by the {after.by}: {_loosening(before, after, currency)}"
        for before, after in pairwise(changes)
        if after.kind == "limits_confirmed" and after.at >= latest.at - LOOSENINGS_WITHIN
    ]
    if len(lines) < LOOSENINGS:
        return None
    summary = f"Limits were loosened {len(lines)} times within {LOOSENINGS_WITHIN.days} days."
    return "\n".join([summary, *lines[-_MOST_LINES:]])


def _loosening(before: ProtectionChange, after: ProtectionChange, currency: str) -> str:
    money = partial(format_money, currency=currency)
    now = {(each.by, each.kind, each.period): each.amount for each in Limits.from_plain(after.limits).active}
    return "; ".join(
        f"{old.kind} a {old.period} from {money(old.amount)} to {'no limit' if new is None else money(new)}"
        for old in Limits.from_plain(before.limits).active
        if (new := now.get((old.by, old.kind, old.period))) != old.amount
    )


def _time(moment: datetime) -> str:
    return f"{moment.astimezone(find_zone()):%Y-%m-%d %H:%M:%S %Z}"
