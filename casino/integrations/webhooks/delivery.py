"""The periodic job that sends what is due.

One run serves every endpoint. It starts calls without waiting for them and gives each endpoint its own share, so
one that hangs holds up no other. A message stays due until its outcome is stored, so a killed run loses nothing.
"""

import time
from concurrent import futures
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet

from casino.integrations import outbound
from casino.integrations.webhooks import attempts, outbox, signing
from casino.integrations.webhooks.bodies import Bodies
from casino.integrations.webhooks.models import TEST_TYPE, Attempt, Endpoint, Message
from casino.journal import sequencer
from fairness.errors import WrongKey
from games import timekeeping
from wallet.ids import new_id

TIMEOUT_SECONDS = 15
CALLS_AT_ONCE = 16
# How long an endpoint waits for a run that was killed or frozen.
CLAIM = timedelta(seconds=5)
# After this many failures in a row, an endpoint gets one round of calls a second until one succeeds.
FAILURES_BEFORE_SLOWING = 100

# A run ends even if it is never idle, so that its outcome is recorded and its worker can stop.
_RUN_SECONDS = 50
_LAST_WAIT_SECONDS = 0.5
_POLL_SECONDS = 0.2


@dataclass
class _Call:
    endpoint: Endpoint
    message: Message
    at: datetime
    answer: futures.Future[outbound.Answer]
    started: float = field(default_factory=time.monotonic)
    ended: float | None = None

    def __post_init__(self) -> None:
        self.answer.add_done_callback(lambda _: setattr(self, "ended", time.monotonic()))

    def attempt(self) -> Attempt:
        answer, seconds = self.answer.result(), (self.ended or time.monotonic()) - self.started
        return Attempt(
            message=self.message,
            at=self.at,
            milliseconds=round(seconds * 1000),
            status=answer.status,
            error=answer.failure[:200],
        )


def deliver() -> None:
    """Send until nothing is due or in flight."""
    if not Endpoint.objects.existing().exists():
        return
    run, stop = _Run(), time.monotonic() + _RUN_SECONDS
    try:
        while time.monotonic() < stop and run.step():
            pass
        run.finish()
    finally:
        # A call that is cut short counts as no attempt, and the next run makes it again.
        for call in run.calls:
            call.answer.cancel()


