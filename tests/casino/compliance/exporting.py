"""Playing every game, exporting it, and forging exports as someone with the casino's key could."""

import hashlib
import io
import json
from typing import NamedTuple

from django.core.management import CommandError, call_command

from casino.compliance.export import manifest as manifests
from casino.journal import chain
from fairness import keys
from games.engine.builtin import BUILT_IN
from tests.support.rounds import deal_round, finish_round, seated

AWKWARD = ["=1+1", "@x", "-2+3", "+1", 'a "b", c;=d', "зерно 種", "'quoted", " =1", "line\u2028break"]


class Outcome(NamedTuple):
    status: int
    text: str


def run(*arguments):
    output = io.StringIO()
    try:
        call_command(*map(str, arguments), stdout=output)
    except CommandError as error:
        return Outcome(error.returncode, str(error))
    return Outcome(0, output.getvalue())


def export(folder, *options):
    outcome = run("export", "--out", folder, *options)
    assert outcome.status == 0, outcome.text
    return folder


def play_every_game(casino, clock):
    """Ends with one hand whose seed is not revealed, and one that is open. Returns the solo player."""
    ada = casino.register("ada")
    for number, rules in enumerate(rules for rules in BUILT_IN.values() if not rules.player_banked):
        casino.add_table(f"solo-{number}", rules.slug, "solo", override_reason="test")
        ada.play(f"solo-{number}")
        ada.play(f"solo-{number}", lambda actions: actions[-1])
    casino.operator.post(
        "/operator/rulesets",
        {"slug": "lean", "based_on": "ultimate", "paytables": {"blind": {"royal_flush": "200:1"}}},
    )
    casino.add_table("lean", "lean", "solo", override_reason="test", max_payout=1500)
    ada.play("lean")
    for seed in AWKWARD:
        ada.finish(ada.deal(client_seed=seed, ante=1000, trips=500))
        casino.pay(ada, "adjustments", 1, reason=seed)
    casino.operator.post(f"/operator/hands/{ada.deal()['id']}/void", {"reason": "two\r\nlines"})
    casino.pay(ada, "withdrawals", 300)
    ada.put("/limits", {"loss": {"day": 900_000}})
    ada.post("/seeds/rotate")

    casino.add_table("live", seed_rounds=2)
    first, second = seated(casino, "live", 2)
    for _ in range(2):
        deal_round(clock, "live", {first: {"ante": 500}, second: {"ante": 700}})
        finish_round(clock, "live", [first], first)
    second.post("/exclusion", {"days": 1})

    banker, player = seated(casino, "card-room", 2)
    banker.put("/tables/card-room/bank", {"amount": 1_500_000})
    spots = [{"seat": 3, "bets": {"ante": 1000, "play": 4000}}]
    hand = deal_round(
        clock, "card-room", {player: {"bets": {"ante": 1000, "trips": 200}, "extra_spots": spots}}
    )
    if BUILT_IN[hand["ruleset"]].may_show:
        player.post(f"/hands/{hand['id']}/show", {"cards": hand["seats"][0]["cards"][:1]})
    finish_round(clock, "card-room", [player], player)
    casino.operator.post("/operator/tables/card-room/seeds/rotate", {"reason": "inspection"})

    ada.play()
    ada.deal()
    return ada


def read_lines(folder, name="events.jsonl"):
    return (folder / name).read_bytes().split(b"\n")[:-1]


def write_lines(folder, lines, name="events.jsonl"):
    (folder / name).write_bytes(b"".join(line + b"\n" for line in lines))


def read_records(folder, name="events.jsonl"):
    return [json.loads(line) for line in read_lines(folder, name)]


def read_manifest(folder):
    return json.loads((folder / "manifest.json").read_text())


def first(records, type_name, **fields):
    return next(r for r in records if r["type"] == type_name and fields.items() <= r.items())


def sign_again(folder, key=None, **changes):
    fields = read_manifest(folder) | changes
    for name in fields["files"]:
        content = (folder / name).read_bytes()
        fields["files"][name] = {"bytes": len(content), "sha256": hashlib.sha256(content).hexdigest()}
    (folder / "manifest.json").write_text(json.dumps(manifests.sign(fields, key or keys.private_key())))


def forge(folder, records, key=None):
    """A full export of these records, with new positions, a correct chain and a correct signature."""
    lines, previous, tally = [], chain.GENESIS, manifests.Tally()
    for position, record in enumerate(records, 1):
        record["position"] = position
        fields = {
            name: value for name, value in record.items() if name not in ("position", "previous", "hash")
        }
        text = json.dumps(fields, separators=(",", ":"), ensure_ascii=False).replace("\u2028", "\\u2028")
        line, previous = chain.link(position, text[1:-1].encode(), previous)
        lines.append(line)
        tally.count(record["kind"], record["type"])
        if record["kind"] == "transfer":
            amounts = [entry["amount"] for entry in record["entries"] if "number" in entry]
            credited = sum(max(amount, 0) for amount in amounts)
            tally.move(record["currency"], record["type"], credited, credited - sum(amounts))
    write_lines(folder, lines)
    span = {"first": 1, "last": len(lines), "through": len(lines), "head": previous}
    sign_again(folder, key, chain=span, **vars(tally))
