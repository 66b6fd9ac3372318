"""A reader of Server-Sent Events. It has no thread, so a test can hold hundreds."""

import json
import time
from http.client import HTTPConnection


class Stream:
    def __init__(self, casino, slug, *, after=None, last_event_id=None, token=None):
        headers = {"Accept": "text/event-stream"}
        if last_event_id is not None:
            headers["Last-Event-ID"] = str(last_event_id)
        if token:
            headers["Authorization"] = f"Bearer {token}"
        self._connection = HTTPConnection(casino.http.base_url.host, casino.http.base_url.port, timeout=60)
        query = "" if after is None else f"?after={after}"
        self._connection.request("GET", f"/api/v1/tables/{slug}/events{query}", headers=headers)
        self._response = self._connection.getresponse()
        assert self._response.status == 200, self._response.read()
        assert self._response.headers["Content-Type"] == "text/event-stream"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._connection.close()

    def __iter__(self):
        return events_in(self._response)

    def until(self, event_type):
        """The events up to and including the next one of this type."""
        events = []
        for event in self:
            events.append(event)
            if event["type"] == event_type:
                return events
        raise AssertionError(f"the stream ended before {event_type}: {events}")


def events_in(lines):
    fields, since = {}, time.monotonic()
    for line in lines:
        name, _, value = line.decode().rstrip("\n").partition(": ")
        if name:
            fields[name] = value
        elif value:
            assert time.monotonic() - since < 60, "a minute of keep-alives and no event"
        elif "data" in fields:
            event = json.loads(fields["data"])
            assert int(fields["id"]) == event["number"]
            yield event
            fields, since = {}, time.monotonic()
