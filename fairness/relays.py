"""Fetching a beacon's round from relays. A relay is trusted for nothing: every signature is checked."""

import asyncio
import ssl
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

import httpx
from pydantic import BaseModel, ValidationError

from fairness.beacon import Chain

# The longest that one fetch takes, over all relays.
TIMEOUT_SECONDS = 4.0
# How long a relay has to itself before the next one is asked as well.
HEAD_START_SECONDS = 0.15

_NOT_DUE = (httpx.codes.NOT_FOUND, httpx.codes.TOO_EARLY)
_RETRY_SECONDS = 0.1
_MAX_ANSWER_BYTES = 4096


@dataclass
class Fetched:
    """The checked `signature` and the `relay` that gave it, if any, and why each other relay that was asked did not."""

    signature: str | None = None
    relay: str | None = None
    faults: dict[str, str] = field(default_factory=dict)


class _Round(BaseModel):
    signature: str


class _BadAnswer(Exception):
    pass


async def fetch(chain: Chain, number: int, relays: Sequence[str]) -> Fetched:
    """Ask the relays in order, passing over any that lies, lags or hangs."""
    fetched = Fetched()
    async with httpx.AsyncClient(verify=_tls(), trust_env=False, timeout=None) as client:
        asking: set[asyncio.Task[None]] = set()
        unasked = list(relays)
        give_up = asyncio.get_running_loop().time() + TIMEOUT_SECONDS
        while fetched.signature is None and (asking or unasked):
            if (left := give_up - asyncio.get_running_loop().time()) <= 0:
                break
            if unasked:
                asking.add(asyncio.create_task(_ask(client, unasked.pop(0), chain, number, fetched)))
            patience = HEAD_START_SECONDS if unasked else left
            _, asking = await asyncio.wait(asking, timeout=patience, return_when=asyncio.FIRST_COMPLETED)
        for task in asking:
            task.cancel()
        await asyncio.gather(*asking, return_exceptions=True)
    return fetched


async def _ask(client: httpx.AsyncClient, relay: str, chain: Chain, number: int, fetched: Fetched) -> None:
    fetched.faults[relay] = "It did not answer in time."
    try:
        while (signature := await _get(client, f"{relay}/{chain.hash}/public/{number}")) is None:
            fetched.faults[relay] = "It did not have the round in time."
            await asyncio.sleep(_RETRY_SECONDS)
        if not chain.signed(number, signature):
            raise _BadAnswer("Its signature is not that of the round.")
    except httpx.HTTPError as error:
        fetched.faults[relay] = f"It cannot be reached ({type(error).__name__})."
    except _BadAnswer as fault:
        fetched.faults[relay] = str(fault)
    else:
        del fetched.faults[relay]
        fetched.signature, fetched.relay = signature, relay


async def _get(client: httpx.AsyncClient, url: str) -> str | None:
    """Return the signature that a relay sends, or None if it says that the round is not due."""
    async with client.stream("GET", url, headers={"Accept-Encoding": "identity"}) as response:
        if response.status_code in _NOT_DUE:
            return None
        if not response.is_success:
            raise _BadAnswer(f"It answered with status {response.status_code}.")
        content = b""
        async for chunk in response.aiter_raw():
            content += chunk
            if len(content) > _MAX_ANSWER_BYTES:
                raise _BadAnswer("Its answer is too long for a round.")
    try:
        return _Round.model_validate_json(content).signature
    except ValidationError:
        raise _BadAnswer("Its answer is not a round.") from None


@cache
def _tls() -> ssl.SSLContext:
    """Loading the trusted certificates takes longer than a fetch, so it is done once."""
    return httpx.create_ssl_context()
