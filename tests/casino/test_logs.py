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


@pytest.mark.parametrize("as_json", [True, False])
def test_no_card_seed_token_or_password_is_logged(as_json):
    card, seed, token, password = "Qs", "ab" * 32, "key_" + "0f" * 32, "hunter2"
    output = io.StringIO()
    try:
        try:
            {}[card]
        except KeyError as error:
            raise OperationalError(f"cannot reach postgres://casino:{password}@db/casino\n{card}") from error
    except OperationalError:
        logger_to(output, as_json=as_json).exception("Seed %s", seed, extra={"fields": {"path": token}})
    text = output.getvalue()
    assert [secret for secret in (card, seed, token, password) if secret in text] == []
    assert all(kept in text for kept in ("KeyError", "OperationalError: cannot reach", "test_logs.py"))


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
