"""The ways in which other programs save a proof again. Each takes the proof, and gives the file's text."""

import json
import re
from datetime import datetime, timedelta, timezone

_TIME = re.compile(r'(?<=")\d{4}-\d\d-\d\dT[\d:.]+Z(?=")')


def times(write):
    return lambda proof: _TIME.sub(lambda found: write(datetime.fromisoformat(found[0])), json.dumps(proof))


def in_zone(minutes):
    return times(lambda time: time.astimezone(timezone(timedelta(minutes=minutes))).isoformat())


def flattened(value, depth=0):
    """As PowerShell's ConvertTo-Json writes it at its default depth."""
    if isinstance(value, dict):
        members = {name: flattened(item, depth + 1) for name, item in value.items()}
        return (
            members
            if depth <= 2
            else "@{" + "; ".join(f"{name}={item}" for name, item in value.items()) + "}"
        )
    return [flattened(item, depth + 1) for item in value] if isinstance(value, list) else value


def without_nulls_in_its_rules(proof):
    bets = [
        {name: item for name, item in bet.items() if item is not None} for bet in proof["ruleset"]["bets"]
    ]
    return json.dumps({**proof, "ruleset": {**proof["ruleset"], "bets": bets}})


RESAVED = {
    "no trailing zeros, as PowerShell writes": times(
        lambda time: f"{time:%Y-%m-%dT%H:%M:%S.%f}".rstrip("0").rstrip(".") + "Z"
    ),
    "seven decimals, as .NET writes": times(lambda time: f"{time:%Y-%m-%dT%H:%M:%S.%f}0Z"),
    "a space, as Python prints": times(str),
    "lower case": times(lambda time: f"{time:%Y-%m-%dt%H:%M:%S.%f}z"),
    "+00:00": in_zone(0),
    "Nepal": in_zone(345),
    "Hawaii": in_zone(-600),
    "sorted and indented": lambda proof: json.dumps(proof, sort_keys=True, indent="\t", ensure_ascii=False),
    "CRLF and a BOM": lambda proof: "\ufeff" + json.dumps(proof, indent=4).replace("\n", "\r\n") + "\r\n",
    "escaped apostrophes": lambda proof: json.dumps(proof).replace("'", "\\u0027"),
    "an array": lambda proof: json.dumps([proof, proof], indent=2),
    "an array of one": lambda proof: json.dumps([proof]),
    "one a line": lambda proof: f"{json.dumps(proof)}\n\n{json.dumps(proof)}\n",
    "files joined": lambda proof: 2 * ("\ufeff" + json.dumps(proof, indent=1)),
    "defaults left out": without_nulls_in_its_rules,
}

# Each with the cause that `casino verify` names.
BROKEN = {
    "PowerShell's default depth": (lambda proof: json.dumps(flattened(proof)), "-Depth 10"),
    "no zone": (times(lambda time: f"{time:%Y-%m-%dT%H:%M:%S.%f}"), "a time with its zone"),
    "a local format": (times(lambda time: f"{time:%d/%m/%Y %H:%M:%S}"), "a time with its zone"),
    "a day that does not exist": (times(lambda time: "2030-02-30T00:00:00Z"), "a time with its zone"),
    "a microsecond later": (
        times(lambda time: (time + timedelta(microseconds=1)).isoformat()),
        "edited|first round",
    ),
    "fractions": (lambda proof: json.dumps({**proof, "nonce": float(proof["nonce"])}), "nonce"),
    "quoted numbers": (lambda proof: json.dumps({**proof, "nonce": str(proof["nonce"])}), "nonce"),
    "a repeated field": (lambda proof: '{"nonce": 5, ' + json.dumps(proof)[1:], "appears twice"),
    "cut off": (lambda proof: json.dumps(proof, indent=1)[:-40], "not JSON"),
    "words after it": (lambda proof: json.dumps(proof) + "\nSent from my phone", "Line 2 is not a proof"),
    "a number among proofs": (lambda proof: json.dumps([proof, 7, proof]), "Item 2 is not a proof"),
    "a trailing comma": (lambda proof: f"[{json.dumps(proof)},]", "not JSON"),
    "commas without brackets": (lambda proof: f"{json.dumps(proof)},{json.dumps(proof)}", "not JSON"),
    "an empty array": (lambda proof: "[]", "Expected a JSON object"),
}
