import secrets
import time
from datetime import datetime, timedelta


def new_id(at: datetime | None = None) -> str:
    """Return an unguessable id that sorts by time, so that indexes grow at one end."""
    microseconds = round(at.timestamp() * 1e6) if at else time.time_ns() // 1000
    return f"{microseconds:014x}{secrets.token_hex(9)}"


def id_prefix(at: datetime, offset: timedelta) -> str:
    """Return the text that sorts after the ids made before `at` + `offset`, and before all others."""
    microseconds = round((at.timestamp() + offset.total_seconds()) * 1e6)
    return f"{min(max(microseconds, 0), 16**14 - 1):014x}"
