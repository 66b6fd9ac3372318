"""`audit` and `verify` tie each call to its hand."""

from copy import deepcopy

from casino.compliance import audit
from casino.integrations.wallets import delivery
from tests.casino.compliance.audit.tampering import altered, deleted, names
from tests.casino.compliance.exporting import export, first, forge, read_records, run
from tests.support.api import fold
from tests.support.wallets import honest, loses_answers, play_until_a_win
from wallet.models import WalletCall, WalletCallChange


def calls_of(records, kind):
    return [
        r
        for r in records
        if r["kind"] == "wallet_call" and [t for t in r["transactions"] if t["type"] == kind]
    ]


def without(records, unwanted):
    return [record for record in records if record not in unwanted]


def win_more(records):
    for record in calls_of(records, "win"):
        record["transactions"][0]["amount"] += 1
    return records


def change_an_id(records):
    calls_of(records, "win")[-1]["transactions"][0]["id"] = "another"
    return records


def claim_an_abandoned_debit(records):
    abandoned = first(records, "abandoned")
    records.insert(records.index(abandoned) + 1, abandoned | {"type": "claimed"})
    return records


def finish_twice(records):
    win = calls_of(records, "win")[0]
    records.insert(records.index(win) + 1, win | {"call": 10**6})
    return records


def keep_the_reserve(records):
    return without(records, [r for r in calls_of(records, "rollback") if r["hand"]])


def keep_the_abandoned_debit(records):
    return without(records, [r for r in calls_of(records, "rollback") if not r["hand"]])


def credit_the_win_to_another_hand(records):
    for record in calls_of(records, "win"):
        record["hand"] = first(records, "hand_dealt")["hand"]
    return records


FORGERIES = {
    win_more: "The ledger has no remote_win",
    change_an_id: "ids or amounts have changed",
    claim_an_abandoned_debit: "cannot become claimed",
    finish_twice: "was finished before",
    keep_the_reserve: "round was not finished",
    keep_the_abandoned_debit: "was not rolled back",
    credit_the_win_to_another_hand: "standing bets is",
}


def test_forged_calls_fail_verify(casino, wallet, player, tmp_path):
    wallet.behave = loses_answers
    player.send("POST", "/hands", {"table": "ultimate-solo", "bets": {"ante": 1000}})
    wallet.behave = honest
    delivery.deliver_due()
    player.play(choose=fold)
    play_until_a_win(player)
    player.post("/seeds/rotate")
    for name, options in {
        "csv": ["--format", "csv"],
        "own": ["--player", player.id],
        "table": ["--table", "ultimate-solo"],
    }.items():
        assert run("verify", export(tmp_path / name, *options)).status == 0, name
    folder = export(tmp_path / "all")
    records = read_records(folder)
    forge(folder, records)
    assert run("verify", folder).status == 0

    for forgery, cause in FORGERIES.items():
        forge(folder, forgery(deepcopy(records)))
        outcome = run("verify", folder)
        assert outcome.status == 1, forgery.__name__
        assert cause in outcome.text, forgery.__name__


def test_audit_compares_a_calls_row_with_its_facts(player):
    play_until_a_win(player)
    last = WalletCall.objects.filter(id=WalletCall.objects.latest("id").id)
    for change in ({"state": "queued"}, {"transactions": []}, {"account": "another"}):
        with altered(last, **change) as row:
            assert names(audit.run(), "wallet_walletcall", row.id)
    with deleted(WalletCallChange.objects.filter(kind="claimed")):
        assert audit.run()
    assert audit.run() == []
