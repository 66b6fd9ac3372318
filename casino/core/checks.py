"""Django system checks of the settings that come from the environment. A bad value stops the start."""

import re
from typing import Any

from django.core import checks
from django.core.exceptions import ImproperlyConfigured

from casino.core import environment
from casino.core.errors import Invalid
from casino.core.periods import find_zone

TAG = "environment"

_SWITCH = "1|on|true|yes|0|off|false|no", "on or off"
_FROM_0 = "[0-9]{1,15}", "a whole number from 0 up"
_FROM_1 = "(?!0+$)[0-9]{1,15}", "a whole number from 1 up"
_ADDRESS = r"(?-i:https?)://[^\s/]+(/\S*)?", "an http:// or https:// address"
_ADDRESSES = r"((?-i:https?)://[^\s/,:@][^\s,?#@]*\s*(,\s*|$))+"
_RATE = rf"0|off|false|no|[1-9][0-9]{{0,8}}(\s*/\s*({'|'.join(environment.RATE_SECONDS)}))?"

# By variable: the pattern that its value must match in any case of letters, and the same in words.
FORMS = {
    "CASINO_BEACON_URLS": (_ADDRESSES, "http:// or https:// addresses, separated by commas"),
    "CASINO_CURRENCY": ("[A-Z]{3,8}", "a code such as EUR or FUN"),
    "CASINO_DEBUG": _SWITCH,
    "CASINO_EXPORT_SCHEDULE": ("off|daily|monthly", "off, daily or monthly"),
    "CASINO_EXPORT_STORE": (r"s3://[\w.-]+(/.*)?|(?!s3:|.*://).+", "a folder, or s3://BUCKET/PREFIX"),
    "CASINO_HELP_URL": _ADDRESS,
    "CASINO_LOG_JSON": _SWITCH,
    "CASINO_LOG_REQUESTS": _SWITCH,
    "CASINO_POOLER": ("session|transaction", "session or transaction"),
    "CASINO_PUBLIC_URL": (
        r"(?-i:https?)://[^\s/?#]+(?a:(/[\w.~-]+)*)/*",
        "an http:// or https:// address, with only letters, digits and _ . ~ - in any path",
    ),
    "CASINO_RATE_LIMIT": (_RATE, "off or a rate such as 1200/min"),
    "CASINO_REALITY_CHECK_MINUTES": _FROM_1,
    "CASINO_REGISTRATION": _SWITCH,
    "CASINO_S3_REGION": ("[a-z0-9-]+", "a region such as eu-central-1"),
    "CASINO_S3_URL": _ADDRESS,
    "CASINO_THREADS": _FROM_1,
    "CASINO_TOKEN_HOURS": _FROM_1,
    "CASINO_TRUSTED_PROXIES": _FROM_0,
    "REDIS_URL": (
        r"(?-i:redis|rediss|redis\+socket)://.*",
        "a redis://, rediss:// or redis+socket:// address",
    ),
}


@checks.register(TAG)
def check_environment(**_: Any) -> list[checks.CheckMessage]:
    errors: list[checks.CheckMessage] = []
    for name, (pattern, form) in FORMS.items():
        if (value := environment.text(name)) and not re.fullmatch(pattern, value, re.IGNORECASE):
            # A URL may hold a password.
            given = "" if name.endswith(("_URL", "_STORE")) else f", not {value!r}"
            errors.append(checks.Error(f"{name} must be {form}{given}.", id="casino.E001"))
    return errors


@checks.register(TAG)
def check_reporting(**_: Any) -> list[checks.CheckMessage]:
    mistakes, text = [], environment.text
    try:
        find_zone(text("CASINO_TIME_ZONE", "UTC"))
    except Invalid as refusal:
        mistakes.append(f"CASINO_TIME_ZONE: {refusal.detail}")
    if text("CASINO_EXPORT_SCHEDULE").lower() in ("daily", "monthly") and not text("CASINO_EXPORT_STORE"):
        mistakes.append("CASINO_EXPORT_SCHEDULE needs CASINO_EXPORT_STORE, to say where the exports go.")
    if bool(text("CASINO_S3_ACCESS_KEY")) != bool(text("CASINO_S3_SECRET_KEY")):
        mistakes.append("Set both CASINO_S3_ACCESS_KEY and CASINO_S3_SECRET_KEY, or neither.")
    return [checks.Error(mistake, id="casino.E001") for mistake in mistakes]


def require_valid_settings() -> None:
    """Django runs checks only for some commands, and never under a WSGI or ASGI server."""
    if errors := checks.run_checks(tags=[TAG]):
        raise ImproperlyConfigured(" ".join(error.msg for error in errors))
