import io
import json
import logging
from unittest import mock

import pytest
from django.db import OperationalError

from casino.core import logs


def logger_to(output, *, as_json):
    handler = logging.StreamHandler(output)
    handler.setFormatter(logs.Formatter(as_json=as_json))
    handler.addFilter(logs.WithoutRepeats())
    logger = logging.Logger("tests")
    logger.addHandler(handler)
    return logger


SECRETS = CARD, SEED, TOKEN, URL_PASSWORD, PASSWORD = (
    "Qs",
    "ab" * 32,
    "key_" + "0f" * 32,
    "hunter2",
    "it's sesame",
)


def log_of_errors_that_quote_secrets(as_json):
    output = io.StringIO()
    logger = logger_to(output, as_json=as_json)
    for fail in (lambda: {}[CARD], lambda: int(PASSWORD)):
        try:
            fail()
        except Exception as error:
            logger.exception("Failed with %s", type(error))
    logger.error("No deal", exc_info=ValueError(f"hold 7 does not cover {CARD}, dealt from {SEED}"))
    unreachable = OperationalError(f"cannot reach postgres://casino:{URL_PASSWORD}@db/casino\n{CARD}")
    logger.error("Seed %s", SEED, exc_info=unreachable, extra={"fields": {"path": TOKEN}})
    return output.getvalue()


@pytest.mark.parametrize("as_json", [True, False])
def test_an_errors_message_is_logged_without_any_card_seed_token_or_password(as_json):
    text = log_of_errors_that_quote_secrets(as_json)
    assert [secret for secret in SECRETS if secret in text] == []
    kept = ("KeyError", "ValueError: hold 7 does not cover", "OperationalError: cannot reach", "test_logs.py")
    assert all(words in text for words in kept)


@pytest.mark.parametrize(
    ("guard", "without_it", "leaked"),
    [
        ("_hidden", str, [SEED, TOKEN, URL_PASSWORD]),
        ("_message_of", logs.first_line, [CARD, PASSWORD]),
        ("first_line", str, [CARD]),
    ],
)
def test_each_guard_is_needed(monkeypatch, guard, without_it, leaked):
    monkeypatch.setattr(logs, guard, without_it)
    text = log_of_errors_that_quote_secrets(as_json=True)
    assert [secret for secret in SECRETS if secret in text] == leaked


@pytest.mark.parametrize("as_json", [True, False])
def test_a_field_cannot_forge_a_line(as_json):
    output = io.StringIO()
    logger_to(output, as_json=as_json).info("request", extra={"fields": {"path": '/a"\nERROR \x1b'}})
    (line,) = output.getvalue().splitlines()
    assert line.isprintable()


def test_hiding_a_secret_leaves_the_json_whole():
    output = io.StringIO()
    logger_to(output, as_json=True).info("request", extra={"fields": {"path": "/é" + "a" * 64}})
    assert json.loads(output.getvalue())["path"] == "/é[hidden]"


def test_a_repeated_complaint_is_logged_once_in_a_while_with_a_count():
    output = io.StringIO()
    logger = logger_to(output, as_json=True)
    for second, cause in ((0, "refused"), (1, "refused"), (2, "full"), (9, "refused"), (10, "refused")):
        with mock.patch("casino.core.logs.time", monotonic=lambda now=second: now):
            logger.error("Down: %s", cause)
    lines = [json.loads(line) for line in output.getvalue().splitlines()]
    assert [(line["message"], line.get("skipped")) for line in lines] == [
        ("Down: refused", None),
        ("Down: full", None),
        ("Down: refused", 2),
    ]
