import secrets
import time
from datetime import datetime


def new_id(at: datetime | None = None) -> str:
    """Return an unguessable id that sorts by time, so that indexes grow at one end."""
    microseconds = round(at.timestamp() * 1e6) if at else time.time_ns() // 1000
    return f"{microseconds:014x}{secrets.token_hex(9)}"
