"""Checks of what an operator enters for a brand or a launch. Each returns the value to store, or raises `Invalid`."""

import base64
import io
import re
import zoneinfo
from collections.abc import Iterable, Mapping
from functools import cache

import httpx
from PIL import Image

from casino.core.errors import Invalid

COLOURS = ("background", "surface", "text", "accent", "felt")
LOGO_TYPES = {"image/png": "PNG", "image/jpeg": "JPEG", "image/gif": "GIF", "image/webp": "WEBP"}
MAX_LOGO_BYTES = 40 * 1024
MAX_LOGO_SIDE = 2000
MAX_ORIGINS = 50
MAX_LINK_LENGTH = 2000
AGES = range(18, 100)

# What a Content-Security-Policy can name as a host.
_HOST = re.compile(r"[a-z0-9-]{1,63}(\.[a-z0-9-]{1,63})*")


def clean_origins(origins: Iterable[str]) -> list[str]:
    """Return each origin as a browser writes it: in lower case and ASCII, without a default port or a slash."""
    cleaned = list(dict.fromkeys(map(_origin, origins)))
    if len(cleaned) > MAX_ORIGINS:
        raise Invalid("frame_origins", f"A brand has at most {MAX_ORIGINS} origins.")
    return cleaned


def _origin(text: str) -> str:
    url = _address(text.strip().lower(), ("http", "https"))
    host = url.raw_host.decode() if url else ""
    if not url or not _HOST.fullmatch(host) or url.raw_path != b"/" or "#" in text:
        raise Invalid(
            "frame_origins",
            f"{text[:80]!r} is not an origin. Write one as https://www.example.com or http://localhost:3000,"
            " without a path or a wildcard.",
        )
    return f"{url.scheme}://{url.netloc.decode()}"


def clean_link(field: str, link: str | None) -> str | None:
    if link is None:
        return None
    # A native app's own pages are `app://`.
    if not _address(link.strip(), ("http", "https", "app")):
        raise Invalid(
            field,
            f"Give an http:// or https:// address of up to {MAX_LINK_LENGTH} characters,"
            " without a user name, spaces, quotes or angle brackets.",
        )
    return link.strip()


def _address(text: str, schemes: tuple[str, ...]) -> httpx.URL | None:
    if len(text) > MAX_LINK_LENGTH or not text.isprintable() or set(text) & set(' \\"<>'):
        return None
    try:
        url = httpx.URL(text)
    except (httpx.InvalidURL, UnicodeError):
        return None
    has_port = url.port is None or 0 < url.port < 2**16
    return url if url.scheme in schemes and url.raw_host and has_port and not url.userinfo else None


def clean_theme(theme: Mapping[str, str | None]) -> dict[str, str]:
    """Return the theme without its nulls."""
    return {
        name: clean_logo(value) if name == "logo" else clean_colour(name, value)
        for name, value in theme.items()
        if value is not None
    }


def clean_colour(name: str, colour: str) -> str:
    if not re.fullmatch(r"#([0-9a-fA-F]{3}){1,2}", colour.strip()):
        raise Invalid(f"theme.{name}", "Write a colour as # and 6 or 3 hex digits, such as #0f5139.")
    return colour.strip()


def clean_logo(logo: str) -> str:
    """Check a `data:` URL. SVG is refused, since it can hold scripts and links."""
    match = re.fullmatch(r"data:([a-z/]+);base64,([A-Za-z0-9+/=\s]+)", logo.strip(), re.ASCII)
    if not match or match[1] not in LOGO_TYPES:
        raise Invalid("theme.logo", "Give a PNG, JPEG, GIF or WebP image, as data:image/png;base64,…")
    try:
        content = base64.b64decode("".join(match[2].split()), validate=True)
    except ValueError:
        raise Invalid("theme.logo", "The logo is not valid base64.") from None
    return logo_of(content)


def logo_of(content: bytes) -> str:
    """Return an image file as a `data:` URL, whose type is the one that the content has."""
    too_large = Invalid(
        "theme.logo", f"A logo is at most {MAX_LOGO_BYTES // 1024} KiB, and {MAX_LOGO_SIDE} pixels each way."
    )
    if len(content) > MAX_LOGO_BYTES:
        raise too_large
    try:
        with Image.open(io.BytesIO(content), formats=list(LOGO_TYPES.values())) as image:
            if max(image.size) > MAX_LOGO_SIDE:
                raise too_large
            image.load()
            media_type = next(
                (name for name, kind in LOGO_TYPES.items() if kind == image.format), "image/jpeg"
            )
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError):
        raise Invalid("theme.logo", "The logo is not a whole PNG, JPEG, GIF or WebP image.") from None
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def clean_minimum_age(age: int) -> int:
    if age not in AGES:
        raise Invalid("minimum_age", f"The minimum age is from {AGES[0]} to {AGES[-1]}.")
    return age


def clean_time_zone(name: str) -> str:
    if found := time_zones().get(name.strip().lower()):
        return found
    raise Invalid("time_zone", "Name a zone of the IANA database, such as America/New_York or UTC.")


@cache
def time_zones() -> dict[str, str]:
    """Each zone's name, under the same in lower case."""
    return {name.lower(): name for name in sorted(zoneinfo.available_timezones() - {"localtime", "Factory"})}