class _Run:
    def __init__(self) -> None:
        self.id = new_id()
        self.calls: list[_Call] = []
        self._claimed: set[str] = set()
        self._resting_until: dict[str, float] = {}

    def step(self) -> bool:
        """Start what can be started, wait a moment, and store the answers. Returns whether there is more to do."""
        if not (endpoints := list(self._endpoints())) and not self.calls:
            return False
        head, now, in_flight = sequencer.head(), timekeeping.now(), len(self.calls)
        is_behind = [self._serve(endpoint, head, now) for endpoint in endpoints]
        if len(self.calls) > in_flight or not any(is_behind):
            if not self.calls and max(self._resting_until.values(), default=0) < time.monotonic():
                return False
            self._wait_for_answers()
        self._store_answers()
        return True

    def finish(self) -> None:
        futures.wait([call.answer for call in self.calls], _LAST_WAIT_SECONDS)
        self._store_answers()
        for endpoint in self._claimed:
            Endpoint.objects.filter(id=endpoint, claimed_by=self.id).update(claimed_by="", claimed_until=None)

    def _endpoints(self) -> QuerySet[Endpoint]:
        """Those that no other run has claimed. One that is not active is sent only its tests."""
        now = timekeeping.roughly_now()
        due = Message.objects.filter(endpoint=OuterRef("id"), status=Message.Status.PENDING, due_at__lte=now)
        is_wanted = Q(status=Endpoint.Status.ACTIVE) | Exists(due.filter(type=TEST_TYPE))
        return Endpoint.objects.existing().filter(is_wanted, self._is_free(now)).annotate(has_due=Exists(due))

    def _is_free(self, now: datetime) -> Q:
        return Q(claimed_by__in=("", self.id)) | Q(claimed_until__lt=now)

    def _serve(self, endpoint: Endpoint, head: int, now: datetime) -> bool:
        """Fill the endpoint's share of calls. Returns whether it has room left, and journal left to read."""
        in_flight = [call.message.id for call in self.calls if call.endpoint.id == endpoint.id]
        has_due = endpoint.has_due  # type: ignore[attr-defined]
        is_active = endpoint.status == Endpoint.Status.ACTIVE
        if in_flight and not self._claim(endpoint, now):
            return False
        room = CALLS_AT_ONCE - len(in_flight)
        if not room or self._resting_until.get(endpoint.id, 0) > time.monotonic():
            return False
        due = endpoint.messages.filter(status=Message.Status.PENDING, due_at__lte=now).exclude(
            id__in=in_flight
        )
        due = due.filter(Q() if is_active else Q(type=TEST_TYPE)).order_by("due_at", "id")
        messages = list(due[:room]) if has_due else []
        # The journal is read only as fast as the endpoint takes messages, so a dead one does not fill the database.
        if is_active and len(messages) < room and endpoint.position < head:
            outbox.read_journal(endpoint, head, now)
            messages = list(due[:room])
        if messages and self._claim(endpoint, now):
            bodies = Bodies(messages)
            self.calls += [_start(endpoint, message, bodies.of(message), now) for message in messages]
            if endpoint.failures_in_a_row >= FAILURES_BEFORE_SLOWING:
                self._resting_until[endpoint.id] = time.monotonic() + 1
        return is_active and len(messages) < room and endpoint.position < head

    def _claim(self, endpoint: Endpoint, now: datetime) -> bool:
        """Take or renew the right to send to an endpoint, which keeps two workers from sending everything twice."""
        until = endpoint.claimed_until
        if endpoint.claimed_by == self.id and until and until > now + CLAIM / 2:
            return True
        free = Endpoint.objects.filter(self._is_free(now), id=endpoint.id)
        if not free.update(claimed_by=self.id, claimed_until=now + CLAIM):
            return False
        endpoint.claimed_by, endpoint.claimed_until = self.id, now + CLAIM
        self._claimed.add(endpoint.id)
        return True

    def _wait_for_answers(self) -> None:
        """Wait a moment, or until one endpoint has answered every call. Answers are cheaper to store together."""
        stop = time.monotonic() + _POLL_SECONDS
        if not self.calls:
            time.sleep(_POLL_SECONDS)
        while (left := stop - time.monotonic()) > 0:
            unanswered = [call for call in self.calls if not call.answer.done()]
            if {call.endpoint.id for call in self.calls} > {call.endpoint.id for call in unanswered}:
                return
            futures.wait([call.answer for call in unanswered], left, futures.FIRST_COMPLETED)

    def _store_answers(self) -> None:
        answered: dict[tuple[str, str], list[_Call]] = {}
        for call in [call for call in self.calls if call.answer.done()]:
            self.calls.remove(call)
            answered.setdefault((call.endpoint.id, call.endpoint.url), []).append(call)
        for calls in answered.values():
            attempts.record(calls[0].endpoint, [call.attempt() for call in calls], timekeeping.now())


def _start(endpoint: Endpoint, message: Message, body: bytes | None, now: datetime) -> _Call:
    if body is None:
        return _Call(endpoint, message, now, _not_sent("A record that it is made of is damaged or missing."))
    try:
        headers = signing.headers(endpoint, message.webhook_id, body, now)
    except WrongKey:
        failure = "No key in CASINO_ENCRYPTION_KEYS opens the endpoint's secret."
        return _Call(endpoint, message, now, _not_sent(failure))
    return _Call(endpoint, message, now, outbound.post(endpoint.url, body, headers, seconds=TIMEOUT_SECONDS))


def _not_sent(failure: str) -> futures.Future[outbound.Answer]:
    answer: futures.Future[outbound.Answer] = futures.Future()
    answer.set_result(outbound.Answer(None, failure=failure))
    return answer
